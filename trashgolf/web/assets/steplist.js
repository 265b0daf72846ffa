import { bringIntoView, html } from "./dom.js";

/** A list whose items lead to steps. It is one Tab stop, and Up and Down move within it. */
export function stepList(list, goToStep) {
  const stepOf = (item) => Number(item.dataset.step);
  let current = null;
  let lastOpened = null; // the arrow keys go on from this item when no item is current
  list.addEventListener("click", ({ target }) => {
    const item = target.closest("[data-step]");
    if (item) goToStep(stepOf(item));
  });
  list.addEventListener("keydown", (event) => {
    const from = lastOpened?.isConnected ? lastOpened : null;
    const next = {
      ArrowDown: from ? from.nextElementSibling : list.firstElementChild,
      ArrowUp: from ? from.previousElementSibling : list.lastElementChild,
      Enter: from ?? list.firstElementChild,
    }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    if (next) goToStep(stepOf(next));
  });
  return {
    item: (step, ...content) =>
      html("li", { id: `${list.id}-${step}`, role: "option", "data-step": step }, ...content),
    mark(step) {
      current?.removeAttribute("aria-selected");
      current = list.querySelector(`[data-step="${step}"]`);
      lastOpened = current ?? lastOpened;
      list.setAttribute("aria-activedescendant", current?.id ?? "");
      current?.setAttribute("aria-selected", "true");
      if (current) bringIntoView(list, current, 32);
    },
  };
}
