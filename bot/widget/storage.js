import { BASE } from "./api.js";

/**
 * A value kept in the browser. Where storage is blocked or full, the widget works until the page is closed.
 * @template Value
 * @param {"localStorage" | "sessionStorage"} where
 * @param {string} name
 * @param {Value} otherwise
 */
export function stored(where, name, otherwise) {
  const key = `askwhy ${name} ${BASE}`;
  return {
    /** @returns {Value} */
    read() {
      try {
        return JSON.parse(window[where].getItem(key) ?? "null") ?? otherwise;
      } catch {
        return otherwise;
      }
    },
    /** @param {Value} value */
    write(value) {
      try {
        window[where].removeItem(key); // so that a value too large to keep leaves no stale one
        window[where].setItem(key, JSON.stringify(value));
      } catch {}
    },
  };
}
