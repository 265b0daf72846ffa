// The replay viewer's page, which steps through a game.
// A step is a deal, a move, or the "choice" before a costly move. A verdict is the analysis of a choice.
// A viewpoint is a seat's number as text, "none" (an onlooker), "played" (each card as its player saw it) or "all".
// A spot is a place for a card: a pile or a slot. The types are in types.js.
import { byId, capitalised, inputById, option, pageData, redrawIfChanged, selectById } from "./dom.js";
import { readBookmark, writeBookmark } from "./bookmark.js";
import { drawChart } from "./chart.js";
import { costlyChoicesOf, drawCostlyChoices, drawMark, drawVerdict, seatToReviewFirst, setUpReview, comparisonLabelsBySpot } from "./review.js";
import { drawCardTable } from "./card_table.js";
import { drawRules } from "./rules.js";
import { drawScorecard, drawWorking, highlightRound } from "./scores.js";
import { createStepList } from "./step_list.js";

const STEP_MILLISECONDS = 900;
const data = /** @type {ViewerData} */ (pageData());
const { steps, names, rules } = data;
const dealStepIndexes = steps.flatMap((step, index) => (step.kind === "deal" ? [index] : []));
const moveList = createStepList(byId("moves"), jumpTo);
const choiceList = createStepList(byId("costly-choices"), jumpTo);
const [viewpointMenu, reviewedPlayerMenu, slider] = [selectById("viewpoint"), selectById("reviewed-player"), inputById("step-slider")];
let stepIndex = 0;
let autoplayTimer = null;

/** The viewpoint for a step. With "Cards as played", a choice is shown as its player saw it. @param {Step} step */
function viewpointFor(step) {
  const viewpoint = viewpointMenu.value;
  return step.kind === "choice" && viewpoint === "played" ? String(step.verdict.player) : viewpoint;
}
const seesEveryMove = (viewpoint) => viewpoint === "all" || viewpoint === "played";
const seesCardsOf = (viewpoint, seat) => seesEveryMove(viewpoint) || viewpoint === String(seat);

/** The step in words, without the cards that the viewpoint did not see. @param {Step} step */
function textOf(step) {
  const viewpoint = viewpointFor(step);
  if (seesEveryMove(viewpoint)) return step.text;
  return step.text_by_seat?.[viewpoint] ?? step.text_by_seat?.onlooker ?? step.text;
}

/** The table at a step, without the cards that the viewpoint does not see. @param {Step} step */
function visibleTableAt(step) {
  const viewpoint = viewpointFor(step);
  const seats = step.seat_picture_indexes.map((pictureIndex, seat) => {
    const seatPicture = data.seat_pictures[pictureIndex];
    const isVisible = (stateClasses, seenBy) =>
      stateClasses.includes("up") || viewpoint === "all" || seenBy === "all" || (seenBy === "owner" && seesCardsOf(viewpoint, seat));
    /** @type {(slot: SlotPicture) => SlotPicture} */
    const hideIfUnseen = ([slotNumber, card, stateClasses, seenBy]) => [slotNumber, isVisible(stateClasses, seenBy) ? card : null, stateClasses];
    return { ...seatPicture, rows: seatPicture.rows.map((row) => row.map(hideIfUnseen)) };
  });
  const isHeldCardHidden = step.text_by_seat && !seesCardsOf(viewpoint, step.holder_seat); // only a secret move has text by seat
  return { ...step, seats, held_card: isHeldCardHidden ? null : step.held_card };
}

/** @param {Step} step */
function drawLists(step) {
  const dealIndex = dealStepIndexes[step.round - 1];
  redrawIfChanged(byId("moves"), [dealIndex, viewpointMenu.value], () =>
    steps.slice(dealIndex, dealStepIndexes[step.round]).map((roundStep, offset) =>
      moveList.drawItem(dealIndex + offset, textOf(roundStep), " ", roundStep.kind === "choice" && drawMark(roundStep.verdict.mark))));
  moveList.select(stepIndex);
  if (data.is_analysed) drawCostlyChoices(data, choiceList, (seat) => seesCardsOf(viewpointMenu.value, seat));
  choiceList.select(stepIndex);
  highlightRound(byId("scorecard"), step.round);
}

