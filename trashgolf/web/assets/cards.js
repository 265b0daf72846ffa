// Draws one playing card, with a label for screen readers.
import { html } from "./dom.js";

const SUITS = { c: ["♣", "clubs"], d: ["♦", "diamonds"], h: ["♥", "hearts"], s: ["♠", "spades"] };
const RANK_NAMES = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };
const TEXT_STYLE_SELECTOR = "\ufe0e"; // without this, phones draw a suit as an emoji
const FLAG_DESCRIPTIONS = { under: "face down", matched: "cancelled", new: "just changed", missing: "missing, as it was still face down" };

function faceOf(code) {
  if (code === "Jk") return { rank: code, index: "Jk", pip: "★", colour: "joker", description: "joker" };
  if (code === "??") return { rank: code, index: "?", pip: "?", colour: "black", description: "unknown card" };
  const [rank, suit] = code;
  const index = rank === "T" ? "10" : rank;
  if (suit === "?") return { rank, index, colour: "black", description: RANK_NAMES[rank] ?? rank };
  return {
    rank,
    index,
    pip: SUITS[suit][0] + TEXT_STYLE_SELECTOR,
    colour: "dh".includes(suit) ? "red" : "black",
    description: `${RANK_NAMES[rank] ?? rank} of ${SUITS[suit][1]}`,
  };
}

/**
 * Draws a card. With no `code` it draws the back, or an empty place if the flag is `none`.
 * `tags` are labels on the card, `offer` is what a press would do, and `count` is a pile's size in words.
 * @param {{ code: string | null, flags?: string, number?: number, place?: string, count?: string, spot?: string,
 *   notes?: Record<string, string>, tags?: string[], offer?: Offer }} card
 */
export function drawCard({ code, flags = "up", number, place, count, spot, notes = {}, tags = [], offer }) {
  const face = code ? faceOf(code) : null;
  const classes = flags.split(" ");
  if (face) classes.push(face.colour, classes.includes("up") ? "" : "under");
  else if (flags !== "none") classes.push("back");
  const descriptions = [
    face?.description ?? (flags === "none" ? "empty" : (count ?? "face down")),
    ...classes.map((name) => FLAG_DESCRIPTIONS[name]).filter(Boolean),
    ...tags,
    ...(offer?.words ? [offer.words] : []),
  ];
  const part = (name, text) => (text ? html("span", { class: name }, text) : null);
  return html(
    offer ? "button" : "div",
    {
      class: ["card", ...classes, ...tags, offer?.is_lit ? "lit" : ""].join(" "),
      role: offer ? null : "img",
      "aria-label": (place ? `${place}: ` : "") + descriptions.join(", "),
      "data-spot": spot,
    },
    part("index", face?.index),
    part("pip", face?.pip),
    part("note", notes[face?.rank]),
    part("number", number),
    classes.includes("missing") && part("cross", "✕"),
    tags.map((tag) => part(`tag ${tag}`, tag)),
  );
}
