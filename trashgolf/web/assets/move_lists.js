// The lists of recent moves at a live table.
import { byId, html } from "./dom.js";

const MAX_LINES_IN_DIALOG = 200;
const MAX_LINES_BESIDE_TABLE = 12;

/** Adds the lines to the list beside the table, and to the longer one in the scores dialog. */
export function addToMoveLists(lines, shouldClearFirst) {
  for (const [id, maxLines] of Object.entries({ "recent-moves": MAX_LINES_BESIDE_TABLE, moves: MAX_LINES_IN_DIALOG })) {
    const list = byId(id);
    if (shouldClearFirst) list.replaceChildren();
    for (const line of lines) list.prepend(html("li", {}, line));
    while (list.children.length > maxLines) list.lastChild.remove();
  }
}
