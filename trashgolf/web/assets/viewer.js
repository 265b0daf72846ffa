// The replay viewer's page, which steps through a game.
import { byId, capitalised, inputById, option, pageData, redraw, selectById } from "./dom.js";
import { readBookmark, writeBookmark } from "./bookmark.js";
import { drawChart } from "./chart.js";
import { choicesOf, drawChoices, drawMark, drawVerdict, losingSeat, setUpReview, tagsOf } from "./review.js";
import { drawFelt } from "./felt.js";
import { drawRules } from "./rules.js";
import { drawScorecard, drawWorking, markRound } from "./scores.js";
import { stepList } from "./steplist.js";

const STEP_MILLISECONDS = 900;
const data = /** @type {ViewerData} */ (pageData());
const { steps, names, rules } = data;
const deals = steps.flatMap((step, index) => (step.kind === "deal" ? [index] : []));
const moveList = stepList(byId("moves"), jump);
const choiceList = stepList(byId("costliest"), jump);
let stepIndex = 0;
let timer = null;

/** The viewpoint for a step. With "Cards as played", a choice is shown as its player saw it. @param {Step} step */
function viewpointFor(step) {
  const viewpoint = selectById("eyes").value;
  return step.kind === "choice" && viewpoint === "played" ? String(step.mover) : viewpoint;
}
const seesAllOf = (step, seat) => ["all", "played", String(seat)].includes(viewpointFor(step));
/** @param {Step} step */
const textOf = (step) =>
  seesAllOf(step, null) ? step.text : (step.text_by_seat?.[viewpointFor(step)] ?? step.text_by_seat?.[""] ?? step.text);

/** @param {Step} step */
function tableAt(step) {
  const seats = step.seats.map((id, seat) => {
    const isVisible = (flags, seenBy) =>
      flags.includes("up") || viewpointFor(step) === "all" || seenBy === "all" ||
      (seenBy === "owner" && seesAllOf(step, seat));
    /** @type {(slot: SlotPicture) => SlotPicture} */
    const slot = ([number, code, flags, seenBy]) => [number, isVisible(flags, seenBy) ? code : null, flags];
    return { ...data.pictures[id], rows: data.pictures[id].rows.map((row) => row.map(slot)) };
  });
  const isHidden = step.text_by_seat && !seesAllOf(step, step.holder);
  return { ...step, seats, held: isHidden ? null : step.held };
}

/** @param {Step} step */
function drawLists(step) {
  const first = deals[step.round - 1];
  redraw(byId("moves"), [first, selectById("eyes").value], () =>
    steps.slice(first, deals[step.round]).map((move, offset) =>
      moveList.item(first + offset, textOf(move), " ", move.kind === "choice" && drawMark(move.verdict.mark))));
  moveList.mark(stepIndex);
  if (data.is_analysed) drawChoices(data, choiceList, (seat) => ["all", "played", String(seat)].includes(selectById("eyes").value));
  choiceList.mark(stepIndex);
  markRound(byId("scorecard"), step.round);
}

function show(index) {
  const previousIndex = stepIndex;
  stepIndex = Math.max(0, Math.min(steps.length - 1, index));
  const step = steps[stepIndex];
  const verdict = step.verdict && seesAllOf(step, step.verdict.player) ? step.verdict : undefined;
  byId("caption").textContent = textOf(step) + (step.kind === "deal" && stepIndex ? ` ${rules.counting}` : "");
  byId("goal").textContent = stepIndex ? "" : rules.goal;
  byId("caption").classList.toggle("unseen", step.kind === "choice" && Boolean(verdict));
  redraw(byId("verdict"), [verdict], () => verdict && drawVerdict(verdict));
  redraw(byId("working"), [step.working], () => step.working && drawWorking(names, step.working, rules.counting));
  const [tags, isNextMove] = [tagsOf(verdict), stepIndex === previousIndex + 1];
  drawFelt(tableAt(step), { names, notes: rules.notes, active: step.mover, tags, isNextMove });
  drawLists(step);
  selectById("round").selectedIndex = step.round - 1;
  inputById("scrub").valueAsNumber = stepIndex;
  byId("scrub").setAttribute("aria-valuetext", `round ${step.round}, action ${step.actions}`);
  if (stepIndex === steps.length - 1) pause();
}

