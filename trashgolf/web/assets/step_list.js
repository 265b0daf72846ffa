// A list in the viewer, such as that of the moves, whose items each lead to a step of the replay.
import { bringIntoView, html } from "./dom.js";

/** A step is given by its index. The list is one Tab stop, and Up and Down move within it. */
export function stepList(list, goToStep) {
  const stepOf = (item) => Number(item.dataset.step);
  let currentItem = null;
  let lastOpened = null; // the arrow keys go on from this item when no item is current
  list.addEventListener("click", ({ target }) => {
    const item = target.closest("[data-step]");
    if (item) goToStep(stepOf(item));
  });
  list.addEventListener("keydown", (event) => {
    const fromItem = lastOpened?.isConnected ? lastOpened : null;
    const next = {
      ArrowDown: fromItem ? fromItem.nextElementSibling : list.firstElementChild,
      ArrowUp: fromItem ? fromItem.previousElementSibling : list.lastElementChild,
      Enter: fromItem ?? list.firstElementChild,
    }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    if (next) goToStep(stepOf(next));
  });
  return {
    item: (step, ...content) =>
      html("li", { id: `${list.id}-${step}`, role: "option", "data-step": step }, ...content),
    select(step) {
      currentItem?.removeAttribute("aria-selected");
      currentItem = list.querySelector(`[data-step="${step}"]`);
      lastOpened = currentItem ?? lastOpened;
      list.setAttribute("aria-activedescendant", currentItem?.id ?? "");
      currentItem?.setAttribute("aria-selected", "true");
      if (currentItem) bringIntoView(list, currentItem, 32);
    },
  };
}
