// ICU MessageFormat, as far as the catalogs use it: arguments, `plural` and `select`, with no quoting.

/** @typedef {{ name: string, isPlural: boolean, cases?: Record<string, Part[]> }} Argument */
/** @typedef {string | Argument} Part */
/** @typedef {Record<string, string | number>} Values */

/**
 * @param {string} message
 * @returns {Part[]}
 */
export function parse(message) {
  const tokens = message.split(/([{}#])/).filter(Boolean);
  /** @type {(count?: string) => Part[]} Reads up to a closing brace. `#` stands for the argument `count`. */
  const parts = (count) => {
    const read = [];
    for (let token; (token = tokens.shift()) && token !== "}"; ) {
      read.push(token === "{" ? argument(count) : token === "#" && count ? { name: count, isPlural: true } : token);
    }
    return read;
  };
  /** @type {(count?: string) => Argument} */
  const argument = (count) => {
    const [name, kind, first] = `${tokens.shift()}`.split(/, */);
    const isPlural = kind === "plural";
    /** @type {Record<string, Part[]>} */
    const cases = {};
    for (let key = first; tokens.shift() === "{"; key = tokens[0] === "}" ? "" : `${tokens.shift()}`) {
      cases[key.trim()] = parts(isPlural ? name : count);
    }
    return { name, isPlural, cases: kind ? cases : undefined };
  };
  return parts();
}

/**
 * @param {Part[]} parts
 * @param {Values} values
 * @param {string} language
 * @returns {string}
 */
export function format(parts, values, language) {
  const text = (/** @type {Part} */ part) => {
    if (typeof part === "string") return part;
    const [value, { cases, isPlural }] = [values[part.name], part];
    if (!cases) return isPlural ? Number(value).toLocaleString(language) : `${value}`;
    const chosen = isPlural ? (cases[`=${value}`] ?? cases[new Intl.PluralRules(language).select(Number(value))]) : cases[value];
    return format(chosen ?? cases.other, values, language);
  };
  return parts.map(text).join("");
}

/**
 * The inverse of `format`.
 * @param {Part[]} parts
 * @param {(name: string) => string} shapeOf the pattern of an argument, with no capturing group
 * @returns {(text: string) => Values | undefined}
 */
export function reader(parts, shapeOf) {
  /** @type {{ name: string, value?: string }[]} What each group of the pattern gives. */
  const groups = [];
  /** @type {(part: Part) => string} */
  const pattern = (part) => {
    if (typeof part === "string") return part.replace(/[^\w ]/g, "\\$&");
    const { name, isPlural, cases } = part;
    if (!cases) return (groups.push({ name }), `(${isPlural ? "\\d+" : shapeOf(name)})`);
    const branches = Object.entries(cases).map(([key, inner]) => {
      groups.push({ name, value: isPlural ? (key === "other" ? "2" : "1") : key });
      return `(${inner.map(pattern).join("")})`;
    });
    return `(?:${branches.join("|")})`;
  };
  const whole = new RegExp(`^${parts.map(pattern).join("")}$`);
  return (text) => {
    const found = text.match(whole)?.slice(1).flatMap((got, index) => (got === undefined ? [] : [[groups[index].name, groups[index].value ?? got]]));
    return found && Object.fromEntries(found);
  };
}
