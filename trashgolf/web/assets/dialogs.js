// The dialogs of a live table: its rules, its scores, and who is at it.
import { byId, dialogById, html, redrawIfChanged, targetOf } from "./dom.js";
import { button, live, seatNames, send } from "./live.js";
import { drawHistory } from "./history.js";
import { drawRules } from "./rules.js";
import { drawScorecard, highlightRound } from "./scores.js";
import { drawInvitation, drawSeatList } from "./seats.js";

function drawTableActions() {
  const { own_seat: ownSeat, is_host, phase, scores } = live.state;
  const endGameButton = (label, question, command) => button(label, async () => {
    if (confirm(question) && (await send(command))) dialogById("table-dialog").close();
  });
  const dealAndClose = async () => (await send("deal")) && dialogById("table-dialog").close();
  redrawIfChanged(byId("table-actions"), [ownSeat, is_host, phase, scores.length], () => [
    phase !== "play" && is_host && button("Deal without waiting", dealAndClose),
    phase !== "over" && is_host && scores.length > 0 &&
      endGameButton("Stop here", "End the game for everyone, with the scores so far?", "stop"),
    phase !== "over" && ownSeat !== null && live.setup.may_resign &&
      endGameButton("Resign", "Give up this game?", "resign"),
    html("a", { class: "button", href: "/" }, "Other games"),
  ]);
}

export function drawDialogs() {
  const { scores, totals } = live.state;
  const { rules } = live.setup;
  if (dialogById("rules-dialog").open) redrawIfChanged(byId("rules"), rules, () => drawRules(rules));
  if (dialogById("scores-dialog").open) {
    byId("how-to-score").textContent = `${rules.how_to_score} ${rules.how_to_win}`;
    redrawIfChanged(byId("scorecard"), scores, () => drawScorecard(seatNames(), scores, totals, rules.total_label));
    drawHistory(byId("history"));
  }
  if (dialogById("table-dialog").open) {
    drawSeatList(byId("table-seats"));
    drawInvitation(byId("table-invitation"));
    drawTableActions();
  }
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

export function setUpDialogs() {
  for (const opener of document.querySelectorAll("[data-opens]")) {
    const dialog = dialogById(opener.getAttribute("data-opens"));
    opener.addEventListener("click", () => {
      dialog.showModal();
      drawDialogs();
      if (dialog === byId("scores-dialog")) highlightRound(byId("scorecard"), live.state.table.round);
    });
    dialog.addEventListener("click", (event) => {
      if (event.target === dialog || targetOf(event).matches(".close")) dialog.close();
    });
    // A toast is moved into an open dialog so that it can be seen, so move it back.
    dialog.addEventListener("close", () => document.body.append(byId("toast")));
  }
}
