/** What this browser remembers about the class. Where storage is denied, it lasts for the page. */

/** @type {Map<string, string | null>} */
const unsaved = new Map();

/** @param {string} key @returns {any} null if there is none */
export function remembered(key) {
  try {
    return JSON.parse(
      (unsaved.has(key) ? unsaved.get(key) : localStorage[`glassgpt-class/${key}`]) ?? "null",
    );
  } catch {
    return null;
  }
}

/** @param {string} key @param {unknown} value null to forget it */
export function remember(key, value) {
  const text = value === null ? null : JSON.stringify(value);
  try {
    if (text === null) localStorage.removeItem(`glassgpt-class/${key}`);
    else localStorage.setItem(`glassgpt-class/${key}`, text);
    unsaved.delete(key);
  } catch {
    unsaved.set(key, text);
  }
}
