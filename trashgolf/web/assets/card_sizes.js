// Chooses the arrangement of the seats and the size of the cards, so that the table fits the screen.
// The other seats, the piles and one's own seat are arranged in a "column" or a "row", or with the "piles-beside" the seats.
const [MIN_CARD_WIDTH, MIN_TAPPABLE_WIDTH, MAX_CARD_WIDTH] = [28, 46, 92]; // in pixels
const EDGE_MARGIN = 8;
const CURRENT_ARRANGEMENT_BONUS = 1.2; // another arrangement must be this much better, so that the cards seldom jump about

function largestThatFits(low, high, fits) {
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Picks the arrangement and the largest card size that show every seat. If none does, the seats scroll. */
export function fitCards(tableElement) {
  const [otherSeatsBox, ownSeatBox] = ["#other-seats", "#own-seat"].map((selector) => tableElement.querySelector(selector));

  function isWithinTable(part) {
    const [outer, inner] = [tableElement, part].map((box) => box.getBoundingClientRect());
    const margins = [inner.top - outer.top, outer.bottom - inner.bottom, inner.left - outer.left, outer.right - inner.right];
    return Math.min(...margins) >= EDGE_MARGIN;
  }

  /** Sets the widths of the other seats' cards and of one's own, and returns whether everything fits on the table. */
  function tryCardWidths(otherWidth, ownWidth = Math.max(otherWidth * 1.2, MIN_TAPPABLE_WIDTH)) {
    tableElement.style.setProperty("--other-card-width", `${otherWidth}px`);
    tableElement.style.setProperty("--own-card-width", `${Math.round(ownWidth)}px`);
    return [otherSeatsBox, ownSeatBox, ...tableElement.querySelectorAll(".pile")].every(isWithinTable) && otherSeatsBox.scrollWidth <= otherSeatsBox.clientWidth;
  }

  /** Applies the arrangement and returns its score: the card width if every seat is visible, and far less if not. */
  function applyArrangement(arrangement) {
    tableElement.dataset.arrangement = arrangement;
    const allSeatsFit = (width) => tryCardWidths(width) && otherSeatsBox.scrollHeight <= otherSeatsBox.clientHeight;
    const largestWidth = largestThatFits(MIN_CARD_WIDTH, MAX_CARD_WIDTH, allSeatsFit);
    if (allSeatsFit(largestWidth)) return largestWidth;
    const tallestSeatHeight = () => Math.max(...[...otherSeatsBox.children].map((seat) => seat.offsetHeight));
    const oneSeatFits = (ownWidth) => tryCardWidths(MIN_CARD_WIDTH, ownWidth) && tallestSeatHeight() <= otherSeatsBox.clientHeight;
    const ownWidth = largestThatFits(MIN_CARD_WIDTH, MIN_TAPPABLE_WIDTH, oneSeatFits);
    let score = 0; // the least, for overflowing the table, since that part cannot be scrolled to
    if (oneSeatFits(ownWidth)) score = ownWidth / 10;
    else if (tryCardWidths(MIN_CARD_WIDTH, ownWidth)) score = MIN_CARD_WIDTH / 20;
    const visibleFraction = otherSeatsBox.clientHeight / otherSeatsBox.scrollHeight;
    return score + visibleFraction;
  }

  const hasOwnSeat = Boolean(ownSeatBox.firstChild);
  const arrangements = hasOwnSeat ? ["column", "piles-beside", "row"] : ["column", "row"];
  const [currentArrangement, isPortrait] = [tableElement.dataset.arrangement, innerHeight > innerWidth];
  const scores = arrangements.map((arrangement) => {
    const isRowOnPortraitScreen = hasOwnSeat && isPortrait && arrangement === "row";
    const score = applyArrangement(arrangement) * (arrangement === currentArrangement ? CURRENT_ARRANGEMENT_BONUS : 1);
    return isRowOnPortraitScreen ? score / CURRENT_ARRANGEMENT_BONUS : score;
  });
  applyArrangement(arrangements[scores.indexOf(Math.max(...scores))]);
}
