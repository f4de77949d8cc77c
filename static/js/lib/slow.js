const SLOW_MS = 500;

/** @type {WeakMap<Element, number>} */
const timers = new WeakMap();

/** Give a panel the class "slow" once it has waited long enough to notice. @param {Element} panel @param {boolean} waiting */
export function markIfSlow(panel, waiting) {
  clearTimeout(timers.get(panel));
  if (waiting)
    timers.set(
      panel,
      setTimeout(() => panel.classList.add("slow"), SLOW_MS),
    );
  else panel.classList.remove("slow");
}
