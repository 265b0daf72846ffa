// Draws scorecards, and the working of a round's scores.
import { capitalised, html } from "./dom.js";

const COLUMNS_PER_TABLE = 5; // as many as fit on the narrowest phone

export function drawGrid(headers, rows) {
  const headerRow = html("tr", {}, headers.map((text) => html("th", { scope: "col" }, text)));
  const bodyRows = rows.map(([name, ...cells]) =>
    html("tr", {}, html("th", { scope: "row" }, html("bdi", {}, name)), cells.map((cell) => html("td", {}, cell))),
  );
  return html("table", {}, html("thead", {}, headerRow), html("tbody", {}, bodyRows));
}

/** Draws several tables, one under another, since scrolling sideways would cut numbers in two. */
export function drawScorecard(names, scores, totals, totalLabel) {
  const columns = [...scores.map((row, index) => [index + 1, ...row]), [capitalised(totalLabel), ...totals]];
  const tableStarts = [...columns.keys()].filter((index) => index % COLUMNS_PER_TABLE === 0);
  return tableStarts.map((start) => {
    const tableColumns = columns.slice(start, start + COLUMNS_PER_TABLE);
    const rows = names.map((name, seat) => [name, ...tableColumns.map((column) => column[seat + 1])]);
    return drawGrid([start < scores.length ? "Round" : "", ...tableColumns.map(([header]) => header)], rows);
  });
}

/** Highlights that round's column, if it has a score. */
export function highlightRound(scorecard, round) {
  for (const cell of scorecard.querySelectorAll(".current")) cell.classList.remove("current");
  const headerCell = [...scorecard.querySelectorAll("thead th")].find((cell) => cell.textContent === String(round));
  for (const row of headerCell?.closest("table").rows ?? []) row.cells[headerCell.cellIndex].classList.add("current");
}

/** `working` has a line for each seat. */
export function drawWorking(names, working, howToScore) {
  const drawLine = (text, seat) => [html("dt", {}, html("bdi", {}, names[seat])), html("dd", {}, text)];
  return [
    html("dl", { class: "working" }, working.flatMap(drawLine)),
    html("p", { class: "faint" }, howToScore),
  ];
}
