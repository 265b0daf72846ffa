const [SMALLEST, SMALLEST_FOR_A_FINGER, LARGEST] = [28, 46, 92]; // a card's width in pixels
const EDGE_MARGIN = 8;
const KEEP_PLAN_BONUS = 1.2; // how much better another plan must be, since cards that jump about confuse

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
  const [seats, own] = ["#seats", "#own"].map((id) => felt.querySelector(id));

  function isOnFelt(part) {
    const [outer, inner] = [felt, part].map((box) => box.getBoundingClientRect());
    const margins = [inner.top - outer.top, outer.bottom - inner.bottom, inner.left - outer.left, outer.right - inner.right];
    return Math.min(...margins) >= EDGE_MARGIN;
  }

  function resize(far, near = Math.max(far * 1.2, SMALLEST_FOR_A_FINGER)) {
    felt.style.setProperty("--far", `${far}px`);
    felt.style.setProperty("--near", `${Math.round(near)}px`);
    return [seats, own, ...felt.querySelectorAll(".pile")].every(isOnFelt) && seats.scrollWidth <= seats.clientWidth;
  }

  /** Applies the plan and returns its score: the card size if every seat is visible, and far less if not. */
  function fit(plan) {
    felt.dataset.plan = plan;
    const fitsAll = (size) => resize(size) && seats.scrollHeight <= seats.clientHeight;
    const size = largestThatFits(SMALLEST, LARGEST, fitsAll);
    if (fitsAll(size)) return size;
    const tallest = () => Math.max(...[...seats.children].map((seat) => seat.offsetHeight));
    const fitsOne = (near) => resize(SMALLEST, near) && tallest() <= seats.clientHeight;
    const near = largestThatFits(SMALLEST, SMALLEST_FOR_A_FINGER, fitsOne);
    const score = fitsOne(near) ? near / 10 : resize(SMALLEST, near) ? SMALLEST / 20 : 0; // what is off the felt cannot be scrolled to
    return score + seats.clientHeight / seats.scrollHeight;
  }

  const plans = own.firstChild ? ["down", "beside", "across"] : ["down", "across"];
  const [currentPlan, isUpright] = [felt.dataset.plan, innerHeight > innerWidth];
  const isSidewaysPlan = (plan) => own.firstChild && isUpright && plan === "across";
  const planScores = plans.map((plan) => (fit(plan) * (plan === currentPlan ? KEEP_PLAN_BONUS : 1)) / (isSidewaysPlan(plan) ? KEEP_PLAN_BONUS : 1));
  fit(plans[planScores.indexOf(Math.max(...planScores))]);
}
