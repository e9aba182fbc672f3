// The HTTP API, on the server that this file came from.

export const BASE = new URL("..", import.meta.url);
const PATIENCE = 30_000; // a running turn sends a line at least every 10 s

/** The server understood and said no. Any other failure is worth trying again. */
export class Refusal extends Error {
  /** @param {number} status @param {string} sentence */
  constructor(status, sentence) {
    super(sentence);
    this.status = status;
  }
}

/** @typedef {{method?: string, body?: object, token?: string, signal?: AbortSignal}} Options */

/** @param {string} path @param {Options} options */
export async function request(path, { method, body, token, signal } = {}) {
  const response = await fetch(new URL(path, BASE), {
    method: method ?? (body ? "POST" : "GET"),
    headers: {
      ...(body && !(body instanceof Blob) && { "Content-Type": "application/json" }),
      ...(token && { Authorization: `Bearer ${token}` }),
    },
    body: body instanceof Blob ? body : body && JSON.stringify(body),
    signal: signal ?? AbortSignal.timeout(PATIENCE),
  });
  if (response.ok || path === "healthz") return response;
  if (response.status > 500) throw new Error(response.statusText);
  throw new Refusal(response.status, (await response.json()).error);
}

/** @param {string} path @param {Options} [options] */
export const json = async (path, options) => (await request(path, options)).json();

/**
 * Calls `onLine` with each line of a stream, and gives up on one that has gone silent.
 * @param {string} path
 * @param {string} token
 * @param {(line: any) => void} onLine
 */
export async function follow(path, token, onLine) {
  const stop = new AbortController();
  let timer = setTimeout(() => stop.abort(), PATIENCE);
  try {
    const { body } = await request(path, { token, signal: stop.signal });
    const reader = /** @type {ReadableStream} */ (body).pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      clearTimeout(timer);
      timer = setTimeout(() => stop.abort(), PATIENCE);
      const lines = (rest + chunk.value).split("\n");
      rest = lines.pop() ?? "";
      for (const line of lines) onLine(JSON.parse(line));
    }
  } finally {
    clearTimeout(timer);
  }
}
