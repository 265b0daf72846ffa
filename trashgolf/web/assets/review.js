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
    played && html("div", { class: "move-comparison" }, moveLine("played", played), moveLine("better", better)),
    reason && html("p", {}, reason),
    ranked_moves_text && html("details", { class: "faint" }, html("summary", {}, "Each move's expected lead in points, and chance to win"), ranked_moves_text),
  ];
}

/** The labels for the cards of the played and the better move, by spot (a pile or a slot). @param {Partial<Verdict>} [verdict] */
export function comparisonLabelsBySpot({ played, better } = {}) {
  return played ? { [played.spot]: ["played"], [better.spot]: ["better"] } : {};
}

/** A severity is [mark's level, chance lost, points lost], compared in that order. The worst sorts first. */
function compareSeverities(one, other) {
  const differences = other.map((number, index) => number - one[index]);
  return differences.find(Boolean) ?? 0;
}

/** Returns [step index, step] for each of a seat's marked choices, the worst first. @param {ViewerData} viewerData */
export const costlyChoicesOf = (viewerData, seat) =>
  [...viewerData.steps.entries()]
    .filter(([, step]) => step.kind === "choice" && step.verdict.player === seat)
    .sort(([, one], [, other]) => compareSeverities(one.verdict.severity, other.verdict.severity));

/** @param {ViewerData} viewerData */
export function setUpReview(viewerData) {
  const seats = viewerData.viewpoint_seat === null ? [...viewerData.names.keys()] : [viewerData.viewpoint_seat];
  const nameAndChoiceCount = (seat) => `${viewerData.names[seat]} (${costlyChoicesOf(viewerData, seat).length})`;
  const [reviewPanel, playerMenu] = [byId("review-panel"), byId("reviewed-player")];
  reviewPanel.hidden = false;
  playerMenu.append(...seats.map((seat) => option(seat, nameAndChoiceCount(seat))));
  if (!viewerData.skill_and_luck_rows) return;
  const rows = viewerData.skill_and_luck_rows.map((figures, seat) => [viewerData.names[seat], ...figures]);
  byId("skill-and-luck").hidden = false;
  byId("skill").append(drawGrid(["Points", "Loss", "Skill", "Luck", "Lead"], rows));
}

/** The seat with the worst total, unless the page has only one seat's view. @param {ViewerData} viewerData */
export function seatToReviewFirst(viewerData) {
  const totals = viewerData.totals.at(-1);
  return viewerData.viewpoint_seat ?? totals.indexOf(Math.max(...totals));
}

/** Lists a player's costly choices. Their text names hidden cards, so it is shown only if `canSeeCardsOf`. @param {ViewerData} viewerData */
export function drawCostlyChoices(viewerData, stepList, canSeeCardsOf) {
  const seat = Number(selectById("reviewed-player").value);
  const [listElement, noMistakesNote] = [byId("costly-choices"), byId("no-mistakes-note")];
  redrawIfChanged(listElement, [seat, canSeeCardsOf(seat)], () =>
    costlyChoicesOf(viewerData, seat).map(([index, { verdict, round }]) =>
      stepList.drawItem(index, drawMark(verdict.mark), " ", canSeeCardsOf(seat) ? verdict.summary : `Round ${round}`)));
  noMistakesNote.hidden = listElement.children.length > 0;
  listElement.hidden = !noMistakesNote.hidden;
}