function showStep(index) {
  const previousIndex = stepIndex;
  stepIndex = Math.max(0, Math.min(steps.length - 1, index));
  const step = steps[stepIndex];
  const verdict = step.verdict && seesCardsOf(viewpointFor(step), step.verdict.player) ? step.verdict : undefined;
  const isFirstStep = stepIndex === 0;
  byId("caption").textContent = textOf(step) + (step.kind === "deal" && !isFirstStep ? ` ${rules.how_to_score}` : "");
  byId("how-to-play").textContent = isFirstStep ? rules.how_to_play : "";
  byId("caption").classList.toggle("visually-hidden", step.kind === "choice" && Boolean(verdict));
  redrawIfChanged(byId("verdict"), [verdict], () => verdict && drawVerdict(verdict));
  redrawIfChanged(byId("working"), [step.working], () => step.working && drawWorking(names, step.working, rules.how_to_score));
  const [labelsBySpot, shouldAnimate] = [comparisonLabelsBySpot(verdict), stepIndex === previousIndex + 1];
  drawCardTable(visibleTableAt(step), { names, rankReminders: rules.rank_reminders, activeSeat: step.last_mover, labelsBySpot, shouldAnimate });
  drawLists(step);
  selectById("round").selectedIndex = step.round - 1;
  slider.valueAsNumber = stepIndex;
  slider.setAttribute("aria-valuetext", `round ${step.round}, action ${step.action_count}`);
  if (stepIndex === steps.length - 1) pause();
}

/** Saves the position in the page's address, where `eyes` is the viewpoint and `whose` is the reviewed player's seat. */
function saveBookmark({ isJump = false } = {}) {
  const reviewFields = data.is_analysed ? { whose: reviewedPlayerMenu.value } : {};
  writeBookmark({ step: stepIndex, eyes: viewpointMenu.value, ...reviewFields }, isJump);
}

function restoreBookmark() {
  const { step: savedStepIndex, eyes: viewpoint, whose: reviewedSeat } = readBookmark();
  const selectFirstAvailable = (menu, ...values) => {
    menu.value = values.find((value) => [...menu.options].some((each) => each.value === String(value)));
  };
  selectFirstAvailable(viewpointMenu, viewpoint, data.opens_with_all_cards ? "all" : "played", data.viewpoint_seat, "none");
  selectFirstAvailable(reviewedPlayerMenu, reviewedSeat, seatToReviewFirst(data));
  // A link to one player's choices opens at their costliest.
  const [costliestStepIndex] = costlyChoicesOf(data, Number(reviewedSeat)).map(([index]) => index);
  pauseAt(Math.trunc(Number(savedStepIndex ?? costliestStepIndex)) || 0);
}

function pause() {
  clearInterval(autoplayTimer);
  autoplayTimer = null;
  byId("play").textContent = "Play";
}

function playOrPause() {
  if (autoplayTimer) return pause();
  if (stepIndex === steps.length - 1) showStep(0);
  autoplayTimer = setInterval(() => {
    showStep(stepIndex + 1);
    if (steps[stepIndex].working) pause(); // so that the round's score can be read
    saveBookmark();
  }, STEP_MILLISECONDS);
  byId("play").textContent = "Pause";
}

function pauseAt(index) {
  pause();
  showStep(index);
}

/** Like `pauseAt`, but the browser's Back button undoes it. */
function jumpTo(index) {
  pauseAt(index);
  saveBookmark({ isJump: true });
  scrollTo(0, 0); // on a phone the lists are below the table
}

