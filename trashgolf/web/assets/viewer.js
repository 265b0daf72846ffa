// The replay viewer's page, which steps through a game.
// A step is a deal, a move, or the "choice" before a costly move. A verdict is the analysis of a choice.
// A viewpoint is a seat's number as text, "none" (an onlooker), "played" (each card as its player saw it) or "all".
import { byId, capitalised, inputById, option, pageData, redrawIfChanged, selectById } from "./dom.js";
import { readBookmark, writeBookmark } from "./bookmark.js";
import { drawChart } from "./chart.js";
import { costlyChoicesOf, drawChoices, drawMark, drawVerdict, losingSeat, setUpReview, tagsBySpot } from "./review.js";
import { drawCardTable } from "./felt.js";
import { drawRules } from "./rules.js";
import { drawScorecard, drawWorking, highlightRound } from "./scores.js";
import { stepList } from "./steplist.js";

const STEP_MILLISECONDS = 900;
const data = /** @type {ViewerData} */ (pageData());
const { steps, names, rules } = data;
const dealStepIndexes = steps.flatMap((step, index) => (step.kind === "deal" ? [index] : []));
const moveList = stepList(byId("moves"), jump);
const choiceList = stepList(byId("costliest"), jump);
const [viewpointMenu, reviewedPlayerMenu, slider] = [selectById("eyes"), selectById("whose"), inputById("scrub")];
let stepIndex = 0;
let autoplayTimer = null;

/** The viewpoint for a step. With "Cards as played", a choice is shown as its player saw it. @param {Step} step */
function viewpointFor(step) {
  const viewpoint = viewpointMenu.value;
  return step.kind === "choice" && viewpoint === "played" ? String(step.mover) : viewpoint;
}
const seesCardsOf = (step, seat) => ["all", "played", String(seat)].includes(viewpointFor(step));
/** @param {Step} step */
const textOf = (step) =>
  seesCardsOf(step, null) ? step.text : (step.text_by_seat?.[viewpointFor(step)] ?? step.text_by_seat?.[""] ?? step.text);

/** @param {Step} step */
function tableAt(step) {
  const seats = step.seats.map((pictureIndex, seat) => {
    const isVisible = (flags, seenBy) =>
      flags.includes("up") || viewpointFor(step) === "all" || seenBy === "all" ||
      (seenBy === "owner" && seesCardsOf(step, seat));
    /** @type {(slot: SlotPicture) => SlotPicture} */
    const slot = ([number, code, flags, seenBy]) => [number, isVisible(flags, seenBy) ? code : null, flags];
    return { ...data.pictures[pictureIndex], rows: data.pictures[pictureIndex].rows.map((row) => row.map(slot)) };
  });
  const isHeldCardHidden = step.text_by_seat && !seesCardsOf(step, step.holder); // only a secret move has text by seat
  return { ...step, seats, held: isHeldCardHidden ? null : step.held };
}

/** @param {Step} step */
function drawLists(step) {
  const dealIndex = dealStepIndexes[step.round - 1];
  redrawIfChanged(byId("moves"), [dealIndex, viewpointMenu.value], () =>
    steps.slice(dealIndex, dealStepIndexes[step.round]).map((move, offset) =>
      moveList.item(dealIndex + offset, textOf(move), " ", move.kind === "choice" && drawMark(move.verdict.mark))));
  moveList.select(stepIndex);
  if (data.is_analysed) drawChoices(data, choiceList, (seat) => ["all", "played", String(seat)].includes(viewpointMenu.value));
  choiceList.select(stepIndex);
  highlightRound(byId("scorecard"), step.round);
}

function showStep(index) {
  const previousIndex = stepIndex;
  stepIndex = Math.max(0, Math.min(steps.length - 1, index));
  const step = steps[stepIndex];
  const verdict = step.verdict && seesCardsOf(step, step.verdict.player) ? step.verdict : undefined;
  byId("caption").textContent = textOf(step) + (step.kind === "deal" && stepIndex ? ` ${rules.counting}` : "");
  byId("goal").textContent = stepIndex ? "" : rules.goal;
  byId("caption").classList.toggle("unseen", step.kind === "choice" && Boolean(verdict));
  redrawIfChanged(byId("verdict"), [verdict], () => verdict && drawVerdict(verdict));
  redrawIfChanged(byId("working"), [step.working], () => step.working && drawWorking(names, step.working, rules.counting));
  const [tags, isNextMove] = [tagsBySpot(verdict), stepIndex === previousIndex + 1];
  drawCardTable(tableAt(step), { names, notes: rules.notes, active: step.mover, tags, isNextMove });
  drawLists(step);
  selectById("round").selectedIndex = step.round - 1;
  slider.valueAsNumber = stepIndex;
  slider.setAttribute("aria-valuetext", `round ${step.round}, action ${step.actions}`);
  if (stepIndex === steps.length - 1) pause();
}

