// Shows the win rate, the table of candidates and the threats.

/** @import { Shown } from "../engine/game.js" */
/** @import { Table } from "../table.js" */
import { CANDIDATES } from "./analysis.js";
import { byId, html, onClicks, setText } from "../ui/dom.js";
import { LANGUAGE, t } from "../language/language.js";
import { lettered } from "../ui/lettering.js";
import { movesText, percent, proofText, sideName } from "../ui/wording.js";

/**
 * The rows are made once and then rewritten, so that the pointer and the focus stay on them.
 * @param {Table} table
 */
export function connectAnalysis({ analysis }) {
  for (let rank = 0; rank < CANDIDATES; rank++) {
    const [move, bar] = [html("button", { title: t("Show its line on the board") }), html("button", { class: "bar" }, "✕")];
    const row = html("tr", {}, html("td", {}, move), html("td"), html("td"), html("td"), html("td", {}, bar));
    const point = (/** @type {boolean} */ isOn) => analysis.pointAt(isOn ? rank : undefined);
    row.onpointerenter = (event) => event.pointerType !== "touch" && point(true);
    row.onpointerleave = (event) => event.pointerType !== "touch" && point(false);
    move.onfocus = () => move.matches(":focus-visible") && point(true);
    move.onblur = () => analysis.findings.pointed === rank && point(false);
    // A finger cannot hover, so a tap shows the line and another hides it.
    row.onpointerup = (event) => event.pointerType === "touch" && event.target !== bar && point(analysis.findings.pointed !== rank);
    bar.onclick = () => void (move.dataset.vertex && analysis.toggleBar(move.dataset.vertex));
    byId("candidates").append(row);
  }
  onClicks({ "allow-all": () => analysis.allowAll() });
}

/**
 * @param {Table} table
 * @param {Shown} shown
 */
export function renderAnalysis({ analysis, editor, play, settings }, { position }) {
  byId("analysis").hidden = !settings.analysis || !position.toMove || editor.draft !== undefined;
  const { threats, barred, pointed } = analysis.findings;
  const candidates = play.pending ? [] : analysis.findings.candidates;
  const best = candidates.at(0);
  const black = best && (position.toMove === "black" ? best.winRate : 1 - best.winRate);
  byId("rate-bar").classList.toggle("unknown", black === undefined);
  byId("rate-bar").style.setProperty("--black", `${black ?? 0}`);
  setText("black-rate", black === undefined ? "" : `${sideName(position, "black")} ${percent(black)}`);
  setText("white-rate", black === undefined ? "" : `${percent(1 - black)} ${sideName(position, "white")}`);
  setText("verdict", best?.proof ? proofText(position, best.proof) : "");
  byId("candidates", HTMLTableSectionElement).querySelectorAll("tr").forEach((row, rank) => {
    const candidate = candidates.at(rank);
    row.classList.toggle("empty", !candidate);
    row.classList.toggle("pointed", rank === pointed);
    const [move, bar] = row.querySelectorAll("button");
    const line = candidate?.line.slice(candidate.turn.length).map(({ vertex }) => vertex) ?? [];
    const texts = candidate ? [percent(candidate.winRate), candidate.visits.toLocaleString(LANGUAGE), movesText(line)] : [];
    [1, 2, 3].forEach((column) => (row.cells[column].textContent = texts[column - 1] ?? ""));
    const turn = candidate ? movesText(candidate.turn.length > 0 ? candidate.turn : [candidate.vertex]) : "";
    if (move.textContent !== turn) move.textContent = turn;
    move.dataset.vertex = candidate?.turn[0] ?? "";
    bar.title = bar.ariaLabel = t("Bar {point} from the search", { point: lettered(move.dataset.vertex) });
  });
  byId("analysis").style.setProperty("--stones", `${position.stonesLeft}`);
  const warnings = threats?.map(({ color, count: n }) => t("{side} has {n, plural, one {# threat} other {# threats}}.", { side: sideName(position, color), n }));
  setText("threats", warnings ? warnings.join(" ") || t("No threats.") : "…");
  byId("allow-all").hidden = barred.size === 0;
  setText("allow-all", barred.size === 1 ? t("Allow {point} again", { point: movesText([...barred]) }) : t("Allow all {count} again", { count: barred.size }));
}
