// Draws the card table (the element `felt`), for both the viewer and the live table.
import { bringIntoView, byId, html, redraw } from "./dom.js";
import { drawCard } from "./cards.js";
import { fitCards } from "./fit.js";
import { animateCards } from "./flights.js";

const felt = byId("felt");
let fittedShape = "";
let seatsInView = [];

function keepInView() {
  for (const seat of seatsInView) {
    const box = byId("seats").querySelector(`[data-seat="${seat}"]`);
    if (box) bringIntoView(byId("seats"), box);
  }
}

/** Shows how many seats are scrolled out of view, since phones hide scroll bars. */
function showHiddenCount() {
  const { top, bottom } = byId("seats").getBoundingClientRect();
  const hiddenSeats = [...byId("seats").children].map((seat) => seat.getBoundingClientRect())
    .filter((seat) => seat.top + seat.height / 2 < top || seat.top + seat.height / 2 > bottom);
  byId("others").textContent = hiddenSeats.length ? `↕ ${hiddenSeats.length} more` : "";
}

function refit() {
  if (!fittedShape || !felt.offsetHeight) return;
  fitCards(felt);
  keepInView();
  showHiddenCount();
}

/** @param {TablePicture} table */
function drawPiles(table, card) {
  const pile = (spot, place, code, hasCard, count = "") =>
    html("div", { class: "pile" },
      card({ spot, place, code, count: count ? `${count.trim()} cards` : undefined, flags: hasCard ? "up" : "none" }),
      html("span", { "aria-hidden": "true" }, place, count));
  return [
    pile("stock", "Stock", null, table.stock, ` ${table.stock}`),
    pile("held", "In hand", table.held, Number.isInteger(table.holder)),
    pile("discard", "Discard", table.discard, table.discard),
  ];
}

/** @param {SeatPicture} picture */
function drawSeat(seat, name, picture, card) {
  const slot = ([number, code, flags]) =>
    card({ spot: `${seat}:${number}`, place: `slot ${number}`, number, code, flags });
  return [
    html("h2", {}, html("bdi", {}, name), picture.badge && html("small", {}, picture.badge)),
    ...picture.rows.map((row) => html("div", { class: "cards" }, row.map(slot))),
    html("p", {}, picture.status.split(/(?= total)/).map((part) => html("span", {}, part))),
  ];
}

function layOutSeats(names, ownSeat) {
  const box = (seat) => html("div", { class: "seat", role: "group", "data-seat": seat });
  // One's own seat is nearest, and the others follow from it in playing order.
  const order = names.map((_, step) => ((ownSeat ?? 0) + step) % names.length);
  redraw(byId("own"), ownSeat, () => (ownSeat === null ? null : box(ownSeat)));
  redraw(byId("seats"), [order, ownSeat], () => order.filter((seat) => seat !== ownSeat).map(box));
}

/**
 * Draws a picture of the table. `active` is the seat to highlight, `ownSeat` the one to put nearest, and
 * `winner` one to keep in view. `tags` and `offers` are by spot. With `isNextMove`, the move is animated.
 * @param {TablePicture} table
 * @param {{ names: string[], notes: Record<string, string>, active: number | null, ownSeat?: number | null, winner?: number,
 *   tags?: Record<string, string[]>, offers?: Record<string, Offer>, isNextMove: boolean }} options
 */
export function drawFelt(table, { names, notes, active, ownSeat = null, winner, tags = {}, offers = {}, isNextMove }) {
  const card = (cardOptions) => drawCard({ ...cardOptions, notes, tags: tags[cardOptions.spot], offer: offers[cardOptions.spot] });
  const { stock, discard, held, holder } = table;
  layOutSeats(names, ownSeat);
  redraw(byId("piles"), [stock, discard, held, holder, tags, offers], () => drawPiles(table, card));
  table.seats.forEach((picture, seat) => {
    const box = felt.querySelector(`[data-seat="${seat}"]`);
    const dependencies = [names[seat], picture, tags, seat === ownSeat && offers];
    redraw(box, dependencies, () => drawSeat(seat, names[seat], picture, card));
    box.classList.toggle("active", seat === active);
    box.setAttribute("aria-label", names[seat]);
  });
  seatsInView = [table.mover, active, winner];
  const shape = JSON.stringify([ownSeat, table.seats.map(({ rows }) => rows.flat().length)]);
  if (shape === fittedShape) keepInView();
  else {
    fittedShape = shape;
    refit();
  }
  if (isNextMove) animateCards(felt, table.flights);
}

felt.append(...["seats", "piles", "own"].map((id) => html("div", { id })), html("p", { id: "others" }));
byId("seats").addEventListener("scroll", showHiddenCount);
new ResizeObserver(refit).observe(felt);
