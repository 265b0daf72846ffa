import { capitalised, html } from "./dom.js";

export function drawGrid(heads, rows) {
  const head = html("tr", {}, heads.map((text) => html("th", { scope: "col" }, text)));
  const body = rows.map(([name, ...cells]) =>
    html("tr", {}, html("th", { scope: "row" }, html("bdi", {}, name)), cells.map((c) => html("td", {}, c))),
  );
  return html("table", {}, html("thead", {}, head), html("tbody", {}, body));
}

/** Rounds run across and scroll, so that every name and total stays in sight. */
export function drawScorecard(names, scores, totals, totalName) {
  return drawGrid(
    ["Round", ...scores.map((_, index) => index + 1), capitalised(totalName)],
    names.map((name, seat) => [name, ...scores.map((row) => row[seat]), totals[seat]]),
  );
}

/** Lights that round's column and scrolls to it, or to the last if it has no score yet. */
export function markRound(scorecard, round) {
  const heads = scorecard.querySelector("tr").children;
  const rounds = heads.length - 2;
  for (const cell of scorecard.querySelectorAll(".current")) cell.classList.remove("current");
  for (const row of round <= rounds ? scorecard.querySelectorAll("tr") : []) {
    row.children[round].classList.add("current");
  }
  const middle = (heads[0].offsetWidth + scorecard.clientWidth - heads[rounds + 1].offsetWidth) / 2;
  const column = heads[Math.min(round, rounds)];
  scorecard.scrollLeft = column.offsetLeft + column.offsetWidth / 2 - middle;
}

export function drawWorking(names, working, counting) {
  const line = (words, seat) => [html("dt", {}, html("bdi", {}, names[seat])), html("dd", {}, words)];
  return [
    html("dl", { class: "working" }, working.flatMap(line)),
    html("p", { class: "faint" }, counting),
  ];
}
