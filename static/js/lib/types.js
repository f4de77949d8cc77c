/**
 * The shapes of what the server sends; docs/api.md explains the fields.
 *
 * @typedef {object} Token
 * @property {number} id
 * @property {string} text
 * @property {"text" | "bytes" | "special" | "unknown"} kind
 * @property {string | null} typed
 * @property {string | null} character
 * @property {number} piece
 *
 * @typedef {Token & {logit: number, probability: number}} Candidate
 *
 * @typedef {object} Observation
 * @property {string} text
 * @property {Token[]} tokens
 * @property {number} dropped
 * @property {string} dropped_text
 * @property {number} ignored
 * @property {number} position
 * @property {Candidate[]} candidates
 * @property {number} rest
 * @property {number} left_out
 * @property {number[][][]} attention
 * @property {string | null} better_reader
 * @property {{prompt: string, add: number[]} | null} branch
 *
 * @typedef {{prompt: string, layer?: number, head?: number, label?: string}} Example
 * @typedef {{layer: number, head: number, name: string, note: string}} KnownHead
 *
 * @typedef {object} Card
 * @property {string} name
 * @property {string} writes
 * @property {string} about
 * @property {string[]} limits
 * @property {Required<Omit<Example, "label">>} opening
 * @property {Example[]} examples
 * @property {KnownHead[]} heads
 *
 * @typedef {object} Model
 * @property {string} id
 * @property {number} parameters
 * @property {number} layers
 * @property {number} heads
 * @property {number} width
 * @property {number} context
 * @property {number} vocabulary
 * @property {string[]} forms
 * @property {boolean} han
 * @property {Card} card
 */

export {};
