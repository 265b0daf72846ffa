// The game under way: drawing it, and turning taps and keys into moves.
// A spot is a pile or a slot ("SEAT:SLOT"), and an offer is what a tap on it does: a `move`, or `why` there is none.
// The state's `moment` changes with every move, and the element `felt` is the card table.
import { byId, capitalised, targetOf } from "./dom.js";
import { drawCardTable } from "./felt.js";
import { live, seatNames, send } from "./live.js";
import { drawDialogs } from "./dialogs.js";
import { drawPanel } from "./panel.js";

const MOVE_BY_KEY = new Map(Object.entries({ d: "draw", t: "take", x: "discard", p: "pass", k: "knock" }));
let advice = null; // a hint, or why a tap was wrong; it is cleared when the game moves on

const offersBySpot = () => live.state.turn?.offers ?? {};

function badgeOf(picture, seat) {
  const { seats, winners } = live.state;
  if (winners?.includes(seat)) return "wins";
  const { is_person, bot, is_away } = seats[seat];
  return picture.badge ?? (is_person && bot ? "bot" : is_away ? "away" : null);
}

/** A mark on the pile would seem to say "take", so a hint to discard marks the card in hand. */
function hintTags() {
  if (advice?.move === "discard") return { held: ["discard"] };
  return advice?.spot ? { [advice.spot]: ["hint"] } : {};
}

export function drawPlay(isNextMove = false) {
  const { table, you: ownSeat, moment, phase, turn, winners } = live.state;
  if (String(advice?.moment) !== String(moment)) advice = null;
  const focused = document.activeElement;
  byId("title").textContent = capitalised(live.setup.game);
  byId("round").textContent = `Round ${table.round}${live.setup.rounds > 1 ? ` of ${live.setup.rounds}` : ""}`;
  byId("stage").classList.toggle("my-turn", Boolean(turn));
  drawPanel(advice, askForHint);
  const seats = table.seats.map((picture, seat) => ({ ...picture, badge: badgeOf(picture, seat) }));
  drawCardTable({ ...table, seats }, {
    names: seatNames(),
    notes: live.setup.rules.notes,
    active: phase === "play" ? table.player : null,
    ownSeat,
    winner: winners?.[0],
    offers: offersBySpot(),
    tags: hintTags(),
    isNextMove,
  });
  drawDialogs();
  // Redrawing replaced the focused card, so give the focus back for keyboard users.
  if (!focused.isConnected) {
    const sameCard = byId("felt").querySelector(`button[data-spot="${focused.getAttribute("data-spot")}"]`);
    /** @type {HTMLElement} */ (sameCard ?? byId("felt")).focus({ preventScroll: true });
  }
}

function showAdvice(text, hint = {}, moment = live.state.moment) {
  advice = text ? { text, spot: hint.spot, move: hint.move, moment } : null;
  drawPlay();
}

async function askForHint() {
  const { moment } = live.state;
  showAdvice("Thinking…");
  const hint = await send("hint");
  showAdvice(hint?.reason, hint, moment);
}

function tapSpot(spot) {
  const { move, why } = offersBySpot()[spot] ?? {};
  if (move) send("move", { move });
  else if (why) showAdvice(why);
  else byId("talk").animate({ translate: ["0", "-5px", "5px", "0"] }, 200); // shake the prompt
}

function onKey(event) {
  const { turn, you: ownSeat } = live.state ?? {};
  const isPlainKey = !event.altKey && !event.ctrlKey && !event.metaKey && !document.querySelector("dialog[open]");
  if (!turn || !isPlainKey || event.repeat) return;
  const key = event.key.toLowerCase();
  const moves = [...turn.buttons, ...Object.values(turn.offers).map(({ move }) => move)];
  if (/^\d$/.test(key)) tapSpot(`${ownSeat}:${Number(key) || 10}`); // 0 is slot 10
  else if (/^Digit[1-5]$/.test(event.code)) tapSpot(`${ownSeat}:1${event.code.at(-1)}`); // Shift gives slots 11 to 15
  else if (key === "h" && live.setup.hints) askForHint();
  else if (MOVE_BY_KEY.has(key) && moves.includes(MOVE_BY_KEY.get(key))) send("move", { move: MOVE_BY_KEY.get(key) });
}

export function setUpPlay() {
  byId("felt").addEventListener("click", (event) => {
    const card = targetOf(event).closest("[data-spot]");
    if (card) tapSpot(card.getAttribute("data-spot"));
  });
  document.addEventListener("keydown", onKey);
}
