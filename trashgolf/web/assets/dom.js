// Helpers for finding and building elements. Text is only ever added as text nodes, never as HTML.
export const byId = (id) => document.getElementById(id);
export const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));
export const selectById = (id) => /** @type {HTMLSelectElement} */ (byId(id));
export const dialogById = (id) => /** @type {HTMLDialogElement} */ (byId(id));
export const targetOf = (event) => /** @type {HTMLElement} */ (event.target);

/** @returns {unknown} What the server put into this page. */
export const pageData = () => JSON.parse(byId("data").textContent);

const isPresent = (value) => value !== null && value !== undefined && value !== false;

/** Adds attributes and children, except those that are null, undefined or false. A function becomes an event listener. */
export function fillElement(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (isPresent(value)) node.setAttribute(name, value);
  }
  for (const child of children.flat().filter(isPresent)) node.append(child);
  return node;
}

export const html = (tag, attributes = {}, ...children) =>
  fillElement(document.createElement(tag), attributes, children);
export const option = (value, text = value) => html("option", { value }, text);
export const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

const lastDrawnKey = new WeakMap();

/** Draws only if `dependencies` changed, since a tap is lost if its button is replaced under the finger. */
export function redrawIfChanged(node, dependencies, draw) {
  const key = JSON.stringify(dependencies);
  if (lastDrawnKey.get(node) === key) return;
  lastDrawnKey.set(node, key);
  const children = [draw()];
  node.replaceChildren();
  fillElement(node, {}, children);
}

/** Scrolls only this box, since scrollIntoView would move the whole page away from the table. */
export function bringIntoView(box, item, margin = 4) {
  const [outer, inner] = [box.getBoundingClientRect(), item.getBoundingClientRect()];
  const overflowBelow = Math.max(0, inner.bottom + margin - outer.bottom);
  box.scrollTop += Math.min(overflowBelow, inner.top - margin - outer.top);
}
