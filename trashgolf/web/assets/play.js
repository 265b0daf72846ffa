// The game under way: drawing it, and turning taps and keys into moves.
// A spot is a place for a card: "stock", "discard", "held" or "SEAT:SLOT".
import { byId, capitalised, targetOf } from "./dom.js";
import { drawCardTable } from "./card_table.js";
import { live, seatNames, send } from "./live.js";
import { drawDialogs } from "./dialogs.js";
import { drawPanel } from "./panel.js";

const MOVE_BY_KEY = new Map(Object.entries({ d: "draw", t: "take", x: "discard", p: "pass", k: "knock" }));
let advice = null; // a hint, or why a tap was wrong; it is cleared when the game moves on

const currentTapActions = () => live.state.turn?.tap_actions ?? {};

function badgeOf(seatPicture, seat) {
  const { seats, winners } = live.state;
  if (winners?.includes(seat)) return "wins";
  const { is_person, bot, is_away } = seats[seat];
  return seatPicture.badge ?? (is_person && bot ? "bot" : is_away ? "away" : null);
}

/** A label on the discard pile would suggest taking from it, so a hint to discard labels the card in hand. */
function hintLabelsBySpot() {
  if (advice?.move === "discard") return { held: ["discard"] };
  return advice?.spot ? { [advice.spot]: ["hint"] } : {};
}

export function drawPlay(shouldAnimate = false) {
  const { table, own_seat: ownSeat, state_version, phase, turn, winners } = live.state;
  if (String(advice?.state_version) !== String(state_version)) advice = null;
  const focused = document.activeElement;
  byId("title").textContent = capitalised(live.setup.game);
  byId("round").textContent = `Round ${table.round}${live.setup.round_count > 1 ? ` of ${live.setup.round_count}` : ""}`;
  byId("play-area").classList.toggle("my-turn", Boolean(turn));
  drawPanel(advice, askForHint);
  const seatPictures = table.seats.map((seatPicture, seat) => ({ ...seatPicture, badge: badgeOf(seatPicture, seat) }));
  drawCardTable({ ...table, seats: seatPictures }, {
    names: seatNames(),
    rankReminders: live.setup.rules.rank_reminders,
    activeSeat: phase === "play" ? table.seat_to_act : null,
    ownSeat,
    winner: winners?.[0],
    tapActionsBySpot: currentTapActions(),
    labelsBySpot: hintLabelsBySpot(),
    shouldAnimate,
  });
  drawDialogs();
  // Redrawing replaced the focused card, so give the focus back for keyboard users.
  if (!focused.isConnected) {
    const sameCard = byId("card-table").querySelector(`button[data-spot="${focused.getAttribute("data-spot")}"]`);
    /** @type {HTMLElement} */ (sameCard ?? byId("card-table")).focus({ preventScroll: true });
  }
}

function showAdvice(text, hint = {}, state_version = live.state.state_version) {
  advice = text ? { text, spot: hint.spot, move: hint.move, state_version } : null;
  drawPlay();
}

async function askForHint() {
  const { state_version } = live.state;
  showAdvice("Thinking…");
  const hint = await send("hint");
  showAdvice(hint?.reason, hint, state_version);
}

function tapSpot(spot) {
  const { move, refusal_reason } = currentTapActions()[spot] ?? {};
  if (move) send("move", { move });
  else if (refusal_reason) showAdvice(refusal_reason);
  else byId("text-panel").animate({ translate: ["0", "-5px", "5px", "0"] }, 200); // shake it
}

function onKey(event) {
  const { turn, own_seat: ownSeat } = live.state ?? {};
  const isPlainKey = !event.altKey && !event.ctrlKey && !event.metaKey && !document.querySelector("dialog[open]");
  if (!turn || !isPlainKey || event.repeat) return;
  const key = event.key.toLowerCase();
  const moves = [...turn.buttons, ...Object.values(turn.tap_actions).map(({ move }) => move)];
  if (/^\d$/.test(key)) tapSpot(`${ownSeat}:${Number(key) || 10}`); // 0 is slot 10
  else if (/^Digit[1-5]$/.test(event.code)) tapSpot(`${ownSeat}:1${event.code.at(-1)}`); // Shift gives slots 11 to 15
  else if (key === "h" && live.setup.allows_hints) askForHint();
  else if (MOVE_BY_KEY.has(key) && moves.includes(MOVE_BY_KEY.get(key))) send("move", { move: MOVE_BY_KEY.get(key) });
}

export function setUpPlay() {
  byId("card-table").addEventListener("click", (event) => {
    const card = targetOf(event).closest("[data-spot]");
    if (card) tapSpot(card.getAttribute("data-spot"));
  });
  document.addEventListener("keydown", onKey);
}
