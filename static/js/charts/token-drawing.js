import { Drawing } from "../lib/drawing.js";

/** @import { Token } from "../lib/types.js" */

const MANY = 32;

/**
 * A drawing with an element for every token. With many tokens, it lets the bars go first.
 * @template {{tokens: Token[]}} Data
 * @extends {Drawing<Data>}
 */
export class TokenDrawing extends Drawing {
  /** @param {Data} before */
  canWait(before) {
    return this.data.tokens !== before.tokens && this.data.tokens.length > MANY;
  }
}
