// The list of seats, the invitation, and the buttons that change the seats or the host.
import { byId, capitalised, html, option, redrawIfChanged } from "./dom.js";
import { button, live, send, sendAndReconnect } from "./live.js";
import { disableBriefly } from "./taps.js";

export const DEFAULT_BOT = "greedy";
const lastDrawnNamesByList = new WeakMap();

export function drawInvitation(node) {
  const { url, is_local } = live.setup.invitation;
  redrawIfChanged(node, url, () => [
    !is_local && html("img", { src: `${location.pathname}/invitation.svg`, alt: "QR code of the link" }),
    html("p", {}, html("a", { href: url }, url)),
    is_local && html("p", {}, "Only this computer can open the link. For phones, start the server with ",
      html("code", {}, "trashgolf serve --lan"), "."),
  ]);
}

/** @param {SeatState} seat */
export const askForSeatButton = ({ name, label }, text = `Ask for ${label}'s seat`) =>
  button(text, () => sendAndReconnect("ask-for-seat", name), { "aria-label": `Ask for ${label}'s seat` });

/** Returns a button if the host is away and this browser has a seat, and otherwise false. */
export function becomeHostButton() {
  const { seats, own_seat: ownSeatIndex, is_host_away } = live.state;
  return is_host_away && ownSeatIndex !== null && button("Be the host", () => send("make-host", { name: seats[ownSeatIndex].name }));
}

/** Whether this browser is an onlooker with no request, no seat promised to it and no seat to take back. */
export function mayAskForSeat() {
  const { own_seat: ownSeatIndex, seats, seat_requests } = live.state;
  return ownSeatIndex === null && !seat_requests.some((request) => request.is_yours) && !seats.some((seat) => seat.will_be_yours || seat.was_yours);
}

/** @param {SeatState} seat */
function seatButtons(seat, isOwn) {
  const { name, label, is_person, is_away, bot } = seat;
  const { phase, is_host } = live.state;
  const seatCommandButton = (text, commandName, body) =>
    button(text, () => send(commandName, { name, ...body }), { "aria-label": `${text}: ${label}` });
  const mayChange = is_host || isOwn;
  return [
    is_person && !isOwn && mayAskForSeat() && phase !== "lobby" && askForSeatButton(seat, "Ask for it"),
    is_person && is_host && !seat.is_host && !is_away && seatCommandButton("Make host", "make-host"),
    isOwn && becomeHostButton(),
    mayChange && phase === "lobby" && seatCommandButton(isOwn ? "Just watch" : "Remove", "remove"),
    mayChange && phase !== "lobby" && is_person &&
      (bot ? seatCommandButton("Give back", "set-substitute-bot") : seatCommandButton("Let a bot play", "set-substitute-bot", { bot: DEFAULT_BOT })),
  ].filter(Boolean);
}

export function drawSeatList(node) {
  const { seats, own_seat: ownSeatIndex, phase, is_host, is_host_away } = live.state;
  redrawIfChanged(node, [seats, ownSeatIndex, phase, is_host, is_host_away, mayAskForSeat()], () => seats.map((seat, index) => {
    const notes = [index === ownSeatIndex && "you", seat.is_host && "host", seat.is_away && "away",
      seat.bot && (seat.is_person ? "a bot plays" : "bot"), seat.is_being_transferred && "passing to another browser"];
    return html("li", { class: "row" },
      html("span", {}, html("bdi", {}, seat.label), " ", html("small", { class: "faint" }, notes.filter(Boolean).join(", "))),
      seatButtons(seat, index === ownSeatIndex));
  }));
  const names = seats.map((seat) => seat.name);
  const haveRowsMoved = lastDrawnNamesByList.get(node)?.some((name, index) => name !== names[index]);
  if (haveRowsMoved) disableBriefly(node.querySelectorAll("button"));
  lastDrawnNamesByList.set(node, names);
}

/** Returns a sentence and its buttons for each change of seats that concerns this browser. */
function seatNotices() {
  const { seats, seat_requests, own_seat: ownSeatIndex, is_host } = live.state;
  const ownSeat = seats[ownSeatIndex];
  const commandButton = (text, commandName, body) => button(text, () => send(commandName, body));
  const labelOf = (name) => seats.find((seat) => seat.name === name).label;
  const [promisedSeat, lostSeat] = [seats.find((seat) => seat.will_be_yours), seats.find((seat) => seat.was_yours)];
  const ownRequest = seat_requests.find((request) => request.is_yours);
  const requestsToAnswer = seat_requests.filter(({ name }) => is_host || name === ownSeat?.name).slice(-2);
  return [
    ownSeat?.is_being_transferred && ["The host is giving your seat to another browser."],
    lostSeat && ["Your seat has passed to another browser, which sees its cards.", commandButton("Take my seat back", "take-back", { name: lostSeat.name })],
    promisedSeat && [`${promisedSeat.label}'s seat will be yours once it has no hidden card. A bot plays it until then.`],
    ownRequest && [`You have asked for ${labelOf(ownRequest.name)}'s seat. Tell them or the host your code: ${ownRequest.confirmation_code}.`],
    ...requestsToAnswer.map(({ name, confirmation_code }) => [
      `A browser that shows the code ${confirmation_code} asks for ${name === ownSeat?.name ? "your" : `${labelOf(name)}'s`} seat.`,
      commandButton("Approve", "approve", { name, confirmation_code }), commandButton("Decline", "decline", { name, confirmation_code })]),
  ].filter(Boolean);
}

export function drawSeatNotices(node) {
  const notices = seatNotices();
  redrawIfChanged(node, notices.map(([text]) => text), () => {
    const rows = notices.map(([text, ...buttons]) => html("div", { class: "row" }, html("p", {}, text), buttons));
    disableBriefly(notices.flatMap(([, ...buttons]) => buttons));
    return rows;
  });
}

export function drawBotMenu() {
  redrawIfChanged(byId("bot"), live.setup.bot_names, () =>
    live.setup.bot_names.map((bot) => Object.assign(option(bot, capitalised(bot)), { selected: bot === DEFAULT_BOT })));
}
