// The viewer's analysis of the players' choices.
import { byId, capitalised, html, option, redraw, selectById } from "./dom.js";
import { drawGrid } from "./scores.js";

export const drawMark = (mark) => html("strong", { class: `mark ${mark}` }, capitalised(mark));

/** @param {Verdict} verdict */
export function drawVerdict({ mark, text, played, better, reason, options }) {
  const move = (tag, { words }) => html("p", {}, html("span", { class: `tag ${tag}` }, tag), " ", words);
  return [
    html("p", {}, mark && drawMark(mark), " ", text),
    played && html("div", { class: "compared" }, move("played", played), move("better", better)),
    reason && html("p", {}, reason),
    options && html("details", { class: "faint" }, html("summary", {}, "Each move's expected lead in points, and chance to win"), options),
  ];
}

/** The labels to show on the cards, by spot. @param {Partial<Verdict>} [verdict] */
export function tagsOf({ played, better } = {}) {
  return played ? { [played.spot]: ["played"], [better.spot]: ["better"] } : {};
}

/** @param {ViewerData} game */
export const choicesOf = (game, seat) =>
  [...game.steps.entries()]
    .filter(([, step]) => step.kind === "choice" && step.mover === seat)
    .sort(([, one], [, other]) => other.verdict.severity.map((part, index) => part - one.verdict.severity[index]).find(Boolean) ?? 0);

/** @param {ViewerData} game */
export function setUpReview(game) {
  const seats = game.seat === null ? [...game.names.keys()] : [game.seat];
  const label = (seat) => `${game.names[seat]} (${choicesOf(game, seat).length})`;
  byId("coach").hidden = false;
  byId("whose").append(...seats.map((seat) => option(seat, label(seat))));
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
export function drawChoices(game, list, seesCardsOf) {
  const seat = Number(selectById("whose").value);
  redraw(byId("costliest"), [seat, seesCardsOf(seat)], () =>
    choicesOf(game, seat).map(([index, { verdict, round }]) =>
      list.item(index, drawMark(verdict.mark), " ", seesCardsOf(seat) ? verdict.line : `Round ${round}`)));
  byId("faultless").hidden = byId("costliest").children.length > 0;
  byId("costliest").hidden = !byId("faultless").hidden;
}
