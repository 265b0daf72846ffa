// Draws scorecards, and the working of a round's scores.
import { capitalised, html } from "./dom.js";

const COLUMNS_PER_TABLE = 5; // as many as fit on the narrowest phone

export function drawGrid(headers, rows) {
  const head = html("tr", {}, headers.map((text) => html("th", { scope: "col" }, text)));
  const body = rows.map(([name, ...cells]) =>
    html("tr", {}, html("th", { scope: "row" }, html("bdi", {}, name)), cells.map((cell) => html("td", {}, cell))),
  );
  return html("table", {}, html("thead", {}, head), html("tbody", {}, body));
}

/** Draws several tables, one under another, since scrolling sideways would cut numbers in two. */
export function drawScorecard(names, scores, totals, totalName) {
  const columns = [...scores.map((row, index) => [index + 1, ...row]), [capitalised(totalName), ...totals]];
  const tableStarts = [...columns.keys()].filter((index) => index % COLUMNS_PER_TABLE === 0);
  return tableStarts.map((start) => {
    const tableColumns = columns.slice(start, start + COLUMNS_PER_TABLE);
    const rows = names.map((name, seat) => [name, ...tableColumns.map((column) => column[seat + 1])]);
    return drawGrid([start < scores.length ? "Round" : "", ...tableColumns.map(([head]) => head)], rows);
  });
}

/** Highlights that round's column, if it has a score. */
export function highlightRound(scorecard, round) {
  for (const cell of scorecard.querySelectorAll(".current")) cell.classList.remove("current");
  const head = [...scorecard.querySelectorAll("thead th")].find((cell) => cell.textContent === String(round));
  for (const row of head?.closest("table").rows ?? []) row.cells[head.cellIndex].classList.add("current");
}

/** `working` has a line for each seat, and `scoringRule` says in a sentence how rounds are scored. */
export function drawWorking(names, working, scoringRule) {
  const line = (text, seat) => [html("dt", {}, html("bdi", {}, names[seat])), html("dd", {}, text)];
  return [
    html("dl", { class: "working" }, working.flatMap(line)),
    html("p", { class: "faint" }, scoringRule),
  ];
}
