import { html } from "./dom.js";

const SUITS = { c: ["♣", "clubs"], d: ["♦", "diamonds"], h: ["♥", "hearts"], s: ["♠", "spades"] };
const RANK_NAMES = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };
const AS_TEXT = "\ufe0e"; // or phones draw a suit as an emoji
const STATES = { under: "face down", matched: "cancelled", new: "just changed", missing: "missing, as it was still face down" };

function faceOf(code) {
  if (code === "Jk") return { rank: code, index: "Jk", pip: "★", ink: "joker", spoken: "joker" };
  if (code === "??") return { rank: code, index: "?", pip: "?", ink: "black", spoken: "unknown card" };
  const [rank, suit] = code;
  const index = rank === "T" ? "10" : rank;
  if (suit === "?") return { rank, index, ink: "black", spoken: RANK_NAMES[rank] ?? rank };
  return {
    rank,
    index,
    pip: SUITS[suit][0] + AS_TEXT,
    ink: "dh".includes(suit) ? "red" : "black",
    spoken: `${RANK_NAMES[rank] ?? rank} of ${SUITS[suit][1]}`,
  };
}

/**
 * Without a `code` it is a card's back, or with the flag `none` an empty place.
 * `tags` are words pinned to it, and `offer` is what a press would do. `count` is a pile's, in words.
 * @param {{ code: string | null, flags?: string, number?: number, place?: string, count?: string, spot?: string,
 *   notes?: Record<string, string>, tags?: string[], offer?: Offer }} card
 */
export function drawCard({ code, flags = "up", number, place, count, spot, notes = {}, tags = [], offer }) {
  const face = code ? faceOf(code) : null;
  const classes = flags.split(" ");
  if (face) classes.push(face.ink, classes.includes("up") ? "" : "under");
  else if (flags !== "none") classes.push("back");
  const spoken = [
    face?.spoken ?? (flags === "none" ? "empty" : (count ?? "face down")),
    ...classes.map((name) => STATES[name]).filter(Boolean),
    ...tags,
    ...(offer?.words ? [offer.words] : []),
  ];
  const part = (name, text) => (text ? html("span", { class: name }, text) : null);
  return html(
    offer ? "button" : "div",
    {
      class: ["card", ...classes, ...tags, offer?.is_lit ? "lit" : ""].join(" "),
      role: offer ? null : "img",
      "aria-label": (place ? `${place}: ` : "") + spoken.join(", "),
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
