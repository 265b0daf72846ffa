// The words and buttons beside the table.
import { byId, capitalised, html, redraw } from "./dom.js";
import { button, join, live, seatNames, send } from "./live.js";
import { drawWorking } from "./scores.js";
import { STAND_IN } from "./seats.js";

const KNOCK_WAITS_MILLISECONDS = 1200;
const together = new Intl.ListFormat("en-GB");
const stillReading = () => live.state.seats.filter((seat) => !seat.bot && !seat.is_ready);

export function headline() {
  const { phase, result, round_end, turn, table, seats, is_last_turn } = live.state;
  if (phase !== "play") return result ?? round_end;
  const whose = turn ? "Your" : `${seats[table.player].label}'s`;
  return `${whose} ${is_last_turn ? "last turn" : "turn"}`;
}

function prompt() {
  const { phase, turn, table, seats, you, is_host, standings } = live.state;
  if (phase !== "play") {
    const names = together.format(stillReading().map((seat) => seat.label));
    const keen = seats.filter((seat) => seat.is_ready).map((seat) => seat.label);
    const waits = seats[you]?.is_ready || (you === null && names && phase === "scored");
    const wish = phase === "over" && keen.length > 0 && `${together.format(keen)} would like a rematch.`;
    const wayOn = waits && is_host && you !== null && "Under Table, you can deal without waiting.";
    return [standings, waits ? `Waiting for ${names}.` : wish, wayOn].filter(Boolean).join(" ");
  }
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

/** Knock appears where Next round has just been, so it lets a late tap go by. */
function moveButton(move) {
  const made = button(capitalised(move), () => send("move", { move }), { disabled: move === "knock" && "" });
  setTimeout(() => (made.disabled = false), KNOCK_WAITS_MILLISECONDS);
  return made;
}

function playButtons(onHint) {
  const { turn, table, seats, you, is_host } = live.state;
  const mover = seats[table.player];
  const handOver = (words, name, bot) => button(words, () => send("hand-over", { name, bot }));
  return [
    ...(turn?.buttons ?? []).map(moveButton),
    turn?.is_choice && live.setup.hints && button("Hint", onHint),
    seats[you]?.bot && handOver("Take my seat back", seats[you].name),
    is_host && mover.is_away && !mover.bot && handOver("Let a bot play", mover.name, STAND_IN),
  ];
}

function endButtons() {
  const { phase, seats, you, is_host, moment } = live.state;
  const onward = phase === "over" ? "Rematch" : "Next round";
  const link = (words, what, attributes) =>
    html("a", { class: "button", href: `${location.pathname}/${moment[0]}/${what}`, ...attributes }, words);
  const isReading = you !== null && !seats[you].is_ready;
  return [
    isReading && button(onward, () => send("ready"), { class: "primary" }),
    // It keeps the place, so that a second tap lands on nothing.
    seats[you]?.is_ready && html("button", { disabled: "" }, "Waiting…"),
    you === null && is_host && button(stillReading().length ? "Deal without waiting" : onward, () => send("deal")),
    phase === "over" && link("Review", you === null ? "review" : `review#whose=${you}`, { click: ({ target }) => (target.textContent = "Analysing…") }),
    phase === "over" && link("Save replay", "replay", { download: "" }),
  ];
}

/** `remark` is a hint, or why a tap was wrong. */
export function drawPanel(remark, onHint) {
  const { phase, turn, working, totals, table, seats, you, is_host, moment } = live.state;
  const { rules } = live.setup;
  const say = (id, words) => redraw(byId(id), words, () => words);
  say("headline", headline());
  say("prompt", remark ?? prompt());
  byId("talk").classList.toggle("remark", Boolean(remark));
  byId("talk").dataset.phase = turn ? "turn" : phase;
  redraw(byId("working"), [working, totals], () => working && drawWorking(seatNames(), working, rules.counting));
  const facts = [phase, turn?.buttons, turn?.is_choice, table.player, seats, you, is_host, moment[0]];
  redraw(byId("controls"), facts, () => [...openSeats(), ...(phase === "play" ? playButtons(onHint) : endButtons())]);
}
