import { postJson } from "../lib/api.js";
import { toggle, track } from "../lib/controls.js";
import { count, memory, percent } from "../lib/format.js";
import { html, nothing, render } from "../lib/html.js";
import { Newest } from "../lib/newest.js";
import { t } from "../lib/page.js";

/**
 * @typedef {{name: string, shape: number[], inner: number[] | null, parameters: number, copies: number}} Stage
 * @typedef {{config: Record<string, any>, stages: Stage[], parameters: number, bytes: Record<string, number>}} Size
 * @typedef {{preset: string, tokens: number} & Record<string, any>} Choice
 */

const PRESETS = [
  "poet-small",
  "minillm",
  "poet",
  "storyteller",
  "minimind",
  "minimind-moe",
  "gpt2",
];

/** @type {Record<string, number[]>} the values that each slider stops at */
const STOPS = {
  vocabulary: [100, 260, 1000, 3000, 6400, 6646, 20000, 50257, 150000],
  context: [16, 32, 64, 128, 256, 512, 1024, 4096, 32768],
  width: [32, 64, 96, 128, 192, 256, 384, 512, 768, 1024, 2048, 4096],
  layers: [1, 2, 3, 4, 5, 6, 8, 12, 16, 24, 32, 48],
  heads: [1, 2, 3, 4, 6, 8, 12, 16, 32],
  tokens: [1, 2, 3, 4, 8, 16, 32, 64, 128, 256, 512, 1024],
};

/** @type {Record<string, string>} each size's letter in the lessons' shapes */
const LETTERS = { vocabulary: "V", context: "S", width: "C", layers: "L", heads: "H", tokens: "T" };

/** A GPT's shapes, parameters and memory as its sizes change. The server does the counting. */
class SizeCalculator extends HTMLElement {
  /** @type {Choice} */
  #choice = { preset: "poet", tokens: 3 };
  /** @type {Size | null} */
  #size = null;
  #problem = "";
  #answers = new Newest(
    (/** @type {Choice} */ choice) => postJson("size", choice),
    (_, size) => this.#show(size, ""),
    (error) => this.#show(this.#size, error.message),
  );

  connectedCallback() {
    this.#choose(this.#choice);
  }

  /** @param {Choice} choice */
  #choose(choice) {
    const context = choice.context ?? this.#size?.config.context ?? choice.tokens;
    this.#choice = { ...choice, tokens: Math.min(choice.tokens, context) };
    this.#answers.ask(this.#choice);
    this.#show(this.#size, this.#problem);
  }

  /** @param {Size | null} size @param {string} problem */
  #show(size, problem) {
    this.#size = size;
    this.#problem = problem;
    this.ariaBusy = String(this.#answers.busy);
    this.classList.toggle("failed", problem !== "");
    render(
      html`${this.#presets()} ${size ? this.#controls(size) : nothing}
        ${problem ? html`<p class="problem" role="alert">${problem}</p>` : nothing}
        ${size ? html`<div class="result">${totals(size)}${flow(size)}</div>` : nothing}`,
      this,
    );
  }

  #presets() {
    const untouched = Object.keys(this.#choice).length === 2;
    return html`<div class="examples" role="group" aria-label=${t("presets")}>
      <span aria-hidden="true">${t("presets")}</span>
      ${PRESETS.map(
        (
          preset,
        ) => html`<button type="button" aria-pressed=${untouched && preset === this.#choice.preset}
          @click=${() => this.#choose({ preset, tokens: 3 })}>${preset}</button>`,
      )}
    </div>`;
  }

  /** @param {Size} size */
  #controls({ config }) {
    const now = { ...config, ...this.#choice };
    return html`<div class="sliders">
        ${Object.keys(STOPS).map((name) => this.#slider(name, now[name]))}
      </div>
      ${toggle(t("tied"), now.tied, (tied) => this.#choose({ ...this.#choice, tied }))}`;
  }

  /** @param {string} name @param {number} value */
  #slider(name, value) {
    const stops = STOPS[name];
    const slide = (/** @type {{target: HTMLInputElement}} */ { target }) => {
      this.#choose({ ...this.#choice, [name]: stops[target.valueAsNumber] });
      target.valueAsNumber = stops.indexOf(this.#choice[name]); // the tokens stop at the context
    };
    return html`<label>
      <span><i>${LETTERS[name]}</i> ${t(name)}</span>
      <b aria-hidden="true">${count(value)}</b>
      <input type="range" name=${name} min="0" max=${stops.length - 1} .value=${String(stops.indexOf(value))}
        aria-valuetext=${count(value)} @input=${slide} />
    </label>`;
  }
}

/** @param {Size} size */
function flow({ config, stages, parameters }) {
  const shape = (/** @type {number[]} */ sizes) => `[${sizes.join(", ")}]`;
  const row = (/** @type {Stage} */ stage) => {
    const held = stage.parameters * stage.copies;
    const inBlock = stage.inner !== null;
    const none = { head: t("stage_tied"), positions: t("stage_rotary") }[stage.name] ?? "";
    return html`<tr class=${inBlock ? "in-block" : ""}>
      <th scope="row">
        ${t(`stage_${stage.name}`)} ${inBlock ? html`<span class="copies">× ${config.layers}</span>` : nothing}
      </th>
      <td>
        <code>${shape(stage.shape)}</code>
        ${stage.inner ? html`<small>${t("inside")} <code>${shape(stage.inner)}</code></small>` : nothing}
      </td>
      <td>
        ${
          held
            ? html`${count(held)} ${track(held / parameters, percent(held / parameters))}`
            : html`<small>${none}</small>`
        }
      </td>
    </tr>`;
  };
  return html`<table class="flow">
    <thead>
      <tr>${["stage", "shape", "parameters"].map((name) => html`<th scope="col">${t(name)}</th>`)}</tr>
    </thead>
    <tbody>${stages.map(row)}</tbody>
  </table>`;
}

/** @param {Size} size */
function totals({ parameters, bytes }) {
  return html`<dl class="totals" aria-live="polite">
    <div><dt>${t("parameters")}</dt><dd>${count(parameters)}</dd></div>
    ${Object.entries(bytes).map(
      ([type, size]) => html`<div><dt>${t("as_type", { type })}</dt><dd>${memory(size)}</dd></div>`,
    )}
  </dl>`;
}

customElements.define("size-calculator", SizeCalculator);
