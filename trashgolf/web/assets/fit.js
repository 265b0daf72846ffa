// Chooses the arrangement of the seats and the size of the cards, so that the table fits the screen.
// A plan is an arrangement of the other seats, the piles and one's own seat: "down" is a column, "across" is a row,
// and "beside" has the piles beside the seats.
const [MIN_CARD_WIDTH, MIN_TAPPABLE_WIDTH, MAX_CARD_WIDTH] = [28, 46, 92]; // in pixels
const EDGE_MARGIN = 8;
const CURRENT_PLAN_BONUS = 1.2; // another plan must be this much better, so that the cards seldom jump about

function largestThatFits(low, high, fits) {
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Picks the plan and the largest card size that show every seat. If none does, the seats scroll. */
export function fitCards(tableElement) {
  const [seats, ownSeat] = ["#seats", "#own"].map((id) => tableElement.querySelector(id));

  function isWithinTable(part) {
    const [outer, inner] = [tableElement, part].map((box) => box.getBoundingClientRect());
    const margins = [inner.top - outer.top, outer.bottom - inner.bottom, inner.left - outer.left, outer.right - inner.right];
    return Math.min(...margins) >= EDGE_MARGIN;
  }

  /** Sets the widths of the other seats' cards and of one's own, and returns whether everything fits on the table. */
  function tryCardWidths(otherWidth, ownWidth = Math.max(otherWidth * 1.2, MIN_TAPPABLE_WIDTH)) {
    tableElement.style.setProperty("--far", `${otherWidth}px`);
    tableElement.style.setProperty("--near", `${Math.round(ownWidth)}px`);
    return [seats, ownSeat, ...tableElement.querySelectorAll(".pile")].every(isWithinTable) && seats.scrollWidth <= seats.clientWidth;
  }

  /** Applies the plan and returns its score: the card size if every seat is visible, and far less if not. */
  function applyPlan(plan) {
    tableElement.dataset.plan = plan;
    const allSeatsFit = (size) => tryCardWidths(size) && seats.scrollHeight <= seats.clientHeight;
    const size = largestThatFits(MIN_CARD_WIDTH, MAX_CARD_WIDTH, allSeatsFit);
    if (allSeatsFit(size)) return size;
    const tallest = () => Math.max(...[...seats.children].map((seat) => seat.offsetHeight));
    const oneSeatFits = (ownWidth) => tryCardWidths(MIN_CARD_WIDTH, ownWidth) && tallest() <= seats.clientHeight;
    const ownWidth = largestThatFits(MIN_CARD_WIDTH, MIN_TAPPABLE_WIDTH, oneSeatFits);
    // A plan that overflows the table scores least, since that part cannot be scrolled to.
    const score = oneSeatFits(ownWidth) ? ownWidth / 10 : tryCardWidths(MIN_CARD_WIDTH, ownWidth) ? MIN_CARD_WIDTH / 20 : 0;
    return score + seats.clientHeight / seats.scrollHeight;
  }

  const plans = ownSeat.firstChild ? ["down", "beside", "across"] : ["down", "across"];
  const [currentPlan, isPortrait] = [tableElement.dataset.plan, innerHeight > innerWidth];
  const isRowOnPortraitScreen = (plan) => ownSeat.firstChild && isPortrait && plan === "across";
  const planScores = plans.map((plan) => (applyPlan(plan) * (plan === currentPlan ? CURRENT_PLAN_BONUS : 1)) / (isRowOnPortraitScreen(plan) ? CURRENT_PLAN_BONUS : 1));
  applyPlan(plans[planScores.indexOf(Math.max(...planScores))]);
}
