const [SMALLEST, SMALLEST_FOR_A_FINGER, LARGEST] = [28, 46, 92]; // a card's width in pixels

function largest(low, high, fits) {
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Picks the plan, and the largest cards, that let all be seen. Failing that, the seats scroll. */
export function fitCards(felt) {
  const [seats, own] = ["#seats", "#own"].map((id) => felt.querySelector(id));
  const holds = (box) => box.scrollHeight <= box.clientHeight && box.scrollWidth <= box.clientWidth;

  function resize(far, near = Math.max(far * 1.2, SMALLEST_FOR_A_FINGER)) {
    felt.style.setProperty("--far", `${far}px`);
    felt.style.setProperty("--near", `${Math.round(near)}px`);
    return holds(felt) && seats.scrollWidth <= seats.clientWidth;
  }

  /** Gives the plan's merit: the size if all are seen, and else a fraction. */
  function fit(plan) {
    felt.dataset.plan = plan;
    const fitsAll = (size) => resize(size) && holds(seats);
    const size = largest(SMALLEST, LARGEST, fitsAll);
    if (fitsAll(size)) return size;
    const tallest = () => Math.max(...[...seats.children].map((seat) => seat.offsetHeight));
    const fitsOne = (near) => resize(SMALLEST, near) && tallest() <= seats.clientHeight;
    const near = largest(SMALLEST, SMALLEST_FOR_A_FINGER, fitsOne);
    return (fitsOne(near) ? near / 100 : -1) + seats.clientHeight / seats.scrollHeight / 10;
  }

  const plans = own.firstChild ? ["down", "beside", "across"] : ["down", "across"];
  const merits = plans.map(fit);
  fit(plans[merits.indexOf(Math.max(...merits))]);
}
