/** The chat panel's sections, as templates. They hold no state. */

import { readable } from "../charts/labels.js";
import { html, nothing } from "../lib/html.js";
import { host, pageLink, t } from "../lib/page.js";

/** @import { Turn } from "./chat-panel.js" */

const SUGGESTED = "HuggingFaceTB/SmolLM2-135M-Instruct";

/** @param {Turn[]} turns @param {number} forgotten the oldest ones, which no longer fit @param {boolean} busy */
export function transcript(turns, forgotten, busy) {
  const turn = (/** @type {Turn} */ { role, content, ending }, /** @type {number} */ i) => {
    const blank = busy && i === turns.length - 1 ? "…" : t("empty_reply");
    return html`<div class="turn ${role} ${i < forgotten ? "forgotten" : ""}">
        <span class="who">${t(`role_${role}`)}</span>
        <p>${readable(content) || html`<i>${blank}</i>`}</p>
        ${ending && ending !== "end" ? html`<small>${t(`reply_${ending}`)}</small>` : nothing}
      </div>
      ${i === forgotten - 1 ? html`<p class="note">${t("note_forgotten", { count: forgotten })}</p>` : nothing}`;
  };
  return html`<div class="transcript" role="log" aria-label=${t("conversation")} aria-busy=${busy} tabindex="0">
    ${turns.length ? turns.map(turn) : html`<p class="empty">${t("chat_empty")}</p>`}
  </div>`;
}

export function noChatModel() {
  const link = pageLink("models", new URLSearchParams({ source: SUGGESTED }));
  return html`<div class="instrument no-chat">
    <h2>${t("no_chat_title")}</h2>
    <p>${t("no_chat_why")}</p>
    <pre aria-hidden="true"><b>&lt;|user|&gt;</b>\n${t("no_chat_example")}\n<b>&lt;|assistant|&gt;</b>\n<i></i></pre>
    <p>${t(host ? "no_chat_host" : "no_chat_guest")}</p>
    ${host ? html`<a class="primary" href=${link}>${t("add_chat_model")}</a>` : nothing}
  </div>`;
}
