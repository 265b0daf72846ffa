// The text and buttons beside the table. `state.turn` is set only when it is this browser's turn to move.
import { byId, capitalised, html, redrawIfChanged } from "./dom.js";
import { button, live, seatNames, send } from "./live.js";
import { drawWorking } from "./scores.js";
import { gameLinks } from "./history.js";
import { DEFAULT_BOT, askForSeatButton, drawSeatNotices, becomeHostButton, mayAskForSeat } from "./seats.js";
import { disableBriefly } from "./taps.js";

const KNOCK_DELAY_MILLISECONDS = 1200;
const listFormat = new Intl.ListFormat("en-GB");
const unreadySeats = () => live.state.seats.filter((seat) => !seat.bot && !seat.is_ready);

export function headlineText() {
  const { phase, result, round_end_text, turn, table, seats, is_last_turn } = live.state;
  if (phase !== "play") return result ?? round_end_text;
  const possessive = turn ? "Your" : `${seats[table.seat_to_act].label}'s`;
  return `${possessive} ${is_last_turn ? "last turn" : "turn"}`;
}

function promptText() {
  const { phase, turn, table, seats, own_seat: ownSeat, is_host, standings } = live.state;
  if (phase !== "play") {
    const unreadyNamesText = listFormat.format(unreadySeats().map((seat) => seat.label));
    const readyNames = seats.filter((seat) => seat.is_ready).map((seat) => seat.label);
    const isWaiting = seats[ownSeat]?.is_ready || (ownSeat === null && unreadyNamesText && phase === "scored");
    const rematchNote = phase === "over" && readyNames.length > 0 && `${listFormat.format(readyNames)} would like a rematch.`;
    const hostTip = isWaiting && is_host && ownSeat !== null && "Under Table, you can deal without waiting.";
    const joinTip = phase === "over" && ownSeat === null && !is_host && "To play in the next game, ask the host to press Change players.";
    return [standings, isWaiting ? `Waiting for ${unreadyNamesText}.` : rematchNote, hostTip, joinTip].filter(Boolean).join(" ");
  }
  const errorMessage = live.state.error_message;
  if (errorMessage) return `${capitalised(errorMessage)}.`;
  if (turn) return turn.prompt;
  const mover = seats[table.seat_to_act];
  if (mover.is_away && !mover.bot) return `${mover.label}${mover.is_host ? ", the host," : ""} is away.`;
  return ownSeat === null ? "You are watching." : "";
}

/** Knock appears where Next round just was, so it is disabled for a moment. */
function moveButton(move) {
  const element = button(capitalised(move), () => send("move", { move }), { "data-move": move });
  if (move === "knock") disableBriefly([element], KNOCK_DELAY_MILLISECONDS);
  return element;
}

function buttonsDuringPlay(onHint) {
  const { turn, table, seats, is_host } = live.state;
  const mover = seats[table.seat_to_act];
  const isMoverAway = mover.is_away && !mover.bot;
  return [
    ...(turn?.buttons ?? []).map(moveButton),
    turn?.has_choice && live.setup.allows_hints && button("Hint", onHint),
    isMoverAway && becomeHostButton(),
    is_host && isMoverAway && button("Let a bot play", () => send("set-substitute-bot", { name: mover.name, bot: DEFAULT_BOT })),
    isMoverAway && mayAskForSeat() && askForSeatButton(mover),
  ];
}

function buttonsAfterRound() {
  const { phase, seats, own_seat: ownSeat, is_host, state_version: [gameNumber] } = live.state;
  const nextLabel = phase === "over" ? "Rematch" : "Next round";
  const mayPressReady = ownSeat !== null && !seats[ownSeat].is_ready;
  return [
    mayPressReady && button(nextLabel, () => send("ready"), { class: "primary" }),
    // A disabled button takes the same position, so that a second tap does nothing.
    seats[ownSeat]?.is_ready && html("button", { disabled: "" }, "Waiting…"),
    (phase === "over" || seats[ownSeat]?.is_ready) && becomeHostButton(),
    ownSeat === null && is_host && button(unreadySeats().length ? "Deal without waiting" : nextLabel, () => send("deal")),
    ...(phase === "over" ? gameLinks(gameNumber, ownSeat) : []),
    phase === "over" && is_host && button("Change players", () => send("lobby"), { "aria-label": "Change players or rules" }),
  ];
}

/** `advice` is a hint, or why a tap was wrong. */
export function drawPanel(advice, onHint) {
  const { phase, turn, working, totals, table, seats, own_seat: ownSeat, is_host, state_version: [gameNumber] } = live.state;
  const { rules } = live.setup;
  const setText = (id, text) => redrawIfChanged(byId(id), text, () => text);
  setText("headline", headlineText());
  setText("prompt", advice?.text ?? promptText());
  setText("reminder", seats[ownSeat]?.bot ? "A bot has your seat." : (live.state.reminder ?? ""));
  drawSeatNotices(byId("seat-notices"));
  const textPanel = byId("text-panel");
  textPanel.classList.toggle("has-advice", Boolean(advice));
  textPanel.dataset.phase = turn ? "turn" : phase;
  redrawIfChanged(byId("working"), [working, totals], () => working && drawWorking(seatNames(), working, rules.how_to_score));
  const dependencies = [phase, turn?.buttons, turn?.has_choice, table.seat_to_act, seats, ownSeat, is_host, live.state.is_host_away, gameNumber, mayAskForSeat()];
  redrawIfChanged(byId("controls"), dependencies, () => [
    ...(phase === "play" ? buttonsDuringPlay(onHint) : buttonsAfterRound()),
    seats[ownSeat]?.bot && button("Take my seat back", () => send("set-substitute-bot", { name: seats[ownSeat].name })),
  ]);
  for (const element of byId("controls").children) element.classList.toggle("hint", element.getAttribute("data-move") === advice?.move);
}
