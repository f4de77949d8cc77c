/** Calls to our server. Every failure becomes an ApiError with a message fit to show. */

import { lang, root, t } from "./page.js";

const PATIENCE_MS = 60_000; // a large model may have to be loaded first
const [BUSY, MOST_TRIES] = [429, 5];

export class ApiError extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** @param {string} route @param {Record<string, string>} query */
export const apiUrl = (route, query = {}) =>
  `${root}/api/${route}?${new URLSearchParams({ ...query, lang })}`;

/** @param {{error: {code: string, message: string}}} body */
const refusal = ({ error }) => new ApiError(error.code, error.message);

/** @param {unknown} error */
const explained = (error) =>
  error instanceof ApiError ? error : new ApiError("unreachable", t("unreachable"));

/** @param {string} url @param {object | null} body null for a GET @param {AbortSignal} signal */
async function send(url, body, signal) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" } };
  const options = body ? { ...post, body: JSON.stringify(body) } : {};
  let response = await fetch(url, { ...options, signal });
  for (let tries = 1; response.status === BUSY && tries < MOST_TRIES; tries++) {
    await new Promise((go) => setTimeout(go, tries * (150 + 300 * Math.random()))); // not all at once
    response = await fetch(url, { ...options, signal });
  }
  if (!response.ok) throw refusal(await response.json());
  return response;
}

/**
 * @template T
 * @param {string} url @param {object | null} body @param {(response: Response) => Promise<T>} read
 */
async function call(url, body, read) {
  try {
    return await read(await send(url, body, AbortSignal.timeout(PATIENCE_MS)));
  } catch (error) {
    throw explained(error);
  }
}

/** @param {string} route @param {Record<string, string>} [query] @returns {Promise<any>} */
export const getJson = (route, query) =>
  call(apiUrl(route, query), null, (response) => response.json());

/** @param {string} route @param {Record<string, string>} query */
export const getFile = (route, query) =>
  call(apiUrl(route, query), null, (response) => response.blob());

/** @param {string} route @param {object} body @returns {Promise<any>} */
export const postJson = (route, body) => call(apiUrl(route), body, (response) => response.json());

/** @param {string} route @param {object} body */
export const postBytes = (route, body) =>
  call(apiUrl(route), body, (response) => response.arrayBuffer());

/**
 * A stream of JSON lines, in the batches in which they arrive. Aborting ends it quietly.
 * @param {string} route @param {object} body @param {AbortSignal} signal
 * @param {(lines: any[]) => void} onLines
 */
export async function postLines(route, body, signal, onLines) {
  try {
    const stream = /** @type {ReadableStream} */ ((await send(apiUrl(route), body, signal)).body);
    const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      if (signal.aborted) return;
      const texts = (unfinished + read.value).split("\n");
      unfinished = texts.pop() ?? "";
      const lines = texts.map((text) => JSON.parse(text));
      const failure = lines.find((line) => line.error);
      onLines(lines.filter((line) => line !== failure));
      if (failure) throw refusal(failure);
    }
  } catch (error) {
    if (!signal.aborted) throw explained(error);
  }
}

/**
 * fetch cannot report how much has been sent. Resolves to null if it is aborted.
 * @param {string} route @param {FormData} form @param {AbortSignal} signal
 * @param {(sent: number, total: number) => void} onProgress
 * @returns {Promise<any>}
 */
export function postForm(route, form, signal, onProgress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", apiUrl(route));
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded, total);
    request.onabort = () => resolve(null);
    request.onerror = () => reject(explained(null));
    request.onload = () => {
      if (request.status < 300) resolve(request.response);
      else reject(request.response?.error ? refusal(request.response) : explained(null));
    };
    signal.addEventListener("abort", () => request.abort());
    request.send(form);
  });
}
