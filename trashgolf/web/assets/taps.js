// Guards against accidental taps.
const DOUBLE_TAP = { milliseconds: 400, pixels: 24 };
const DISABLE_MILLISECONDS = 500;
let lastTap = null;

/** Ignores the second tap of a double tap, which could hit another button after the redraw. */
export function dropDoubleTap(event) {
  if (!event.detail || !event.target.closest("button, #felt")) return; // a key press, or a tap on a field
  const { x, y, timeStamp } = event;
  const isDouble = lastTap && timeStamp - lastTap.timeStamp < DOUBLE_TAP.milliseconds &&
    Math.hypot(x - lastTap.x, y - lastTap.y) < DOUBLE_TAP.pixels;
  if (!isDouble) return (lastTap = { x, y, timeStamp });
  event.stopPropagation();
  event.preventDefault();
}

/** Disables these buttons for a moment, since a finger may already be on its way to what was there before. */
export function disableBriefly(buttons, milliseconds = DISABLE_MILLISECONDS) {
  for (const button of buttons) {
    button.disabled = true;
    setTimeout(() => (button.disabled = false), milliseconds);
  }
}
