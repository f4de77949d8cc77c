/** Small templates that panels and figures share. Their styles are in css/controls.css. */

import { html, nothing } from "./html.js";

/** @param {string} name @param {boolean} on @param {(on: boolean) => void} set */
export function toggle(name, on, set) {
  return html`<button type="button" class="toggle" role="switch" aria-checked=${on} @click=${() => set(!on)}>
    ${name}
  </button>`;
}

/** A bar whose full length is 1. @param {number} share @param {string} [title] */
export function track(share, title) {
  return html`<span class="track" title=${title ?? nothing}
    ><span class="fill" style="scale: ${share} 1"></span
  ></span>`;
}
