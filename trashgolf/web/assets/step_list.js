// A list in the viewer, such as that of the moves, whose items each lead to a step of the replay.
import { bringIntoView, html } from "./dom.js";

/** The list is one Tab stop, and Up and Down move within it. */
export function createStepList(list, goToStep) {
  const stepIndexOf = (item) => Number(item.dataset.step);
  let selectedItem = null;
  let lastSelectedItem = null; // the arrow keys go on from this item when no item is selected
  list.addEventListener("click", ({ target }) => {
    const item = target.closest("[data-step]");
    if (item) goToStep(stepIndexOf(item));
  });
  list.addEventListener("keydown", (event) => {
    const fromItem = lastSelectedItem?.isConnected ? lastSelectedItem : null;
    const nextItem = {
      ArrowDown: fromItem ? fromItem.nextElementSibling : list.firstElementChild,
      ArrowUp: fromItem ? fromItem.previousElementSibling : list.lastElementChild,
      Enter: fromItem ?? list.firstElementChild,
    }[event.key];
    if (nextItem === undefined) return;
    event.preventDefault();
    if (nextItem) goToStep(stepIndexOf(nextItem));
  });
  return {
    drawItem: (stepIndex, ...content) =>
      html("li", { id: `${list.id}-${stepIndex}`, role: "option", "data-step": stepIndex }, ...content),
    select(stepIndex) {
      selectedItem?.removeAttribute("aria-selected");
      selectedItem = list.querySelector(`[data-step="${stepIndex}"]`);
      lastSelectedItem = selectedItem ?? lastSelectedItem;
      list.setAttribute("aria-activedescendant", selectedItem?.id ?? "");
      selectedItem?.setAttribute("aria-selected", "true");
      if (selectedItem) bringIntoView(list, selectedItem, 32);
    },
  };
}
