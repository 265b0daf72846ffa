// Draws one playing card, with a label for screen readers.
import { html } from "./dom.js";

const SUITS = { c: ["♣", "clubs"], d: ["♦", "diamonds"], h: ["♥", "hearts"], s: ["♠", "spades"] };
const RANK_NAMES = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };
const TEXT_STYLE_SELECTOR = "\ufe0e"; // without this, phones draw a suit as an emoji
const DESCRIPTION_BY_CLASS = { "known-face-down": "face down", matched: "cancelled", new: "just changed", missing: "missing, as it was still face down" };

/** What is printed on the card with this rank and suit. `cornerText` shows its rank, and `pip` is its suit's symbol. */
function faceOf(card) {
  if (card === "Jk") return { rank: card, cornerText: "Jk", pip: "★", colour: "joker", description: "joker" };
  if (card === "??") return { rank: card, cornerText: "?", pip: "?", colour: "black", description: "unknown card" };
  const [rank, suit] = card;
  const cornerText = rank === "T" ? "10" : rank;
  if (suit === "?") return { rank, cornerText, colour: "black", description: RANK_NAMES[rank] ?? rank };
  return {
    rank,
    cornerText,
    pip: SUITS[suit][0] + TEXT_STYLE_SELECTOR,
    colour: "dh".includes(suit) ? "red" : "black",
    description: `${RANK_NAMES[rank] ?? rank} of ${SUITS[suit][1]}`,
  };
}

/**
 * Draws a card, given as a rank and a suit. With no `card` it draws the back, or an outline if the class is `empty`.
 * `stateClasses` are CSS classes, such as "up new". `spot` identifies the pile or slot, for clicks and animation.
 * `placeLabel` and `countLabel` give the place and a pile's size to screen readers.
 * `rankReminders` are small texts by rank, such as "wild", and `labels` are stuck on this card, such as "hint".
 * @param {{ card: string | null, stateClasses?: string, slotNumber?: number, placeLabel?: string, countLabel?: string, spot?: string,
 *   rankReminders?: Record<string, string>, labels?: string[], tapAction?: TapAction }} options
 */
export function drawCard({ card, stateClasses = "up", slotNumber, placeLabel, countLabel, spot, rankReminders = {}, labels = [], tapAction }) {
  const face = card ? faceOf(card) : null;
  const classes = stateClasses.split(" ");
  if (face) classes.push(face.colour, classes.includes("up") ? "" : "known-face-down");
  else if (stateClasses !== "empty") classes.push("back");
  const descriptions = [
    face?.description ?? (stateClasses === "empty" ? "empty" : (countLabel ?? "face down")),
    ...classes.map((name) => DESCRIPTION_BY_CLASS[name]).filter(Boolean),
    ...labels,
    ...(tapAction?.description ? [tapAction.description] : []),
  ];
  const spanIfText = (className, text) => (text ? html("span", { class: className }, text) : null);
  return html(
    tapAction ? "button" : "div",
    {
      class: ["card", ...classes, ...labels, tapAction?.is_highlighted ? "highlighted" : ""].join(" "),
      role: tapAction ? null : "img",
      "aria-label": (placeLabel ? `${placeLabel}: ` : "") + descriptions.join(", "),
      "data-spot": spot,
    },
    spanIfText("corner-text", face?.cornerText),
    spanIfText("pip", face?.pip),
    spanIfText("reminder", rankReminders[face?.rank]),
    spanIfText("number", slotNumber),
    classes.includes("missing") && spanIfText("cross", "✕"),
    labels.map((label) => spanIfText(`card-label ${label}`, label)),
  );
}
