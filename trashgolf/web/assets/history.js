// The finished games of a table, each with its scorecard, review and replay.
import { html, redrawIfChanged } from "./dom.js";
import { fetchJson } from "./api.js";
import { live } from "./live.js";
import { drawScorecard } from "./scores.js";

/** Links to a game's review and replay. The review opens at the choices of `seat`, if that is given. */
export function gameLinks(gameNumber, seat = null) {
  const link = (label, page, attributes) =>
    html("a", { class: "button", href: `${location.pathname}/${gameNumber}/${page}`, ...attributes }, label);
  return [
    link("Review", seat === null ? "review" : `review#whose=${seat}`, { click: ({ target }) => (target.textContent = "Analysing…") }),
    link("Save replay", "replay", { download: "" }),
  ];
}

function drawGame(gameNumber) {
  const body = html("div", { class: "prose" });
  async function load() {
    const scorecard = await fetchJson(`${location.pathname}/${gameNumber}/scorecard`).catch(() => ({}));
    if (!scorecard.names) return body.replaceChildren(html("p", { class: "error-text" }, "That game cannot be opened."));
    body.replaceChildren(
      html("p", {}, scorecard.result),
      html("div", { class: "score-grid" }, drawScorecard(scorecard.names, scorecard.scores, scorecard.totals, scorecard.total_label)),
      html("div", { class: "row" }, gameLinks(gameNumber)));
  }
  return html("details", { toggle: ({ target }) => target.open && load() }, html("summary", {}, `Game ${gameNumber}`), body);
}

export function drawHistory(node) {
  const gameCount = live.state.finished_game_count;
  node.hidden = !gameCount;
  redrawIfChanged(node, gameCount, () => [html("h2", {}, "Finished games"), ...Array.from({ length: gameCount }, (_, offset) => drawGame(gameCount - offset))]);
}
