import { clamp } from "./format.js";

/**
 * Where an arrow key, Page Up or Down, Home or End leads in a grid; null for any other key.
 * @param {KeyboardEvent} event
 * @param {[number, number]} from row and column
 * @param {[number, number]} size rows and columns
 * @returns {[number, number] | null}
 */
export function move(event, [row, column], [rows, columns]) {
  /** @type {Record<string, [number, number]>} */
  const steps = {
    ArrowUp: [-1, 0],
    ArrowDown: [1, 0],
    ArrowLeft: [0, -1],
    ArrowRight: [0, 1],
    PageUp: [-10, 0],
    PageDown: [10, 0],
    Home: [0, -columns],
    End: [0, columns],
  };
  const step = steps[event.key];
  if (!step || event.altKey || event.metaKey) return null; // Alt+Left is the browser's Back
  event.preventDefault();
  return [clamp(row + step[0], 0, rows - 1), clamp(column + step[1], 0, columns - 1)];
}
