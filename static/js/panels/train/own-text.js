import { postForm } from "../../lib/api.js";
import { button, menu, problem } from "../../lib/controls.js";
import { count } from "../../lib/format.js";
import { html, nothing, render } from "../../lib/html.js";
import { Newest } from "../../lib/newest.js";
import { limits, paragraph, t } from "../../lib/page.js";
import { keep, recall } from "../../lib/tab-store.js";

/** @typedef {{lines: number, length: number, characters: number, title: string | null, columns_left_out: number[], opening: string[]}} Preview */

const ENCODINGS = ["utf-8", "gb18030", "big5", "utf-16", "cp1252", "shift_jis"];
const PAUSE_MS = 300;

/** @param {string} route @param {FormData} form */
export const send = (route, form) => postForm(route, form, new AbortController().signal, () => {});

/** The learner's text, pasted or in a file, and how the server reads it. Emits `read`. */
export class OwnText extends HTMLElement {
  /** @type {Preview | null} */
  preview = null;
  /** @type {File | null} */
  #file = null;
  /** @type {string} */
  #pasted = recall("training-text") ?? "";
  #encoding = ENCODINGS[0];
  #error = "";
  #timer = 0;
  #previews = new Newest(
    (/** @type {FormData} */ form) => send("train/text", form),
    (_, preview) => this.#show(preview, ""),
    (error) => this.#show(null, error.message),
  );

  connectedCallback() {
    keep("training-text", () => this.#pasted);
    if (this.#pasted) this.#read();
    else this.#draw();
  }

  get form() {
    const form = new FormData();
    form.append("file", this.#file ?? new File([this.#pasted], "pasted.txt"));
    form.append("encoding", this.#file ? this.#encoding : ENCODINGS[0]);
    return form;
  }

  /** The message for a text that the server would not even receive; else "". */
  get tooLarge() {
    const size = /** @type {File} */ (this.form.get("file")).size;
    const limit = limits.text_megabytes;
    return size > limit * 1e6 ? t("text_too_large", { limit }) : "";
  }

  #read() {
    clearTimeout(this.#timer);
    if (this.tooLarge || !(this.#file || this.#pasted)) return this.#show(null, this.tooLarge);
    this.#previews.ask(this.form);
    this.#draw();
  }

  /** @param {Preview | null} preview @param {string} error */
  #show(preview, error) {
    [this.preview, this.#error] = [preview, error];
    this.#draw();
    this.dispatchEvent(new CustomEvent("read", { bubbles: true }));
  }

  /** @param {File | null} file */
  #choose(file) {
    this.#file = file;
    this.#read();
  }

  /** @param {{target: HTMLTextAreaElement}} event */
  #type({ target }) {
    this.#pasted = target.value;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#read(), PAUSE_MS);
  }

  /** @param {{target: HTMLInputElement}} event */
  #pick({ target }) {
    if (target.files?.length) this.#choose(target.files[0]);
    target.value = ""; // so that the same file, saved anew, can be chosen again
  }

  #draw() {
    this.ariaBusy = String(this.#previews.busy);
    const browse = () => this.querySelector("input")?.click();
    render(
      html`${this.#file ? this.#fileRow(this.#file) : html`<textarea rows="5" aria-label=${t("own_text")} placeholder=${t("paste_text")} .value=${this.#pasted} @input=${this.#type}></textarea>`}
        <div class="row">
          ${button(t(this.#file ? "other_file" : "choose_text_file"), "secondary", browse)}
          ${this.#file ? button(t("paste_instead"), "quiet", () => this.#choose(null)) : nothing}
          <input type="file" hidden @change=${this.#pick} />
        </div>
        ${this.#error ? problem(this.#error) : this.#facts()}`,
      this,
      { host: this },
    );
  }

  /** @param {File} file */
  #fileRow(file) {
    /** @type {[string, string][]} */
    const options = ENCODINGS.map((name) => [name, name === "gb18030" ? "gb18030 (GBK)" : name]);
    const choose = (/** @type {string} */ encoding) => {
      this.#encoding = encoding;
      this.#read();
    };
    return html`<div class="row"><strong>${file.name}</strong> ${menu(t("encoding"), options, this.#encoding, choose)}</div>
      ${this.preview ? html`<blockquote>${this.preview.opening.join("\n")}</blockquote>` : nothing}`;
  }

  #facts() {
    if (!this.preview) return nothing;
    const { lines, length, characters, title } = this.preview;
    const facts = { lines: count(lines), length: count(length), characters: count(characters) };
    const columns = this.preview.columns_left_out.join(t("list_comma"));
    const leftOut = [
      title ? t("title_left_out", { title }) : "",
      columns ? t("columns_left_out", { columns }) : "",
    ];
    return html`<p class="hint" role="status">${paragraph(t("text_facts", facts), ...leftOut)}</p>`;
  }
}

customElements.define("own-text", OwnText);
