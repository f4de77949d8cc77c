/** The token table, flattened: a dot for each token, and names for one token and its neighbours. */

import { plainLabel } from "../charts/labels.js";
import { percent } from "../lib/format.js";
import { nothing, svg } from "../lib/html.js";
import { t } from "../lib/page.js";
import { fit, hit, text, textWidth } from "./parts.js";

/** @import { Token } from "../lib/types.js" */
/** @import { Chart } from "./chart-figure.js" */
/** @typedef {[number, number, number, number]} Area */

const MARGIN = 22;

/** @param {Area} a @param {Area} b */
const overlap = (a, b) =>
  a[0] < b[0] + b[2] && b[0] < a[0] + a[2] && a[1] < b[1] + b[3] && b[1] < a[1] + a[3];

/**
 * @param {Token[]} tokens the chosen token, then its neighbours
 * @param {{points: number[][], dots: number[][], variance: number}} map @returns {Chart}
 */
export function tableMap(tokens, { points, dots, variance }) {
  const bounds = [0, 1].map((axis) => {
    const values = [...points, ...dots].map((point) => point[axis]);
    return [Math.min(...values), Math.max(...values)];
  });

  /** @param {number} width */
  function draw(width) {
    const height = Math.min(480, Math.max(300, 0.75 * width));
    const frame = [width, height];
    const zoom = Math.min(
      ...bounds.map(([low, high], axis) => (frame[axis] - 2 * MARGIN) / (high - low || 1)),
    );
    const at = (/** @type {number[]} */ point) =>
      bounds.map(([low, high], axis) => frame[axis] / 2 + zoom * (point[axis] - (low + high) / 2));

    /** @type {Area[]} */
    const taken = [];
    const named = tokens.map((token, i) => {
      const [x, y] = at(points[i]);
      const name = fit(plainLabel(token), 110, 14);
      const w = textWidth(name, 14);
      /** @type {Area[]} */
      const places = [
        [x + 5, y - 8, w, 16],
        [x - 5 - w, y - 8, w, 16],
        [x - w / 2, y - 21, w, 16],
        [x - w / 2, y + 5, w, 16],
      ];
      const free = places.find(
        (p) => p[0] >= 0 && p[0] + w <= width && !taken.some((other) => overlap(p, other)),
      );
      if (free) taken.push(free);
      return svg`<circle cx=${x} cy=${y} r=${i ? 3.2 : 5} class=${i ? "positive" : "query"} />
        ${free ? text(free[0], free[1] + 8, name, `word haloed ${i ? "" : "query strong"}`) : nothing}
        ${hit(free ?? [x - 5, y - 5, 10, 10], plainLabel(token), { token: token.id }, i === 0)}`;
    });
    const cloud = dots.map(
      (dot) =>
        `M${at(dot)
          .map((n) => n.toFixed(1))
          .join(" ")}h0`,
    );
    const key = t("map_key", { count: dots.length.toLocaleString("en"), share: percent(variance) });
    const body = svg`<rect class="paper" width=${width} height=${height} rx="8" />
      <path class="dots" d=${cloud.join("")} /> ${named.reverse()} ${text(0, height + 13, key, "small")}`;
    return { width, height: height + 24, body };
  }
  return {
    draw,
    columns: [t("token"), t("id"), "x", "y"],
    rows: () => tokens.map((token, i) => [plainLabel(token), token.id, ...points[i]]),
  };
}
