import { postJson } from "./api.js";
import { Newest } from "./newest.js";

/** @import { ApiError } from "./api.js" */

/** Holds the answer to the latest request to one route, and never asks the same thing twice running. */
export class Asker {
  /** @type {{body: any, answer: any} | null} */
  latest = null;
  /** @type {ApiError | null} */
  error = null;
  #asked = "";
  #newest;

  /** @param {string} route @param {() => void} onChange */
  constructor(route, onChange) {
    this.#newest = new Newest(
      (/** @type {object} */ body) => postJson(route, body),
      (body, answer) => {
        [this.latest, this.error] = [{ body, answer }, null];
        onChange();
      },
      (error) => {
        [this.error, this.#asked] = [error, ""];
        onChange();
      },
    );
  }

  get busy() {
    return this.#newest.busy;
  }

  /** @param {object} body */
  ask(body) {
    if (JSON.stringify(body) === this.#asked) return;
    this.#asked = JSON.stringify(body);
    this.#newest.ask(body);
  }
}
