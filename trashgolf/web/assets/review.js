// The viewer's analysis of the players' choices.
// A verdict is the analysis of one choice, and its mark is "inaccuracy", "mistake" or "blunder".
import { byId, capitalised, html, option, redrawIfChanged, selectById } from "./dom.js";
import { drawGrid } from "./scores.js";

export const drawMark = (mark) => html("strong", { class: `mark ${mark}` }, capitalised(mark));

/** @param {Verdict} verdict */
export function drawVerdict({ mark, text, played, better, reason, options }) {
  const moveLine = (tag, { words }) => html("p", {}, html("span", { class: `tag ${tag}` }, tag), " ", words);
  return [
    html("p", {}, mark && drawMark(mark), " ", text),
    played && html("div", { class: "compared" }, moveLine("played", played), moveLine("better", better)),
    reason && html("p", {}, reason),
    options && html("details", { class: "faint" }, html("summary", {}, "Each move's expected lead in points, and chance to win"), options),
  ];
}

/** The labels to show on the cards, by spot (a pile or a slot). @param {Partial<Verdict>} [verdict] */
export function tagsBySpot({ played, better } = {}) {
  return played ? { [played.spot]: ["played"], [better.spot]: ["better"] } : {};
}

const worstFirst = (one, other) => other.map((part, index) => part - one[index]).find(Boolean) ?? 0; // the first difference decides

/** A seat's marked choices, as [step index, step], the worst first. @param {ViewerData} game */
export const costlyChoicesOf = (game, seat) =>
  [...game.steps.entries()]
    .filter(([, step]) => step.kind === "choice" && step.mover === seat)
    .sort(([, one], [, other]) => worstFirst(one.verdict.severity, other.verdict.severity));

/** @param {ViewerData} game */
export function setUpReview(game) {
  const seats = game.seat === null ? [...game.names.keys()] : [game.seat];
  const label = (seat) => `${game.names[seat]} (${costlyChoicesOf(game, seat).length})`;
  const [reviewPanel, playerMenu] = [byId("coach"), byId("whose")];
  reviewPanel.hidden = false;
  playerMenu.append(...seats.map((seat) => option(seat, label(seat))));
  if (!game.skill) return;
  const rows = game.skill.map((figures, seat) => [game.names[seat], ...figures]);
  byId("skill-and-luck").hidden = false;
  byId("skill").append(drawGrid(["Points", "Loss", "Skill", "Luck", "Lead"], rows));
}

/** Whose choices to list first: the player with the worst total. @param {ViewerData} game */
export function losingSeat(game) {
  const totals = game.totals.at(-1);
  return game.seat ?? totals.indexOf(Math.max(...totals));
}

/** Lists a player's costly choices. Their text names hidden cards, so it is shown only if `seesCardsOf`. @param {ViewerData} game */
export function drawChoices(game, choiceList, seesCardsOf) {
  const seat = Number(selectById("whose").value);
  const [listElement, noMistakesNote] = [byId("costliest"), byId("faultless")];
  redrawIfChanged(listElement, [seat, seesCardsOf(seat)], () =>
    costlyChoicesOf(game, seat).map(([index, { verdict, round }]) =>
      choiceList.item(index, drawMark(verdict.mark), " ", seesCardsOf(seat) ? verdict.line : `Round ${round}`)));
  noMistakesNote.hidden = listElement.children.length > 0;
  listElement.hidden = !noMistakesNote.hidden;
}
