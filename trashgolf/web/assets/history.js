// The finished games of a table, each with its scorecard, review and replay.
import { html, redraw } from "./dom.js";
import { live } from "./live.js";
import { drawScorecard } from "./scores.js";

/** The review opens at this seat's choices, if one is given. */
export function gameLinks(number, seat = null) {
  const link = (words, what, attributes) =>
    html("a", { class: "button", href: `${location.pathname}/${number}/${what}`, ...attributes }, words);
  return [
    link("Review", seat === null ? "review" : `review#whose=${seat}`, { click: ({ target }) => (target.textContent = "Analysing…") }),
    link("Save replay", "replay", { download: "" }),
  ];
}

function drawGame(number) {
  const body = html("div", { class: "prose" });
  async function load() {
    const card = await fetch(`${location.pathname}/${number}/scorecard`).then((response) => response.json()).catch(() => ({}));
    if (!card.names) return body.replaceChildren(html("p", { class: "trouble" }, "That game cannot be opened."));
    body.replaceChildren(
      html("p", {}, card.result),
      html("div", { class: "grid" }, drawScorecard(card.names, card.scores, card.totals, card.total)),
      html("div", { class: "row" }, gameLinks(number)));
  }
  return html("details", { toggle: ({ target }) => target.open && load() }, html("summary", {}, `Game ${number}`), body);
}

export function drawHistory(node) {
  const count = live.state.finished_games;
  node.hidden = !count;
  redraw(node, count, () => [html("h2", {}, "Finished games"), ...Array.from({ length: count }, (_, back) => drawGame(count - back))]);
}
