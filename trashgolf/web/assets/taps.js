// Guards against accidental taps.
const DOUBLE_TAP = { milliseconds: 400, pixels: 24 };
const DISABLE_MILLISECONDS = 500;
let lastTap = null;

/** Ignores the second tap of a double tap, which could hit another button after the redraw. */
export function dropDoubleTap(event) {
  if (!event.detail || !event.target.closest("button, #card-table")) return; // a key press, or a tap on neither a button nor the card table
  const { x, y, timeStamp } = event;
  const isDouble = lastTap && timeStamp - lastTap.timeStamp < DOUBLE_TAP.milliseconds &&
    Math.hypot(x - lastTap.x, y - lastTap.y) < DOUBLE_TAP.pixels;
  if (isDouble) {
    event.stopPropagation();
    event.preventDefault();
  } else lastTap = { x, y, timeStamp };
}

/** Disables these buttons for a moment, since a finger may already be on its way to what was there before. */
export function disableBriefly(buttons, milliseconds = DISABLE_MILLISECONDS) {
  for (const button of buttons) {
    button.disabled = true;
    setTimeout(() => (button.disabled = false), milliseconds);
  }
}
