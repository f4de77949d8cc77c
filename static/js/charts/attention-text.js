import { range, shortWeight, weight } from "../lib/format.js";
import { heat } from "../lib/heat.js";
import { html, nothing, render, svg } from "../lib/html.js";
import { t } from "../lib/page.js";
import { grouped, label, plainLabel } from "./labels.js";
import { TokenDrawing } from "./token-drawing.js";

/** @import { Token } from "../lib/types.js" */

const MOST_ARCS = 8;
const FAINTEST_ARC = 0.03;
const ROOMY = 34; // tokens; past this the tiles shrink and lose their numbers

/**
 * One head's attention from one token, on the text itself. Emits `position`.
 * `weights` runs up to that token; `next` is the likeliest token after the text, if known.
 * @extends {TokenDrawing<{tokens: Token[], weights: number[], lines: boolean, next: Token | null}>}
 */
class AttentionText extends TokenDrawing {
  template() {
    const { tokens, lines, next } = this.data;
    const rows = lines ? verseLines(tokens) : [range(tokens.length)];
    if (lines && next && endsLine(tokens[tokens.length - 1])) rows.push([]);
    const classes = `${lines ? "verse" : "prose"} ${tokens.length > ROOMY ? "dense" : ""}`;
    return html`<div class="passage ${classes}" aria-hidden="true">
        ${rows.map(
          (row, i) => html`<div class="line">
            ${grouped(tokens, row, (token, index) => this.#tile(token, index))}
            ${next && i === rows.length - 1 ? ghost(next) : nothing}
          </div>`,
        )}
        <svg class="arcs"></svg>
      </div>
      ${this.#summary()}`;
  }

  #summary() {
    const { tokens, weights } = this.data;
    const entry = (/** @type {number} */ i) =>
      html`<span class="entry"><span class="key">${plainLabel(tokens[i])}</span> ${weight(weights[i])}</span> `;
    return html`<p class="summary">
      <span class="query">${plainLabel(tokens[weights.length - 1])}</span> ${t("looks_at")}
      ${strongest(weights).slice(0, 3).map(entry)}
    </p>`;
  }

  /** @param {Token} token @param {number} index */
  #tile(token, index) {
    const { weights } = this.data;
    const value = weights.at(index);
    const colour = value === undefined ? null : heat(value);
    const state = index === weights.length - 1 ? "query" : colour ? "" : "masked";
    return html`<span
      class="tile ${state}"
      data-index=${index}
      style=${colour ? `background: ${colour.fill}; color: ${colour.ink}` : ""}
      title="${plainLabel(token)}: ${value === undefined ? t("masked") : weight(value)}"
      @click=${() => this.emit("position", { position: index })}
      >${label(token)}<span class="weight">${value === undefined ? "" : shortWeight(value)}</span></span
    >`;
  }

  drawn() {
    const { weights } = this.data;
    const tiles = /** @type {NodeListOf<HTMLElement>} */ (this.querySelectorAll("[data-index]"));
    const query = tiles[weights.length - 1];
    const arcs = strongest(weights)
      .filter((key) => weights[key] >= FAINTEST_ARC)
      .reverse()
      .map((key) => arc(query, tiles[key], weights[key], query.offsetTop <= tiles[0].offsetTop));
    render(arcs, /** @type {any} */ (this.querySelector(".arcs")));
  }
}

/** @param {Token} token */
const ghost = (token) =>
  html`<span class="tile ghost" title=${t("ghost")}
    >${label(token)}<span class="weight">?</span></span
  >`;

/** @param {number[]} weights */
const strongest = (weights) =>
  range(weights.length)
    .sort((a, b) => weights[b] - weights[a])
    .slice(0, MOST_ARCS);

/** @param {Token} token */
const endsLine = (token) => token.text === "，" || token.text === "。";

/** The tokens' indices, a line of verse to a row. @param {Token[]} tokens */
function verseLines(tokens) {
  /** @type {number[][]} */
  const rows = [];
  for (const i of range(tokens.length)) {
    if (i === 0 || endsLine(tokens[i - 1])) rows.push([]);
    rows[rows.length - 1].push(i);
  }
  return rows;
}

/**
 * A curve from the query's tile to a key's.
 * @param {HTMLElement} query @param {HTMLElement} key @param {number} value
 * @param {boolean} firstLine which has room above it for a taller curve
 */
function arc(query, key, value, firstLine) {
  const loop = query === key ? 7 : 0;
  const x1 = query.offsetLeft + query.offsetWidth / 2 + loop;
  const x2 = key.offsetLeft + key.offsetWidth / 2 - loop;
  const y1 = query.offsetTop - 2;
  const sameLine = key.offsetTop + key.offsetHeight > query.offsetTop + 1;
  const y2 = sameLine ? key.offsetTop - 2 : key.offsetTop + key.offsetHeight + 1;
  const rise = sameLine ? Math.min(firstLine ? 1.2 * y1 : 28, 16 + (x1 - x2) / 4) : (y1 - y2) * 0.6;
  const path = `M${x1},${y1} C${x1},${y1 - rise} ${x2},${sameLine ? y2 - rise : y2 + rise} ${x2},${y2}`;
  return svg`<g data-key=${key.dataset.index} opacity=${0.4 + 0.55 * Math.sqrt(value)}>
    <path d=${path} stroke-width=${1 + 5 * value} />
    <circle cx=${x2} cy=${y2} r=${2 + 2.5 * value} />
  </g>`;
}

customElements.define("attention-text", AttentionText);