const commands = {
  first: () => jumpTo(0),
  back: () => pauseAt(stepIndex - 1),
  play: playOrPause,
  next: () => pauseAt(stepIndex + 1),
  last: () => jumpTo(steps.length - 1),
};
const commandByKey = new Map(Object.entries({
  Home: commands.first, End: commands.last, " ": commands.play,
  ArrowLeft: commands.back, ArrowRight: commands.next,
  "[": () => pauseAt(dealStepIndexes.filter((dealIndex) => dealIndex < stepIndex).at(-1) ?? 0),
  "]": () => pauseAt(dealStepIndexes.find((dealIndex) => dealIndex > stepIndex) ?? steps.length - 1),
}));

/** These keys mean the same whichever control has the focus. */
function onKey(event) {
  const isBrowserShortcut = (event.altKey || event.ctrlKey || event.metaKey) && !"[]".includes(event.key); // some keyboards need AltGr for [ and ]
  if (isBrowserShortcut || !commandByKey.has(event.key)) return;
  event.preventDefault();
  if (event.type === "keydown") commandByKey.get(event.key)();
  if (!event.repeat) saveBookmark(); // browsers limit how often the address may change
}

function addListeners() {
  for (const [id, command] of Object.entries(commands)) byId(id).addEventListener("click", command);
  slider.addEventListener("input", () => pauseAt(slider.valueAsNumber));
  byId("round").addEventListener("change", () => jumpTo(dealStepIndexes[selectById("round").selectedIndex]));
  for (const menu of [viewpointMenu, reviewedPlayerMenu]) menu.addEventListener("change", () => showStep(stepIndex));
  for (const type of ["click", "change"]) document.addEventListener(type, () => saveBookmark());
  for (const type of ["keydown", "keyup"]) document.addEventListener(type, onKey);
  addEventListener("hashchange", restoreBookmark);
  addEventListener("resize", () => drawLists(steps[stepIndex]));
}

function drawStaticParts() {
  const seatOptions = names.map((name, seat) => option(seat, `${name}'s eyes`));
  const fullViewOptions = [option("played", "Cards as played"), option("all", "All cards")];
  const onlyOption = seatOptions[data.viewpoint_seat] ?? option("none", "An onlooker's eyes");
  viewpointMenu.append(...(data.has_all_cards ? [...fullViewOptions, ...seatOptions] : [onlyOption]));
  byId("round").append(...dealStepIndexes.map((_, index) => option(index + 1)));
  slider.max = String(steps.length - 1);
  const tablePath = location.pathname.match(/^\/t\/\w+(?=\/\d+\/review$)/)?.[0]; // if a live table served this page
  Object.assign(byId("to-table"), tablePath ? { href: tablePath, hidden: false } : {});
  byId("how-to-win").textContent = rules.how_to_win;
  byId("notice").textContent = data.is_cut_short ? data.result : "";
  byId("result").textContent = data.result;
  byId("caveat").textContent = data.caveat && `Note: ${data.caveat}.`;
  byId("rules").append(...drawRules(rules));
  const totalLabel = `${data.is_over ? "final" : "last"} ${rules.total_label}`;
  byId("scorecard").append(...drawScorecard(names, data.scores, data.totals.at(-1), totalLabel));
  byId("chart-title").textContent = `${capitalised(rules.total_label)} by round (lower is better)`;
  drawChart(byId("chart"), byId("legend"), names, names.map((_, seat) => data.totals.map((row, round) => [round, row[seat]])));
  drawChart(byId("chances"), byId("chances-legend"), names,
    data.win_chances.map((points) => points.map(([roundsPlayed, chance]) => [roundsPlayed, 100 * chance])), { low: 0, high: 100, unit: "%" });
  document.body.classList.toggle("analysed", data.is_analysed);
  if (data.is_analysed) setUpReview(data);
}

history.scrollRestoration = "manual";
drawStaticParts();
addListeners();
restoreBookmark();
