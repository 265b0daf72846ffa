const FLIGHT = { duration: 380, easing: "cubic-bezier(.2, .7, .3, 1)" };
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** Animates the last move. Each of `flights` is a card's [from, to] spots; other changed cards flip in place. */
export function animateCards(felt, flights) {
  if (reducedMotion.matches) return;
  const at = (spot) => felt.querySelector(`[data-spot="${spot}"]`);
  const routes = flights.map((spots) => spots.map((spot) => at(spot).getBoundingClientRect()));
  routes.forEach(([from, to], index) => {
    const card = at(flights[index][1]);
    // A copy flies, since the box that holds the card would cut it off on the way.
    const copy = card.cloneNode(true);
    copy.removeAttribute("data-spot");
    copy.inert = true;
    copy.classList.add("flying");
    copy.style.setProperty("--card", `${to.width}px`);
    document.body.append(copy);
    const over = (box) => `translate(${box.x}px, ${box.y}px) scale(${box.width / to.width})`;
    copy.animate({ transform: [over(from), over(to)] }, FLIGHT).onfinish = () => copy.remove();
    card.animate({ opacity: [0.15, 0.15] }, FLIGHT);
  });
  for (const card of felt.querySelectorAll(".card.new")) {
    if (flights.some(([, to]) => to === card.dataset.spot)) continue;
    card.animate({ transform: ["scaleX(0)", "none"] }, FLIGHT);
  }
}
