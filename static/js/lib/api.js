/** Calls to our server. Every failure becomes an ApiError with a message fit to show. */

import { lang, root, t } from "./page.js";

const PATIENCE_MS = 30_000;

export class ApiError extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/**
 * @template T
 * @param {string} route
 * @param {object} body
 * @param {(response: Response) => Promise<T>} read
 * @returns {Promise<T>}
 */
async function post(route, body, read) {
  let refusal;
  try {
    const response = await fetch(`${root}/api/${route}?lang=${lang}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    if (response.ok) return await read(response);
    const { error } = await response.json();
    refusal = new ApiError(error.code, error.message);
  } catch {
    refusal = new ApiError("unreachable", t("unreachable"));
  }
  throw refusal;
}

/** @param {string} route @param {object} body @returns {Promise<any>} */
export const postJson = (route, body) => post(route, body, (response) => response.json());

/** @param {string} route @param {object} body */
export const postBytes = (route, body) => post(route, body, (response) => response.arrayBuffer());
