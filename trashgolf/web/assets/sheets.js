// The sheets that slide over the table: its rules, its scores, and who is at it.
import { byId, html, redraw } from "./dom.js";
import { ask, button, live, seatNames } from "./live.js";
import { drawRules } from "./rules.js";
import { drawScorecard, markRound } from "./scores.js";
import { drawInvitation, drawSeatList } from "./seats.js";

function drawEndings() {
  const { you, is_host, phase, scores } = live.picture;
  const ending = (words, question, what) => button(words, async () => {
    if (confirm(question) && (await ask(what))) byId("table-sheet").close();
  });
  const deal = async () => (await ask("deal")) && byId("table-sheet").close();
  redraw(byId("endings"), [you, is_host, phase, scores.length], () => [
    phase !== "play" && is_host && button("Deal without waiting", deal),
    phase !== "over" && is_host && scores.length > 0 &&
      ending("Stop here", "End the game for everyone, with the scores so far?", "stop"),
    phase !== "over" && you !== null && live.setup.may_resign &&
      ending("Resign", "Give up this game?", "resign"),
    html("a", { class: "button", href: "/" }, "Other games"),
  ]);
}

export function drawSheets() {
  const { scores, totals } = live.picture;
  const { rules } = live.setup;
  if (byId("rules-sheet").open) redraw(byId("rules"), rules, () => drawRules(rules));
  if (byId("scores-sheet").open) {
    byId("counting").textContent = `${rules.counting} ${rules.win}`;
    redraw(byId("scorecard"), scores, () => drawScorecard(seatNames(), scores, totals, rules.total));
  }
  if (byId("table-sheet").open) {
    drawSeatList(byId("table-seats"));
    drawInvitation(byId("table-invitation"));
    drawEndings();
  }
}

export function setUpSheets() {
  for (const opener of document.querySelectorAll("[data-opens]")) {
    const sheet = byId(opener.dataset.opens);
    opener.addEventListener("click", () => {
      sheet.showModal();
      drawSheets();
      if (sheet === byId("scores-sheet")) markRound(byId("scorecard"), live.picture.table.round);
    });
    sheet.addEventListener("click", ({ target }) => {
      if (target === sheet || target.matches(".close")) sheet.close();
    });
    sheet.addEventListener("close", () => document.body.append(byId("toast")));
  }
}
