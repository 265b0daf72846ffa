// Chooses the arrangement of the seats and the size of the cards, so that the table fits the screen.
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

/** Picks the arrangement (`plan`) and the largest card size that show every seat. If none does, the seats scroll. */
export function fitCards(felt) {
  const [seats, ownSeat] = ["#seats", "#own"].map((id) => felt.querySelector(id));

  function isOnFelt(part) {
    const [outer, inner] = [felt, part].map((box) => box.getBoundingClientRect());
    const margins = [inner.top - outer.top, outer.bottom - inner.bottom, inner.left - outer.left, outer.right - inner.right];
    return Math.min(...margins) >= EDGE_MARGIN;
  }

  function resize(otherWidth, ownWidth = Math.max(otherWidth * 1.2, MIN_TAPPABLE_WIDTH)) {
    felt.style.setProperty("--far", `${otherWidth}px`);
    felt.style.setProperty("--near", `${Math.round(ownWidth)}px`);
    return [seats, ownSeat, ...felt.querySelectorAll(".pile")].every(isOnFelt) && seats.scrollWidth <= seats.clientWidth;
  }

  /** Applies the plan and returns its score: the card size if every seat is visible, and far less if not. */
  function fit(plan) {
    felt.dataset.plan = plan;
    const fitsAll = (size) => resize(size) && seats.scrollHeight <= seats.clientHeight;
    const size = largestThatFits(MIN_CARD_WIDTH, MAX_CARD_WIDTH, fitsAll);
    if (fitsAll(size)) return size;
    const tallest = () => Math.max(...[...seats.children].map((seat) => seat.offsetHeight));
    const fitsOne = (ownWidth) => resize(MIN_CARD_WIDTH, ownWidth) && tallest() <= seats.clientHeight;
    const ownWidth = largestThatFits(MIN_CARD_WIDTH, MIN_TAPPABLE_WIDTH, fitsOne);
    // A plan that overflows the felt scores least, since that part cannot be scrolled to.
    const score = fitsOne(ownWidth) ? ownWidth / 10 : resize(MIN_CARD_WIDTH, ownWidth) ? MIN_CARD_WIDTH / 20 : 0;
    return score + seats.clientHeight / seats.scrollHeight;
  }

  const plans = ownSeat.firstChild ? ["down", "beside", "across"] : ["down", "across"];
  const [currentPlan, isUpright] = [felt.dataset.plan, innerHeight > innerWidth];
  const isSidewaysPlan = (plan) => ownSeat.firstChild && isUpright && plan === "across";
  const planScores = plans.map((plan) => (fit(plan) * (plan === currentPlan ? CURRENT_PLAN_BONUS : 1)) / (isSidewaysPlan(plan) ? CURRENT_PLAN_BONUS : 1));
  fit(plans[planScores.indexOf(Math.max(...planScores))]);
}
