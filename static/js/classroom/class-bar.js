import { button, problem, toggle } from "../lib/controls.js";
import { html, nothing, render } from "../lib/html.js";
import { paragraph } from "../lib/page.js";
import { onProgress } from "../lib/progress.js";
import { lineForm } from "./forms.js";
import { remember, remembered } from "./memory.js";
import { pollBars, pollPrompt } from "./poll-bars.js";
import { Seat } from "./seat.js";
import { goTo } from "./views.js";
import { placeName, say, spaced } from "./words.js";

/** @import { Poll } from "./poll-bars.js" */
/** @import { Me } from "./seat.js" */

/** What a learner has on every page: joining, their code, the teacher's view and the poll. */
class ClassBar extends HTMLElement {
  #seat = new Seat(() => this.#heard());
  #withCode = false;

  get #state() {
    return this.#seat.state;
  }

  get #dialog() {
    return /** @type {HTMLDialogElement} */ (this.querySelector("dialog"));
  }

  get #refusal() {
    return this.#seat.refusal ? problem(this.#seat.refusal) : nothing;
  }

  async connectedCallback() {
    const tick = () => this.#seat.tick();
    this.#draw();
    onProgress(({ here, kind }) => (here && kind && kind !== "drafts" ? tick() : this.#draw()));
    addEventListener("online", tick);
    addEventListener("visibilitychange", tick);
    await tick();
    if (this.#state && !this.#state.me && !remembered("invited")) this.#dialog.showModal();
  }

  #heard() {
    const following = remembered("follows") && !document.hidden;
    if (following && this.#state?.view && this.#isNew("view")) this.#follow();
    this.#draw();
  }

  /** A poll is new again once it is revealed. @param {"view" | "poll"} what */
  #stamp(what) {
    return `${this.#state?.[what]?.id} ${what === "poll" && this.#state?.poll?.revealed}`;
  }

  /** @param {"view" | "poll"} what */
  #isNew(what) {
    return remembered(`seen-${what}`) !== this.#stamp(what);
  }

  /** @param {"view" | "poll"} what */
  #dismiss(what) {
    remember(`seen-${what}`, this.#stamp(what));
    this.#draw();
  }

  #follow() {
    this.#dismiss("view");
    this.#dialog.close();
    if (this.#state?.view) goTo(this.#state.view);
  }

  #draw() {
    const { me, view, poll } = this.#state ?? {};
    const saving = me ? this.#seat.saving : "";
    const open = () => {
      this.#seat.refusal = "";
      this.#draw();
      this.#dialog.showModal();
    };
    render(
      html`<button type="button" class="who-am-i" data-saving=${saving} aria-haspopup="dialog" title=${saving ? say(`work_${saving}`) : ""} @click=${open}>
          <span>${me ? me.nickname : say(this.#state ? "join" : "class")}</span>
        </button>
        <dialog aria-labelledby="class-title" @close=${() => remember("invited", true)}>
          ${me ? this.#card(me, saving) : this.#invitation()} ${closer(() => this.#dialog.close())}
        </dialog>
        <div class="notices" aria-live="polite">
          ${saving === "offline" || saving === "unsaved" ? html`<p class="notice slim">${this.#savingWords(saving)}</p>` : nothing}
          ${view && this.#isNew("view") ? this.#viewNotice(view.path) : nothing}
          ${poll && this.#isNew("poll") ? this.#pollNotice(poll) : nothing}
        </div>`,
      this,
    );
  }

  /** @param {string} saving */
  #savingWords(saving) {
    const { trouble } = this.#seat;
    return saving === "unsaved" && trouble ? trouble.message : say(`work_${saving}`);
  }

  #invitation() {
    const turn = () => {
      [this.#withCode, this.#seat.refusal] = [!this.#withCode, ""];
      this.#draw();
    };
    const byCode = lineForm({ name: say("your_code"), action: say("resume") }, (code) =>
      this.#seat.ask("resume", { code }),
    );
    const byName = lineForm({ name: say("nickname"), action: say("join") }, (nickname) =>
      this.#seat.ask("join", { nickname }),
    );
    const closed = this.#state?.joining === false;
    const withCode = closed || this.#withCode;
    return html`<h2 id="class-title">${this.#state?.class || say("join_title")}</h2>
      <p>${paragraph(closed ? say("no_newcomers") : "", say(withCode ? "code_lead" : "join_lead"))}</p>
      ${withCode ? html`<div>${byCode}</div>` : byName} ${this.#refusal}
      <p class="fine">${say("what_is_kept")}</p>
      ${closed ? nothing : button(say(withCode ? "i_am_new" : "i_have_a_code"), "quiet", turn)}`;
  }

  /** @param {Me} me @param {string} saving */
  #card({ nickname, number, code }, saving) {
    const home = /** @type {HTMLAnchorElement} */ (document.querySelector(".brand")).href;
    const showPoll = () => {
      remember("seen-poll", null);
      this.#dialog.close();
      this.#draw();
    };
    return html`<h2 id="class-title">${nickname} <small>#${number}</small></h2>
      <p>${say("keep_code")}</p>
      <p class="resume-code">${spaced(code)}</p>
      <p role="status">${this.#savingWords(saving)}</p>
      ${this.#followSwitch()} ${this.#refusal}
      <div class="actions-row">
        ${button(say("carry_on"), "primary", () => this.#dialog.close())}
        ${this.#state?.view ? button(say("teachers_view"), "secondary", () => this.#follow()) : nothing}
        ${this.#state?.poll ? button(say("the_poll"), "secondary", showPoll) : nothing}
        ${button(say("leave"), "quiet", () => this.#seat.leave(home))}
      </div>`;
  }

  #followSwitch() {
    return toggle(say("always_follow"), Boolean(remembered("follows")), (on) => {
      remember("follows", on);
      this.#seat.tick();
    });
  }

  /** @param {string} path */
  #viewNotice(path) {
    return html`<section class="notice" aria-label=${say("teachers_view")}>
      ${closer(() => this.#dismiss("view"))}
      <h2>${say("teacher_shows", { place: placeName(path) })}</h2>
      <div class="actions-row">${button(say("go_there"), "primary", () => this.#follow())} ${this.#followSwitch()}</div>
    </section>`;
  }

  /** @param {Poll} poll */
  #pollNotice(poll) {
    const guess = this.#state?.me?.guess;
    const form = lineForm(
      { name: say("your_guess"), action: say("send"), value: guess ?? "" },
      (guess) => this.#seat.ask("guess", { poll: poll.id, guess }),
    );
    return html`<section class="notice" aria-label=${say("poll_title")}>
      ${closer(() => this.#dismiss("poll"))}
      <h2>${say("poll_title")}</h2>
      ${pollPrompt(poll)} ${poll.revealed ? pollBars(poll) : form}
      ${guess ? html`<p class="fine">${say(poll.revealed ? "counted_as" : "you_guessed", { guess })}</p>` : nothing}
      ${poll.revealed ? nothing : this.#refusal}
    </section>`;
  }
}

/** @param {() => void} close */
const closer = (close) =>
  html`<button type="button" class="close" aria-label=${say("close")} @click=${close}>✕</button>`;

customElements.define("class-bar", ClassBar);
