// Draws the card table (the element `felt`), for both the viewer and the live table.
// A spot is a place for a card: "stock", "discard", "held" or "SEAT:SLOT".
import { bringIntoView, byId, html, redrawIfChanged } from "./dom.js";
import { drawCard } from "./cards.js";
import { fitCards } from "./fit.js";
import { animateCards } from "./flights.js";

const tableElement = byId("felt");
let fittedShape = ""; // the numbers of slots for which the cards were last sized
let seatsToKeepInView = [];

function scrollSeatsIntoView() {
  for (const seat of seatsToKeepInView) {
    const box = byId("seats").querySelector(`[data-seat="${seat}"]`);
    if (box) bringIntoView(byId("seats"), box);
  }
}

/** Shows how many seats are scrolled out of view, since phones hide scroll bars. */
function showOffscreenSeatCount() {
  const { top, bottom } = byId("seats").getBoundingClientRect();
  const offscreenSeats = [...byId("seats").children].map((seat) => seat.getBoundingClientRect())
    .filter((seat) => seat.top + seat.height / 2 < top || seat.top + seat.height / 2 > bottom);
  byId("others").textContent = offscreenSeats.length ? `↕ ${offscreenSeats.length} more` : "";
}

function refit() {
  if (!fittedShape || !tableElement.offsetHeight) return;
  fitCards(tableElement);
  scrollSeatsIntoView();
  showOffscreenSeatCount();
}

/** @param {TablePicture} table */
function drawPiles(table, drawCardAtSpot) {
  const pile = (spot, placeLabel, code, hasCard, countText = "") =>
    html("div", { class: "pile" },
      drawCardAtSpot({ spot, placeLabel, code, countLabel: countText ? `${countText.trim()} cards` : undefined, flags: hasCard ? "up" : "none" }),
      html("span", { "aria-hidden": "true" }, placeLabel, countText));
  return [
    pile("stock", "Stock", null, table.stock, ` ${table.stock}`),
    pile("held", "In hand", table.held, Number.isInteger(table.holder)),
    pile("discard", "Discard", table.discard, table.discard),
  ];
}

/** @param {SeatPicture} picture */
function drawSeat(seat, name, picture, drawCardAtSpot) {
  const drawSlot = ([number, code, flags]) =>
    drawCardAtSpot({ spot: `${seat}:${number}`, placeLabel: `slot ${number}`, number, code, flags });
  return [
    html("h2", {}, html("bdi", {}, name), picture.badge && html("small", {}, picture.badge)),
    ...picture.rows.map((row) => html("div", { class: "cards" }, row.map(drawSlot))),
    html("p", {}, picture.status.split(/(?= total)/).map((part) => html("span", {}, part))),
  ];
}

function layOutSeats(names, ownSeat) {
  const box = (seat) => html("div", { class: "seat", role: "group", "data-seat": seat });
  // One's own seat is nearest, and the others follow from it in playing order.
  const order = names.map((_, step) => ((ownSeat ?? 0) + step) % names.length);
  redrawIfChanged(byId("own"), ownSeat, () => (ownSeat === null ? null : box(ownSeat)));
  redrawIfChanged(byId("seats"), [order, ownSeat], () => order.filter((seat) => seat !== ownSeat).map(box));
}

/**
 * Draws a picture of the table. `active` is the seat to highlight, `ownSeat` the one to put nearest, and
 * `winner` one to keep in view. `notes` are reminders by rank. `tags` (labels on a card) and `offers` (what a tap does)
 * are by spot. With `isNextMove`, the table's `flights`, which are the cards that moved, are animated.
 * @param {TablePicture} table
 * @param {{ names: string[], notes: Record<string, string>, active: number | null, ownSeat?: number | null, winner?: number,
 *   tags?: Record<string, string[]>, offers?: Record<string, Offer>, isNextMove: boolean }} options
 */
export function drawCardTable(table, { names, notes, active, ownSeat = null, winner, tags = {}, offers = {}, isNextMove }) {
  const drawCardAtSpot = (cardOptions) => drawCard({ ...cardOptions, notes, tags: tags[cardOptions.spot], offer: offers[cardOptions.spot] });
  const { stock, discard, held, holder } = table;
  layOutSeats(names, ownSeat);
  redrawIfChanged(byId("piles"), [stock, discard, held, holder, tags, offers], () => drawPiles(table, drawCardAtSpot));
  table.seats.forEach((picture, seat) => {
    const box = tableElement.querySelector(`[data-seat="${seat}"]`);
    const dependencies = [names[seat], picture, tags, seat === ownSeat && offers];
    redrawIfChanged(box, dependencies, () => drawSeat(seat, names[seat], picture, drawCardAtSpot));
    box.classList.toggle("active", seat === active);
    box.setAttribute("aria-label", names[seat]);
  });
  seatsToKeepInView = [table.mover, active, winner];
  const shape = JSON.stringify([ownSeat, table.seats.map(({ rows }) => rows.flat().length)]);
  if (shape === fittedShape) scrollSeatsIntoView();
  else {
    fittedShape = shape;
    refit();
  }
  if (isNextMove) animateCards(tableElement, table.flights);
}

tableElement.append(...["seats", "piles", "own"].map((id) => html("div", { id })), html("p", { id: "others" }));
byId("seats").addEventListener("scroll", showOffscreenSeatCount);
new ResizeObserver(refit).observe(tableElement);
