// The game under way: drawing it, and turning taps and keys into moves.
import { byId, capitalised, targetOf } from "./dom.js";
import { drawFelt } from "./felt.js";
import { live, seatNames, send } from "./live.js";
import { drawDialogs } from "./dialogs.js";
import { drawPanel } from "./panel.js";

const KEYS = new Map(Object.entries({ d: "draw", t: "take", x: "discard", p: "pass", k: "knock" }));
let remark = null; // a hint or a correction, for one moment

const offers = () => live.state.turn?.offers ?? {};

function badgeOf(picture, seat) {
  const { seats, winners } = live.state;
  if (winners?.includes(seat)) return "wins";
  const { is_person, bot, is_away } = seats[seat];
  return picture.badge ?? (is_person && bot ? "bot" : is_away ? "away" : null);
}

/** A mark on the pile would seem to say "take", so a hint to discard marks the card in hand. */
function hintTags() {
  if (remark?.move === "discard") return { held: ["discard"] };
  return remark?.spot ? { [remark.spot]: ["hint"] } : {};
}

export function drawPlay(isNextMove = false) {
  const { table, you, moment, phase, turn, winners } = live.state;
  if (String(remark?.moment) !== String(moment)) remark = null;
  const focused = document.activeElement;
  byId("title").textContent = capitalised(live.setup.game);
  byId("round").textContent = `Round ${table.round}${live.setup.rounds > 1 ? ` of ${live.setup.rounds}` : ""}`;
  byId("stage").classList.toggle("my-turn", Boolean(turn));
  drawPanel(remark, askForHint);
  const seats = table.seats.map((picture, seat) => ({ ...picture, badge: badgeOf(picture, seat) }));
  drawFelt({ ...table, seats }, {
    names: seatNames(),
    notes: live.setup.rules.notes,
    active: phase === "play" ? table.player : null,
    own: you,
    winner: winners?.[0],
    offers: offers(),
    tags: hintTags(),
    isNextMove,
  });
  drawDialogs();
  // The pressed card was drawn afresh, and a keyboard must not lose its place on the table.
  if (!focused.isConnected) {
    const same = byId("felt").querySelector(`button[data-spot="${focused.getAttribute("data-spot")}"]`);
    /** @type {HTMLElement} */ (same ?? byId("felt")).focus({ preventScroll: true });
  }
}

function showRemark(words, hint = {}, moment = live.state.moment) {
  remark = words ? { words, spot: hint.spot, move: hint.move, moment } : null;
  drawPlay();
}

async function askForHint() {
  const { moment } = live.state;
  showRemark("Thinking…");
  const hint = await send("hint");
  showRemark(hint?.reason, hint, moment);
}

function press(spot) {
  const { move, why } = offers()[spot] ?? {};
  if (move) send("move", { move });
  else if (why) showRemark(why);
  else byId("talk").animate({ translate: ["0", "-5px", "5px", "0"] }, 200);
}

function onKey(event) {
  const { turn, you } = live.state ?? {};
  const isPlainKey = !event.altKey && !event.ctrlKey && !event.metaKey && !document.querySelector("dialog[open]");
  if (!turn || !isPlainKey || event.repeat) return;
  const key = event.key.toLowerCase();
  const moves = [...turn.buttons, ...Object.values(turn.offers).map(({ move }) => move)];
  if (/^\d$/.test(key)) press(`${you}:${Number(key) || 10}`);
  else if (/^Digit[1-5]$/.test(event.code)) press(`${you}:1${event.code.at(-1)}`); // with Shift
  else if (key === "h" && live.setup.hints) askForHint();
  else if (KEYS.has(key) && moves.includes(KEYS.get(key))) send("move", { move: KEYS.get(key) });
}

export function setUpPlay() {
  byId("felt").addEventListener("click", (event) => {
    const card = targetOf(event).closest("[data-spot]");
    if (card) press(card.getAttribute("data-spot"));
  });
  document.addEventListener("keydown", onKey);
}
