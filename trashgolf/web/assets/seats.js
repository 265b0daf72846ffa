import { byId, capitalised, html, option, redraw } from "./dom.js";
import { button, live, send } from "./live.js";

export const DEFAULT_BOT = "greedy";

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
function seatButtons({ name, label, is_person, is_away, is_open, bot }, isOwn) {
  const { phase, is_host } = live.state;
  const change = (words, what, body) =>
    button(words, () => send(what, { name, ...body }), { "aria-label": `${words}: ${label}` });
  if (!is_host && !isOwn) return null;
  if (phase === "lobby") return change(isOwn ? "Just watch" : "Remove", "remove");
  if (!is_person) return null;
  return [
    is_host && (is_away || is_open) && change(is_open ? "Keep seat" : "New phone", "open-seat", { is_open: !is_open }),
    bot ? change("Give back", "hand-over") : change("Let a bot play", "hand-over", { bot: DEFAULT_BOT }),
  ];
}

export function drawSeatList(node) {
  const { seats, you, phase, is_host } = live.state;
  redraw(node, [seats, you, phase, is_host], () => seats.map((seat, index) => {
    const notes = [index === you && "you", seat.is_away && "away", seat.bot && (seat.is_person ? "a bot plays" : "bot")];
    if (seat.is_open) notes.push("open the link on the new phone");
    return html("li", { class: "row" },
      html("span", {}, html("bdi", {}, seat.label), " ", html("small", { class: "faint" }, notes.filter(Boolean).join(", "))),
      seatButtons(seat, index === you));
  }));
}

export function drawBotMenu() {
  redraw(byId("bot"), live.setup.bots, () =>
    live.setup.bots.map((bot) => Object.assign(option(bot, capitalised(bot)), { selected: bot === DEFAULT_BOT })));
}
