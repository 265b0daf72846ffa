// The lists of recent moves at a live table.
import { byId, html } from "./dom.js";

const [LINES_KEPT, LINES_SHOWN] = [200, 12];

/** The latest lines go beside the table, and more of them on the score sheet. */
export function addNews(lines, shouldClear) {
  for (const [id, maxLines] of Object.entries({ news: LINES_SHOWN, moves: LINES_KEPT })) {
    const list = byId(id);
    if (shouldClear) list.replaceChildren();
    for (const line of lines) list.prepend(html("li", {}, line));
    while (list.children.length > maxLines) list.lastChild.remove();
  }
}
