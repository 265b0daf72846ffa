// Who sits where, who hosts, and who asks for a seat.
import { byId, capitalised, html, option, redraw } from "./dom.js";
import { button, live, send, sendAndReopen } from "./live.js";
import { settling } from "./taps.js";

export const DEFAULT_BOT = "greedy";
const listedNames = new WeakMap();

export function drawInvitation(node) {
  const { url, is_local } = live.setup.invitation;
  redraw(node, url, () => [
    !is_local && html("img", { src: `${location.pathname}/invitation.svg`, alt: "QR code of the link" }),
    html("p", {}, html("a", { href: url }, url)),
    is_local && html("p", {}, "Only this computer can open the link. For phones, start the server with ",
      html("code", {}, "trashgolf serve --lan"), "."),
  ]);
}

/** @param {SeatState} seat */
export const askButton = ({ name, label }, words = `Ask for ${label}'s seat`) =>
  button(words, () => sendAndReopen("ask-for-seat", name), { "aria-label": `Ask for ${label}'s seat` });

/** For a player whose host is away. */
export function hostButton() {
  const { seats, you, is_host_away } = live.state;
  return is_host_away && you !== null && button("Be the host", () => send("make-host", { name: seats[you].name }));
}

/** Whether this browser only watches, and has no seat that is on its way or that it can take back. */
export function mayAsk() {
  const { you, seats, requests } = live.state;
  return you === null && !requests.some((request) => request.is_yours) && !seats.some((seat) => seat.will_be_yours || seat.was_yours);
}

/** @param {SeatState} seat */
function seatButtons(seat, isOwn) {
  const { name, label, is_person, is_away, bot } = seat;
  const { phase, is_host } = live.state;
  const change = (words, what, body) =>
    button(words, () => send(what, { name, ...body }), { "aria-label": `${words}: ${label}` });
  const mayChange = is_host || isOwn;
  return [
    is_person && !isOwn && mayAsk() && phase !== "lobby" && askButton(seat, "Ask for it"),
    is_person && is_host && !seat.is_host && !is_away && change("Make host", "make-host"),
    isOwn && hostButton(),
    mayChange && phase === "lobby" && change(isOwn ? "Just watch" : "Remove", "remove"),
    mayChange && phase !== "lobby" && is_person &&
      (bot ? change("Give back", "hand-over") : change("Let a bot play", "hand-over", { bot: DEFAULT_BOT })),
  ].filter(Boolean);
}

export function drawSeatList(node) {
  const { seats, you, phase, is_host, is_host_away } = live.state;
  redraw(node, [seats, you, phase, is_host, is_host_away, mayAsk()], () => seats.map((seat, index) => {
    const notes = [index === you && "you", seat.is_host && "host", seat.is_away && "away",
      seat.bot && (seat.is_person ? "a bot plays" : "bot"), seat.is_passing && "passing to another browser"];
    return html("li", { class: "row" },
      html("span", {}, html("bdi", {}, seat.label), " ", html("small", { class: "faint" }, notes.filter(Boolean).join(", "))),
      seatButtons(seat, index === you));
  }));
  const names = seats.map((seat) => seat.name);
  const haveRowsMoved = listedNames.get(node)?.some((name, index) => name !== names[index]);
  if (haveRowsMoved) settling(node.querySelectorAll("button"));
  listedNames.set(node, names);
}

/** A sentence and its buttons for each thing about a change of seats that this browser should know. */
function seatMatters() {
  const { seats, requests, you, is_host } = live.state;
  const own = seats[you];
  const command = (words, what, body) => button(words, () => send(what, body));
  const labelOf = (name) => seats.find((seat) => seat.name === name).label;
  const [coming, lost] = [seats.find((seat) => seat.will_be_yours), seats.find((seat) => seat.was_yours)];
  const asked = requests.find((request) => request.is_yours);
  const toAnswer = requests.filter(({ name }) => is_host || name === own?.name).slice(-2);
  return [
    own?.is_passing && ["The host is giving your seat to another browser."],
    lost && ["Your seat has passed to another browser, which sees its cards.", command("Take my seat back", "take-back", { name: lost.name })],
    coming && [`${coming.label}'s seat will be yours once it has no hidden card. A bot plays it until then.`],
    asked && [`You have asked for ${labelOf(asked.name)}'s seat. Tell them or the host your code: ${asked.code}.`],
    ...toAnswer.map(({ name, code }) => [
      `A browser that shows the code ${code} asks for ${name === own?.name ? "your" : `${labelOf(name)}'s`} seat.`,
      command("Approve", "approve", { name, code }), command("Decline", "decline", { name, code })]),
  ].filter(Boolean);
}

export function drawSeatMatters(node) {
  const matters = seatMatters();
  redraw(node, matters.map(([words]) => words), () => {
    const rows = matters.map(([words, ...buttons]) => html("div", { class: "row" }, html("p", {}, words), buttons));
    settling(matters.flatMap(([, ...buttons]) => buttons));
    return rows;
  });
}

export function drawBotMenu() {
  redraw(byId("bot"), live.setup.bots, () =>
    live.setup.bots.map((bot) => Object.assign(option(bot, capitalised(bot)), { selected: bot === DEFAULT_BOT })));
}
