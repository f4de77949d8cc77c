/** Work in progress, kept for as long as the browser's tab, so that a reload does not lose it. */

/** @param {string} key @returns {any} null if there is none */
export function recall(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? "null");
  } catch {
    return null; // storage is switched off
  }
}

/** Saves what `work` gives whenever the page is left. @param {string} key @param {() => unknown} work */
export function keep(key, work) {
  addEventListener("pagehide", () => {
    try {
      sessionStorage.setItem(key, JSON.stringify(work()));
    } catch {} // storage is switched off or full
  });
}
