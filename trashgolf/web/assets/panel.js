// The words and buttons beside the table.
import { byId, capitalised, html, redraw } from "./dom.js";
import { button, join, live, seatNames, send } from "./live.js";
import { drawWorking } from "./scores.js";
import { DEFAULT_BOT } from "./seats.js";

const KNOCK_WAITS_MILLISECONDS = 1200;
const listFormat = new Intl.ListFormat("en-GB");
const unreadySeats = () => live.state.seats.filter((seat) => !seat.bot && !seat.is_ready);

export function headline() {
  const { phase, result, round_end, turn, table, seats, is_last_turn } = live.state;
  if (phase !== "play") return result ?? round_end;
  const whose = turn ? "Your" : `${seats[table.player].label}'s`;
  return `${whose} ${is_last_turn ? "last turn" : "turn"}`;
}

function prompt() {
  const { phase, turn, table, seats, you, is_host, standings } = live.state;
  if (phase !== "play") {
    const names = listFormat.format(unreadySeats().map((seat) => seat.label));
    const readyNames = seats.filter((seat) => seat.is_ready).map((seat) => seat.label);
    const isWaiting = seats[you]?.is_ready || (you === null && names && phase === "scored");
    const rematchNote = phase === "over" && readyNames.length > 0 && `${listFormat.format(readyNames)} would like a rematch.`;
    const hostTip = isWaiting && is_host && you !== null && "Under Table, you can deal without waiting.";
    return [standings, isWaiting ? `Waiting for ${names}.` : rematchNote, hostTip].filter(Boolean).join(" ");
  }
  if (live.state.trouble) return `${capitalised(live.state.trouble)}.`;
  if (turn) return turn.prompt;
  if (seats[you]?.bot) return "A bot is playing for you.";
  const mover = seats[table.player];
  if (mover.is_away && !mover.bot) return `${mover.label} is away.`;
  return you === null ? "You are watching." : "";
}

function openSeats() {
  const { seats, you } = live.state;
  const offered = you === null ? seats.filter((seat) => seat.is_open) : [];
  return offered.map(({ name, label }) => button(`Sit as ${label}`, () => join(name), { class: "primary" }));
}

/** Knock appears where Next round just was, so it is disabled briefly to ignore a late tap. */
function moveButton(move) {
  const element = button(capitalised(move), () => send("move", { move }), { disabled: move === "knock" && "" });
  setTimeout(() => (element.disabled = false), KNOCK_WAITS_MILLISECONDS);
  return element;
}

function playButtons(onHint) {
  const { turn, table, seats, you, is_host } = live.state;
  const mover = seats[table.player];
  const handOver = (words, name, bot) => button(words, () => send("hand-over", { name, bot }));
  return [
    ...(turn?.buttons ?? []).map(moveButton),
    turn?.is_choice && live.setup.hints && button("Hint", onHint),
    seats[you]?.bot && handOver("Take my seat back", seats[you].name),
    is_host && mover.is_away && !mover.bot && handOver("Let a bot play", mover.name, DEFAULT_BOT),
  ];
}

function endButtons() {
  const { phase, seats, you, is_host, moment } = live.state;
  const nextLabel = phase === "over" ? "Rematch" : "Next round";
  const link = (words, what, attributes) =>
    html("a", { class: "button", href: `${location.pathname}/${moment[0]}/${what}`, ...attributes }, words);
  const isReading = you !== null && !seats[you].is_ready;
  return [
    isReading && button(nextLabel, () => send("ready"), { class: "primary" }),
    // A disabled button takes the same position, so that a second tap does nothing.
    seats[you]?.is_ready && html("button", { disabled: "" }, "Waiting…"),
    you === null && is_host && button(unreadySeats().length ? "Deal without waiting" : nextLabel, () => send("deal")),
    phase === "over" && link("Review", you === null ? "review" : `review#whose=${you}`, { click: ({ target }) => (target.textContent = "Analysing…") }),
    phase === "over" && link("Save replay", "replay", { download: "" }),
  ];
}

/** `remark` is a hint, or why a tap was wrong. */
export function drawPanel(remark, onHint) {
  const { phase, turn, working, totals, table, seats, you, is_host, moment } = live.state;
  const { rules } = live.setup;
  const setText = (id, words) => redraw(byId(id), words, () => words);
  setText("headline", headline());
  setText("prompt", remark ?? prompt());
  byId("talk").classList.toggle("remark", Boolean(remark));
  byId("talk").dataset.phase = turn ? "turn" : phase;
  redraw(byId("working"), [working, totals], () => working && drawWorking(seatNames(), working, rules.counting));
  const dependencies = [phase, turn?.buttons, turn?.is_choice, table.player, seats, you, is_host, moment[0]];
  redraw(byId("controls"), dependencies, () => [...openSeats(), ...(phase === "play" ? playButtons(onHint) : endButtons())]);
}
