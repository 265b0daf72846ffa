// Draws a game's rules as paragraphs of text.
import { html } from "./dom.js";

/** Each paragraph starts with its subject, which is set in bold. @param {RulesPicture} rules */
export function drawRules(rules) {
  const paragraph = (text) => {
    const subjectEnd = text.indexOf(".") + 1;
    return html("p", {}, html("strong", {}, text.slice(0, subjectEnd)), text.slice(subjectEnd));
  };
  return [html("p", { class: "how-to-play" }, rules.how_to_play), ...rules.paragraphs.map(paragraph)];
}
