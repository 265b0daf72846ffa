// Animates cards as they move between spots. A spot is "stock", "discard", "held" or "SEAT:SLOT".
const ANIMATION_TIMING = { duration: 380, easing: "cubic-bezier(.2, .7, .3, 1)" };
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** Animates the last move. Each of `movements` is a card's [from, to] spots; other changed cards flip in place. */
export function animateCards(tableElement, movements) {
  if (reducedMotion.matches) return;
  const cardAt = (spot) => tableElement.querySelector(`[data-spot="${spot}"]`);
  const movementRects = movements.map((spots) => spots.map((spot) => cardAt(spot).getBoundingClientRect()));
  movementRects.forEach(([fromRect, toRect], index) => {
    const [, toSpot] = movements[index];
    const card = cardAt(toSpot);
    // Animate a copy, since the card's container would clip the card itself.
    const copy = card.cloneNode(true);
    copy.removeAttribute("data-spot");
    copy.inert = true;
    copy.classList.add("flying");
    copy.style.setProperty("--card-width", `${toRect.width}px`);
    document.body.append(copy);
    const transformTo = (rect) => `translate(${rect.x}px, ${rect.y}px) scale(${rect.width / toRect.width})`;
    copy.animate({ transform: [transformTo(fromRect), transformTo(toRect)] }, ANIMATION_TIMING).onfinish = () => copy.remove();
    card.animate({ opacity: [0.15, 0.15] }, ANIMATION_TIMING);
  });
  for (const card of tableElement.querySelectorAll(".card.new")) {
    if (movements.some(([, toSpot]) => toSpot === card.dataset.spot)) continue;
    card.animate({ transform: ["scaleX(0)", "none"] }, ANIMATION_TIMING);
  }
}
