// The game under way: drawing it, and turning taps and keys into moves.
import { byId, capitalised, targetOf } from "./dom.js";
import { drawFelt } from "./felt.js";
import { live, seatNames, send } from "./live.js";
import { drawDialogs } from "./dialogs.js";
import { drawPanel } from "./panel.js";

const KEYS = new Map(Object.entries({ d: "draw", t: "take", x: "discard", p: "pass", k: "knock" }));
let advice = null; // a hint, or why a tap was wrong; it is cleared when the game moves on

const offers = () => live.state.turn?.offers ?? {};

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
  const { table, you, moment, phase, turn, winners } = live.state;
  if (String(advice?.moment) !== String(moment)) advice = null;
  const focused = document.activeElement;
  byId("title").textContent = capitalised(live.setup.game);
  byId("round").textContent = `Round ${table.round}${live.setup.rounds > 1 ? ` of ${live.setup.rounds}` : ""}`;
  byId("stage").classList.toggle("my-turn", Boolean(turn));
  drawPanel(advice, askForHint);
  const seats = table.seats.map((picture, seat) => ({ ...picture, badge: badgeOf(picture, seat) }));
  drawFelt({ ...table, seats }, {
    names: seatNames(),
    notes: live.setup.rules.notes,
    active: phase === "play" ? table.player : null,
    ownSeat: you,
    winner: winners?.[0],
    offers: offers(),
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

function press(spot) {
  const { move, why } = offers()[spot] ?? {};
  if (move) send("move", { move });
  else if (why) showAdvice(why);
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
