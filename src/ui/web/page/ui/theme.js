// Applies the chosen theme and language before the first paint. It is no module, since a module runs too late.

try {
  const texts = ["inarow-board", "inarow"].flatMap((key) => [sessionStorage.getItem(key), localStorage.getItem(key)]);
  const { theme = "", language = "" } = JSON.parse(texts.find(Boolean) ?? "{}").settings ?? {};
  Object.assign(document.documentElement.dataset, { theme, language });
} catch {
  // The system's theme will do, and store.js reports the cause.
}
