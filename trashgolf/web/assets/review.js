// The viewer's analysis of the players' choices.
// A verdict is the analysis of one choice, and its mark is "inaccuracy", "mistake" or "blunder".
import { byId, capitalised, html, option, redrawIfChanged, selectById } from "./dom.js";
import { drawGrid } from "./scores.js";

export const drawMark = (mark) => html("strong", { class: `mark ${mark}` }, capitalised(mark));

/** @param {Verdict} verdict */
export function drawVerdict({ mark, text, played, better, reason, ranked_moves_text }) {
  const moveLine = (label, { description }) => html("p", {}, html("span", { class: `card-label ${label}` }, label), " ", description);
  return [
    html("p", {}, mark && drawMark(mark), " ", text),
    played && html("div", { class: "compared" }, moveLine("played", played), moveLine("better", better)),
    reason && html("p", {}, reason),
    ranked_moves_text && html("details", { class: "faint" }, html("summary", {}, "Each move's expected lead in points, and chance to win"), ranked_moves_text),
  ];
}

/** The labels for the cards of the played and the better move, by spot (a pile or a slot). @param {Partial<Verdict>} [verdict] */
export function comparisonLabelsBySpot({ played, better } = {}) {
  return played ? { [played.spot]: ["played"], [better.spot]: ["better"] } : {};
}

/** A severity is a list of numbers, compared in order. The worst sorts first. */
const compareSeverities = (one, other) => other.map((number, index) => number - one[index]).find(Boolean) ?? 0;

/** A seat's "choice" steps, which only marked choices have, as [step index, step], the worst first. @param {ViewerData} game */
export const costlyChoicesOf = (game, seat) =>
  [...game.steps.entries()]
    .filter(([, step]) => step.kind === "choice" && step.verdict.player === seat)
    .sort(([, one], [, other]) => compareSeverities(one.verdict.severity, other.verdict.severity));

/** @param {ViewerData} game */
export function setUpReview(game) {
  const seats = game.viewpoint_seat === null ? [...game.names.keys()] : [game.viewpoint_seat];
  const label = (seat) => `${game.names[seat]} (${costlyChoicesOf(game, seat).length})`;
  const [reviewPanel, playerMenu] = [byId("review-panel"), byId("reviewed-player")];
  reviewPanel.hidden = false;
  playerMenu.append(...seats.map((seat) => option(seat, label(seat))));
  if (!game.skill_and_luck_rows) return;
  const rows = game.skill_and_luck_rows.map((figures, seat) => [game.names[seat], ...figures]);
  byId("skill-and-luck").hidden = false;
  byId("skill").append(drawGrid(["Points", "Loss", "Skill", "Luck", "Lead"], rows));
}

/** The seat whose view the page holds, if it holds only one, or else the seat with the worst total. @param {ViewerData} game */
export function seatToReviewFirst(game) {
  const totals = game.totals.at(-1);
  return game.viewpoint_seat ?? totals.indexOf(Math.max(...totals));
}

/** Lists a player's costly choices. Their text names hidden cards, so it is shown only if `canSeeCardsOf`. @param {ViewerData} game */
export function drawChoices(game, choiceList, canSeeCardsOf) {
  const seat = Number(selectById("reviewed-player").value);
  const [listElement, noMistakesNote] = [byId("costly-choices"), byId("no-mistakes-note")];
  redrawIfChanged(listElement, [seat, canSeeCardsOf(seat)], () =>
    costlyChoicesOf(game, seat).map(([index, { verdict, round }]) =>
      choiceList.item(index, drawMark(verdict.mark), " ", canSeeCardsOf(seat) ? verdict.summary : `Round ${round}`)));
  noMistakesNote.hidden = listElement.children.length > 0;
  listElement.hidden = !noMistakesNote.hidden;
}
