/** Ways of writing a number that only figures need. The usual ones are in lib/format.js. */

import { percent } from "../../lib/format.js";

/** Such as 1.2e−6. @param {number} value */
export const scientific = (value, places = 1) =>
  value.toExponential(places).replace("+", "").replaceAll("-", "−");

/** Two figures, however large or small. @param {number} value not negative */
export function rough(value) {
  const plain = value === 0 || (value >= 1e-3 && value < 1e5);
  return plain ? value.toLocaleString("en", { maximumSignificantDigits: 2 }) : scientific(value);
}

/** For a share that can truly be none or all, which must not read as "nearly". @param {number} share */
export const exactPercent = (share) => (share === 0 ? "0%" : share === 1 ? "100%" : percent(share));
