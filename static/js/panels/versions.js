import { findModel } from "../lib/page.js";
import { keep, recall } from "../lib/tab-store.js";

/** @import { Written } from "../lib/types.js" */
/** @import { State } from "./playback.js" */
/** @typedef {{address: string, written: Written[], state: State}} Version a text, and the view that it was written in */

const MOST = 30;

/** Texts that a branch, a new seed, a new prompt or another page has replaced. They last as long as the tab. */
export class Versions {
  /** @type {Version[]} oldest first */
  #earlier;
  /** @type {string | null} the view in which this page was last left */
  lastAddress;

  /** @param {() => Version} present */
  constructor(present) {
    const saved = recall("write") ?? { earlier: [], address: null };
    const usable = (/** @type {string | null} */ address) =>
      findModel(new URLSearchParams(address ?? "").get("model"));
    this.#earlier = saved.earlier.filter((/** @type {Version} */ { address }) => usable(address));
    this.lastAddress = usable(saved.address) ? saved.address : null;
    keep("write", () => {
      const now = present();
      return {
        earlier: now.written.length ? [...this.#earlier, now] : this.#earlier,
        address: now.address,
        blank: !now.written.length,
      };
    });
    this.leftBlank = Boolean(saved.blank);
  }

  get any() {
    return this.#earlier.length > 0;
  }

  /** @param {Version} version */
  add(version) {
    if (version.written.length) this.#earlier = [...this.#earlier, version].slice(-MOST);
  }

  /** Take out the latest, or the latest that was written in one view. @param {string} [address] */
  take(address) {
    const at = this.#earlier.findLastIndex((version) => !address || version.address === address);
    return at < 0 ? null : this.#earlier.splice(at, 1)[0];
  }
}