function saveBookmark({ isJump = false } = {}) {
  const whose = data.is_analysed ? { whose: reviewedPlayerMenu.value } : {};
  writeBookmark({ step: stepIndex, eyes: viewpointMenu.value, ...whose }, isJump);
}

function restoreBookmark() {
  const { step, eyes: viewpoint, whose: reviewedSeat } = readBookmark();
  const selectFirstAvailable = (menu, ...values) => {
    menu.value = values.find((value) => [...menu.options].some((each) => each.value === String(value)));
  };
  selectFirstAvailable(viewpointMenu, viewpoint, data.reveal ? "all" : "played", data.seat, "none");
  selectFirstAvailable(reviewedPlayerMenu, reviewedSeat, losingSeat(data));
  // A link to one player's choices opens at their costliest.
  seek(Math.trunc(Number(step ?? costlyChoicesOf(data, Number(reviewedSeat))[0]?.[0])) || 0);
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

function seek(index) {
  pause();
  showStep(index);
}

/** Like `seek`, but the browser's Back button undoes it. */
function jump(index) {
  seek(index);
  saveBookmark({ isJump: true });
  scrollTo(0, 0); // on a phone the lists are below the table
}

const commands = {
  first: () => jump(0),
  back: () => seek(stepIndex - 1),
  play: playOrPause,
  next: () => seek(stepIndex + 1),
  last: () => jump(steps.length - 1),
};
const commandByKey = new Map(Object.entries({
  Home: commands.first, End: commands.last, " ": commands.play,
  ArrowLeft: commands.back, ArrowRight: commands.next,
  "[": () => seek(dealStepIndexes.filter((deal) => deal < stepIndex).at(-1) ?? 0),
  "]": () => seek(dealStepIndexes.find((deal) => deal > stepIndex) ?? steps.length - 1),
}));

/** These keys mean the same whichever control has the focus. */
function onKey(event) {
  const isShortcut = (event.altKey || event.ctrlKey || event.metaKey) && !"[]".includes(event.key);
  if (isShortcut || !commandByKey.has(event.key)) return;
  event.preventDefault();
  if (event.type === "keydown") commandByKey.get(event.key)();
  if (!event.repeat) saveBookmark(); // browsers limit how often the address may change
}

function addListeners() {
  for (const [id, command] of Object.entries(commands)) byId(id).addEventListener("click", command);
  slider.addEventListener("input", () => seek(slider.valueAsNumber));
  byId("round").addEventListener("change", () => jump(dealStepIndexes[selectById("round").selectedIndex]));
  for (const menu of [viewpointMenu, reviewedPlayerMenu]) menu.addEventListener("change", () => showStep(stepIndex));
  for (const type of ["click", "change"]) document.addEventListener(type, () => saveBookmark());
  for (const type of ["keydown", "keyup"]) document.addEventListener(type, onKey);
  addEventListener("hashchange", restoreBookmark);
  addEventListener("resize", () => drawLists(steps[stepIndex]));
}

function drawStaticParts() {
  const seatOptions = names.map((name, seat) => option(seat, `${name}'s eyes`));
  const fullViewOptions = [option("played", "Cards as played"), option("all", "All cards")];
  const ownOption = seatOptions[data.seat] ?? option("none", "An onlooker's eyes");
  viewpointMenu.append(...(data.has_all_cards ? [...fullViewOptions, ...seatOptions] : [ownOption]));
  byId("round").append(...dealStepIndexes.map((_, index) => option(index + 1)));
  slider.max = String(steps.length - 1);
  const tablePath = location.pathname.match(/^\/t\/\w+(?=\/\d+\/review$)/)?.[0]; // if a live table served this page
  Object.assign(byId("to-table"), tablePath ? { href: tablePath, hidden: false } : {});
  byId("about").textContent = rules.win;
  byId("notice").textContent = data.is_cut_short ? data.result : "";
  byId("result").textContent = data.result;
  byId("caveat").textContent = data.caveat && `Note: ${data.caveat}.`;
  byId("rules").append(...drawRules(rules));
  const total = `${data.is_over ? "final" : "last"} ${rules.total}`;
  byId("scorecard").append(...drawScorecard(names, data.scores, data.totals.at(-1), total));
  byId("chart-title").textContent = `${capitalised(rules.total)} by round (lower is better)`;
  drawChart(byId("chart"), byId("legend"), names, names.map((_, seat) => data.totals.map((row, round) => [round, row[seat]])));
  drawChart(byId("chances"), byId("chances-legend"), names,
    data.chances.map((line) => line.map(([time, chance]) => [time, 100 * chance])), { low: 0, high: 100, unit: "%" });
  document.body.classList.toggle("analysed", data.is_analysed);
  if (data.is_analysed) setUpReview(data);
}

history.scrollRestoration = "manual";
drawStaticParts();
addListeners();
restoreBookmark();
