import { bringIntoView, html } from "./dom.js";

/** A list whose items lead to steps. It is one Tab stop, and Up and Down move within it. */
export function stepList(list, go) {
  const stepOf = (item) => Number(item.dataset.step);
  let current = null;
  list.addEventListener("click", ({ target }) => {
    const item = target.closest("[data-step]");
    if (item) go(stepOf(item));
  });
  list.addEventListener("keydown", (event) => {
    const next = {
      ArrowDown: current ? current.nextElementSibling : list.firstElementChild,
      ArrowUp: current ? current.previousElementSibling : list.lastElementChild,
      Enter: current ?? list.firstElementChild,
    }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    if (next) go(stepOf(next));
  });
  return {
    item: (step, ...content) =>
      html("li", { id: `${list.id}-${step}`, role: "option", "data-step": step }, ...content),
    mark(step) {
      current?.removeAttribute("aria-selected");
      current = list.querySelector(`[data-step="${step}"]`);
      list.setAttribute("aria-activedescendant", current?.id ?? "");
      current?.setAttribute("aria-selected", "true");
      if (current) bringIntoView(list, current, 32);
    },
  };
}
