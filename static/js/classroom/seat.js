/** A learner's place in the class: what the server last said, and the exchanges that keep it fresh. */

import { getJson, postJson } from "../lib/api.js";
import { remember } from "./memory.js";
import { anyRefused, forgetWork, handOver, pull, push, unsent } from "./sync.js";
import { currentPath } from "./views.js";

/** @import { ApiError } from "../lib/api.js" */

/**
 * @typedef {{id: string, number: number, nickname: string, code: string, revision: number, guess: string | null}} Me
 * @typedef {object} State
 * @property {string} class
 * @property {boolean} joining whether newcomers are let in
 * @property {Me | null} me
 * @property {(import("./views.js").View & {id: string}) | null} view
 * @property {import("./poll-bars.js").Poll | null} poll
 */

const EVERY_MS = { joined: 2000, other: 10_000 };

export class Seat {
  /** @type {State | null} */
  state = null;
  /** @type {ApiError | null} why work cannot be saved */
  trouble = null;
  /** Why the learner's last request was refused. */
  refusal = "";
  #timer = 0;
  #turn = Promise.resolve();
  #changed;

  /** @param {() => void} changed called after each exchange */
  constructor(changed) {
    this.#changed = changed;
  }

  /** @returns {"saved" | "saving" | "offline" | "unsaved"} */
  get saving() {
    if (this.trouble?.code === "unreachable") return "offline";
    if ((this.trouble && this.trouble.code !== "busy") || anyRefused()) return "unsaved";
    return unsent().length ? "saving" : "saved";
  }

  /** Send the work and hear the news: now, and again every few seconds. */
  tick() {
    return this.#inTurn(async () => {
      clearTimeout(this.#timer);
      try {
        await this.#adopt(await getJson("class", { place: document.hidden ? "" : currentPath() }));
        this.trouble = null;
      } catch (error) {
        this.trouble = /** @type {ApiError} */ (error);
      }
      const calm = document.hidden || (this.state && !this.state.me);
      this.#timer = setTimeout(() => this.tick(), calm ? EVERY_MS.other : EVERY_MS.joined);
    });
  }

  /** @param {"join" | "resume" | "guess"} route @param {object} body */
  async ask(route, body) {
    await this.#attempt(async () => this.#adopt(await postJson(`class/${route}`, body)));
    await this.tick();
  }

  /** Nothing of theirs stays on show: not even the texts that a tab keeps. @param {string} home */
  async leave(home) {
    await this.tick();
    await this.#attempt(async () => {
      await postJson("class/leave", {});
      forgetWork();
      await handOver(null);
      remember("invited", null);
      addEventListener("pagehide", () => sessionStorage.clear());
      location.replace(home);
    });
  }

  /** One exchange with the server at a time. @param {() => Promise<void>} work */
  #inTurn(work) {
    this.#turn = this.#turn.then(work).then(this.#changed);
    return this.#turn;
  }

  /** @param {() => Promise<void>} work */
  #attempt(work) {
    return this.#inTurn(async () => {
      this.refusal = "";
      try {
        await work();
      } catch (error) {
        this.refusal = /** @type {ApiError} */ (error).message;
      }
    });
  }

  /** @param {State} state */
  async #adopt(state) {
    const { me } = state;
    if (this.state?.me && !me) remember("invited", null); // a new class has begun
    if (this.state?.poll?.id !== state.poll?.id) this.refusal = "";
    this.state = state;
    await handOver(me?.id ?? null);
    if (!me) return;
    await pull(me);
    await push(me.id);
  }
}
