// Draws the card table, for both the viewer and the live table.
// A spot is a place for a card: "stock", "discard", "held" or "SEAT:SLOT".
import { bringIntoView, byId, html, redrawIfChanged } from "./dom.js";
import { drawCard } from "./cards.js";
import { fitCards } from "./card_sizes.js";
import { animateCards } from "./animation.js";

const tableElement = byId("card-table");
let lastSizingKey = ""; // one's own seat and each seat's slot count, when the cards were last sized
let seatsToKeepInView = [];

function scrollSeatsIntoView() {
  for (const seat of seatsToKeepInView) {
    const box = byId("other-seats").querySelector(`[data-seat="${seat}"]`);
    if (box) bringIntoView(byId("other-seats"), box);
  }
}

/** Shows how many seats are scrolled out of view, since phones hide scroll bars. */
function showOffscreenSeatCount() {
  const { top, bottom } = byId("other-seats").getBoundingClientRect();
  const offscreenCount = [...byId("other-seats").children].map((box) => box.getBoundingClientRect())
    .filter((rect) => rect.top + rect.height / 2 < top || rect.top + rect.height / 2 > bottom).length;
  byId("offscreen-count").textContent = offscreenCount ? `↕ ${offscreenCount} more` : "";
}

function refit() {
  if (!lastSizingKey || !tableElement.offsetHeight) return;
  fitCards(tableElement);
  scrollSeatsIntoView();
  showOffscreenSeatCount();
}

/** @param {TablePicture} table */
function drawPiles(table, drawCardAtSpot) {
  const drawPile = (spot, placeLabel, card, hasCard, countText = "") =>
    html("div", { class: "pile" },
      drawCardAtSpot({ spot, placeLabel, card, countLabel: countText ? `${countText.trim()} cards` : undefined, stateClasses: hasCard ? "up" : "empty" }),
      html("span", { "aria-hidden": "true" }, placeLabel, countText));
  return [
    drawPile("stock", "Stock", null, table.stock_size, ` ${table.stock_size}`),
    drawPile("held", "In hand", table.held_card, Number.isInteger(table.holder_seat)),
    drawPile("discard", "Discard", table.top_discard, table.top_discard),
  ];
}

/** @param {SeatPicture} picture */
function drawSeat(seat, name, picture, drawCardAtSpot) {
  const drawSlot = ([slotNumber, card, stateClasses]) =>
    drawCardAtSpot({ spot: `${seat}:${slotNumber}`, placeLabel: `slot ${slotNumber}`, slotNumber, card, stateClasses });
  return [
    html("h2", {}, html("bdi", {}, name), picture.badge && html("small", {}, picture.badge)),
    ...picture.rows.map((row) => html("div", { class: "cards" }, row.map(drawSlot))),
    html("p", {}, picture.status.split(/(?= total)/).map((part) => html("span", {}, part))),
  ];
}

function layOutSeats(names, ownSeat) {
  const drawEmptyBox = (seat) => html("div", { class: "seat", role: "group", "data-seat": seat });
  // One's own seat is nearest, and the others follow from it in playing order.
  const order = names.map((_, offset) => ((ownSeat ?? 0) + offset) % names.length);
  redrawIfChanged(byId("own-seat"), ownSeat, () => (ownSeat === null ? null : drawEmptyBox(ownSeat)));
  redrawIfChanged(byId("other-seats"), [order, ownSeat], () => order.filter((seat) => seat !== ownSeat).map(drawEmptyBox));
}

/**
 * Draws a picture of the table. `activeSeat` is highlighted, `ownSeat` is put nearest, and `winner` is kept in view.
 * `rankReminders` are small texts by rank, such as "wild". A label, such as "hint", is stuck on the card at its spot.
 * @param {TablePicture} table
 * @param {{ names: string[], rankReminders: Record<string, string>, activeSeat: number | null, ownSeat?: number | null, winner?: number,
 *   labelsBySpot?: Record<string, string[]>, tapActionsBySpot?: Record<string, TapAction>, shouldAnimate: boolean }} options
 */
export function drawCardTable(table, { names, rankReminders, activeSeat, ownSeat = null, winner, labelsBySpot = {}, tapActionsBySpot = {}, shouldAnimate }) {
  const drawCardAtSpot = (cardOptions) =>
    drawCard({ ...cardOptions, rankReminders, labels: labelsBySpot[cardOptions.spot], tapAction: tapActionsBySpot[cardOptions.spot] });
  const { stock_size, top_discard, held_card, holder_seat } = table;
  layOutSeats(names, ownSeat);
  redrawIfChanged(byId("piles"), [stock_size, top_discard, held_card, holder_seat, labelsBySpot, tapActionsBySpot], () => drawPiles(table, drawCardAtSpot));
  table.seats.forEach((picture, seat) => {
    const box = tableElement.querySelector(`[data-seat="${seat}"]`);
    const dependencies = [names[seat], picture, labelsBySpot, seat === ownSeat && tapActionsBySpot];
    redrawIfChanged(box, dependencies, () => drawSeat(seat, names[seat], picture, drawCardAtSpot));
    box.classList.toggle("active", seat === activeSeat);
    box.setAttribute("aria-label", names[seat]);
  });
  seatsToKeepInView = [table.last_mover, activeSeat, winner];
  const sizingKey = JSON.stringify([ownSeat, table.seats.map(({ rows }) => rows.flat().length)]);
  if (sizingKey === lastSizingKey) scrollSeatsIntoView();
  else {
    lastSizingKey = sizingKey;
    refit();
  }
  if (shouldAnimate) animateCards(tableElement, table.card_movements);
}

tableElement.append(...["other-seats", "piles", "own-seat"].map((id) => html("div", { id })), html("p", { id: "offscreen-count" }));
byId("other-seats").addEventListener("scroll", showOffscreenSeatCount);
new ResizeObserver(refit).observe(tableElement);