function saveBookmark(isJump = false) {
  const whose = data.is_analysed ? { whose: selectById("whose").value } : {};
  writeBookmark({ step: stepIndex, eyes: selectById("eyes").value, ...whose }, isJump);
}

function restoreBookmark() {
  const { step, eyes, whose } = readBookmark();
  const choose = (menu, ...values) => {
    menu.value = values.find((value) => [...menu.options].some((o) => o.value === String(value)));
  };
  choose(byId("eyes"), eyes, data.reveal ? "all" : "played", data.seat, "none");
  choose(byId("whose"), whose, losingSeat(data));
  // A link to one player's choices opens at their costliest.
  seek(Math.trunc(Number(step ?? choicesOf(data, Number(whose))[0]?.[0])) || 0);
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function playOrPause() {
  if (timer) return pause();
  if (stepIndex === steps.length - 1) show(0);
  timer = setInterval(() => {
    show(stepIndex + 1);
    if (steps[stepIndex].working) pause(); // so that the round's score can be read
    saveBookmark();
  }, STEP_MILLISECONDS);
  byId("play").textContent = "Pause";
}

function seek(index) {
  pause();
  show(index);
}

function jump(index) {
  seek(index);
  saveBookmark(true);
  scrollTo(0, 0); // on a phone the lists are below the table
}

const commands = {
  first: () => jump(0),
  back: () => seek(stepIndex - 1),
  play: playOrPause,
  next: () => seek(stepIndex + 1),
  last: () => jump(steps.length - 1),
};
const keys = new Map(Object.entries({
  Home: commands.first, End: commands.last, " ": commands.play,
  ArrowLeft: commands.back, ArrowRight: commands.next,
  "[": () => seek(deals.filter((deal) => deal < stepIndex).at(-1) ?? 0),
  "]": () => seek(deals.find((deal) => deal > stepIndex) ?? steps.length - 1),
}));

/** These keys mean the same whichever control has the focus. */
function onKey(event) {
  const isShortcut = (event.altKey || event.ctrlKey || event.metaKey) && !"[]".includes(event.key);
  if (isShortcut || !keys.has(event.key)) return;
  event.preventDefault();
  if (event.type === "keydown") keys.get(event.key)();
  if (!event.repeat) saveBookmark(); // browsers limit how often the address may change
}

function addListeners() {
  for (const [id, command] of Object.entries(commands)) byId(id).addEventListener("click", command);
  byId("scrub").addEventListener("input", () => seek(inputById("scrub").valueAsNumber));
  byId("round").addEventListener("change", () => jump(deals[selectById("round").selectedIndex]));
  for (const id of ["eyes", "whose"]) byId(id).addEventListener("change", () => show(stepIndex));
  for (const type of ["click", "change"]) document.addEventListener(type, () => saveBookmark());
  for (const type of ["keydown", "keyup"]) document.addEventListener(type, onKey);
  addEventListener("hashchange", restoreBookmark);
  addEventListener("resize", () => drawLists(steps[stepIndex]));
}

function drawStaticParts() {
  const seats = names.map((name, seat) => option(seat, `${name}'s eyes`));
  const allSeatOptions = [option("played", "Cards as played"), option("all", "All cards")];
  const ownOption = seats[data.seat] ?? option("none", "An onlooker's eyes");
  byId("eyes").append(...(data.has_all_cards ? [...allSeatOptions, ...seats] : [ownOption]));
  byId("round").append(...deals.map((_, index) => option(index + 1)));
  inputById("scrub").max = String(steps.length - 1);
  const table = location.pathname.match(/^\/t\/\w+(?=\/\d+\/review$)/)?.[0]; // if a live table served this page
  Object.assign(byId("to-table"), table ? { href: table, hidden: false } : {});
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
