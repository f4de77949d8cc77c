import { Drawing } from "../lib/drawing.js";
import { percent } from "../lib/format.js";
import { html, nothing } from "../lib/html.js";
import { t } from "../lib/page.js";
import { label, plainLabel } from "./labels.js";

/** @import { Sample } from "../lib/types.js" */

const LETTER_PX = 9;

/**
 * The final probabilities end to end from 0 to 1, and the random number that picks among them.
 * @extends {Drawing<{sample: Sample}>}
 */
class DrawLine extends Drawing {
  template() {
    const { candidates, stages, draw } = this.data.sample;
    const { probabilities, kept } = stages[stages.length - 1];
    const drawn = candidates.findIndex(({ id }) => id === draw.id);
    const words = {
      number: draw.number.toFixed(3),
      token: plainLabel(candidates[drawn]),
      chance: percent(probabilities[drawn] ?? 0),
    };
    return html`<div class="number-line" aria-hidden="true">
        <div class="stretches">
          ${candidates.map((_, i) => this.#stretch(i, probabilities[i], i === drawn))}
        </div>
        <span class="needle" style="left: ${100 * draw.number}%"><b style="translate: ${-100 * draw.number}%">${words.number}</b></span>
        <span class="ends"><span>0</span><span>1</span></span>
      </div>
      <p class="hint">${t(kept === 1 ? "draw_certain" : "draw_falls", words)}</p>`;
  }

  /** @param {number} i @param {number | null} probability @param {boolean} drawn */
  #stretch(i, probability, drawn) {
    const { candidates, draw } = this.data.sample;
    const start = draw.starts[i];
    if (start === null || probability === null) return nothing;
    const fits = probability * this.width > LETTER_PX * (candidates[i].text.length + 1.4);
    return html`<span class="stretch ${drawn ? "drawn" : ""}" style="left: ${100 * start}%; width: ${100 * probability}%"
      title="${plainLabel(candidates[i])} ${percent(probability)}">${fits ? label(candidates[i]) : nothing}</span>`;
  }
}

customElements.define("draw-line", DrawLine);
