// Whether the server is there, and calls that wait for it to be.

import { json, Refusal } from "./api.js";

const [RETRY, HEARTBEAT] = [1000, 5000];

export class Connection {
  /** @type {"ready" | "starting" | "down"} */
  state = "ready";
  /** What a starting server is waiting for. @type {Progress | null} */
  progress = null;
  #timer = 0;
  #onChange;
  #isWatched;

  /** @param {() => void} onChange @param {() => boolean} isWatched */
  constructor(onChange, isWatched) {
    this.#onChange = onChange;
    this.#isWatched = isWatched;
  }

  async check() {
    if (this.#isWatched()) {
      const health = await json("healthz", { signal: AbortSignal.timeout(2 * HEARTBEAT) }).catch(() => null);
      this.state = health?.ready ? "ready" : health?.doing ? "starting" : "down";
      this.progress = this.state === "starting" ? health : null;
      this.#onChange();
    }
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.check(), this.state === "ready" ? HEARTBEAT : RETRY);
  }

  /**
   * Repeats `call` until the server answers it. It must be safe to make twice.
   * @template Result
   * @param {() => Promise<Result>} call
   */
  async insist(call) {
    for (let attempt = 0; ; attempt++) {
      try {
        return await call();
      } catch (error) {
        if (error instanceof Refusal && error.status !== 429) throw error;
        if (this.state === "ready") await this.check();
        await new Promise((resolve) => setTimeout(resolve, Math.min(250 * 2 ** attempt, 2 * RETRY)));
      }
    }
  }
}
