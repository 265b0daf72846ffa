// Draws one playing card, with a label for screen readers.
import { html } from "./dom.js";

const SUITS = { c: ["♣", "clubs"], d: ["♦", "diamonds"], h: ["♥", "hearts"], s: ["♠", "spades"] };
const RANK_NAMES = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };
const TEXT_STYLE_SELECTOR = "\ufe0e"; // without this, phones draw a suit as an emoji
const FLAG_DESCRIPTIONS = { under: "face down", matched: "cancelled", new: "just changed", missing: "missing, as it was still face down" };

/** What is printed on the card with this rank and suit. `cornerText` shows its rank, and `pip` is its suit's symbol. */
function faceOf(code) {
  if (code === "Jk") return { rank: code, cornerText: "Jk", pip: "★", colour: "joker", description: "joker" };
  if (code === "??") return { rank: code, cornerText: "?", pip: "?", colour: "black", description: "unknown card" };
  const [rank, suit] = code;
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
 * Draws a card. With no `code` it draws the back, or an empty place if the flag is `none`.
 * `flags` are CSS classes, `number` is the slot's, and `spot` identifies the place for clicks and animation.
 * `placeLabel` and `countLabel` give the place and a pile's size to screen readers. `notes` are reminders by rank.
 * `tags` are labels on the card, and `offer` is what a press would do.
 * @param {{ code: string | null, flags?: string, number?: number, placeLabel?: string, countLabel?: string, spot?: string,
 *   notes?: Record<string, string>, tags?: string[], offer?: Offer }} card
 */
export function drawCard({ code, flags = "up", number, placeLabel, countLabel, spot, notes = {}, tags = [], offer }) {
  const face = code ? faceOf(code) : null;
  const classes = flags.split(" ");
  if (face) classes.push(face.colour, classes.includes("up") ? "" : "under");
  else if (flags !== "none") classes.push("back");
  const descriptions = [
    face?.description ?? (flags === "none" ? "empty" : (countLabel ?? "face down")),
    ...classes.map((name) => FLAG_DESCRIPTIONS[name]).filter(Boolean),
    ...tags,
    ...(offer?.words ? [offer.words] : []),
  ];
  const spanIfText = (className, text) => (text ? html("span", { class: className }, text) : null);
  return html(
    offer ? "button" : "div",
    {
      class: ["card", ...classes, ...tags, offer?.is_lit ? "lit" : ""].join(" "),
      role: offer ? null : "img",
      "aria-label": (placeLabel ? `${placeLabel}: ` : "") + descriptions.join(", "),
      "data-spot": spot,
    },
    spanIfText("index", face?.cornerText),
    spanIfText("pip", face?.pip),
    spanIfText("note", notes[face?.rank]),
    spanIfText("number", number),
    classes.includes("missing") && spanIfText("cross", "✕"),
    tags.map((tag) => spanIfText(`tag ${tag}`, tag)),
  );
}
