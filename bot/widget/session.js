// One conversation, kept in step with the server through reloads and outages.

import { follow, json, Refusal, request } from "./api.js";
import { Connection } from "./connection.js";
import { stored } from "./storage.js";
import { historyOf } from "./versions.js";

/** @param {Turn} turn */
export const isFinished = (turn) => turn.status !== "queued" && turn.status !== "running";

/** Fires "change", "finished" with a turn, and "refused" with a message. */
export class Session extends EventTarget {
  /** @type {Catalog | null} */
  catalog = null;
  /** Oldest first. @type {Turn[]} */
  turns = [];
  history = historyOf([]);
  /** The running turn's progress. @type {Live | null} */
  live = null;
  /** One sentence on what last went wrong. */
  problem = "";
  isLoaded = false;

  // A message is saved with its key before it is sent, so it can be sent again without being doubled.
  #savedOutbox = stored("sessionStorage", "outbox", /** @type {Message[]} */ ([]));
  outbox = this.#savedOutbox.read();
  #savedCredentials;
  #credentials;
  #firstTask;
  #isSending = false;
  #isFollowing = false;
  /** @type {Map<string, Promise<ImageBitmap | undefined>>} */
  #photos = new Map();

  /** @param {{lasting: boolean, task: string | null, isWatched: () => boolean}} options */
  constructor({ lasting, task, isWatched }) {
    super();
    const nobody = /** @type {Credentials | null} */ (null);
    this.#savedCredentials = stored(lasting ? "localStorage" : "sessionStorage", "conversation", nobody);
    this.#credentials = this.#savedCredentials.read();
    this.#firstTask = task;
    this.connection = new Connection(() => this.#tell("change"), isWatched);
  }

  /** The task as it will be once everything sent has run. */
  get task() {
    const waiting = [...this.turns.filter((turn) => !isFinished(turn)).map((turn) => turn.sent), ...this.outbox];
    const switched = waiting.findLast((message) => message.entities?.task)?.entities?.task;
    return this.taskNamed(switched ?? this.turns.findLast(isFinished)?.task ?? this.turns[0]?.task ?? this.#firstTask);
  }

  /** @param {string | null} name */
  taskNamed(name) {
    const tasks = this.catalog?.tasks ?? [];
    return tasks.find((task) => task.name === name) ?? tasks.find((task) => task.name === this.catalog?.default);
  }

  async start() {
    this.connection.check();
    await this.#reporting(async () => (this.catalog = await this.connection.insist(() => json("api/tasks"))));
    await this.refresh();
    this.isLoaded = true;
    this.#changed();
  }

  /** Fetches the turns not seen yet, such as those made in another tab. */
  async refresh() {
    const credentials = (this.#credentials ??= this.#savedCredentials.read());
    if (!credentials) return;
    const gap = this.turns.findIndex((turn, index) => turn.id !== index + 1);
    await this.#reporting(async () => {
      const after = gap < 0 ? this.turns.length : gap;
      const { turns } = await this.connection.insist(() => this.#call(credentials, `?after=${after}`));
      this.#take(credentials, turns);
    });
  }

  /** @param {Message} message */
  send(message) {
    const key = crypto.getRandomValues(new Uint32Array(3)).join("-");
    this.problem = "";
    this.outbox.push({ ...message, key });
    this.#changed();
  }

  /** @param {string} task */
  switchTask(task) {
    if (task === this.task?.name) return;
    if (this.#credentials || this.outbox.length) {
      this.send({ text: `Switch to ${task}`, intent: "switch_task", entities: { task } });
    } else {
      this.#firstTask = task;
      this.#changed();
    }
  }

  /** @param {Turn} turn */
  cancel(turn) {
    return this.#asOwner((credentials) => this.#call(credentials, `/turns/${turn.id}/cancel`, { body: {} }));
  }

  /** @param {Turn} turn @param {boolean | null} helpful */
  vote(turn, helpful) {
    return this.#asOwner(async (credentials) => {
      const options = { method: "PUT", body: { helpful } };
      this.#take(credentials, [await this.#call(credentials, `/turns/${turn.id}/vote`, options)]);
    });
  }

  /** @param {Input} input @param {AbortSignal} signal @returns {Promise<Prediction>} */
  async preview(input, signal) {
    const credentials = /** @type {Credentials} */ (this.#credentials);
    return (await this.#call(credentials, "/preview", { body: { input }, signal })).prediction;
  }

  /** Gives the photo's name, or reports why it was refused. @param {File} file @returns {Promise<string | undefined>} */
  upload(file) {
    this.report("");
    return this.#reporting(async () => {
      const limit = this.catalog?.max_photo_bytes ?? Infinity;
      if (file.size > limit) throw new Refusal(413, `The photo is larger than the limit of ${limit / 2 ** 20} MB.`);
      const credentials = this.#credentials ?? (await this.#begin());
      return (await this.#call(credentials, "/photos", { body: file, signal: AbortSignal.timeout(120_000) })).photo;
    });
  }

  /** @param {string} name */
  photo(name) {
    const digest = name.split(/[:#]/)[1];
    const fetched = async (/** @type {Credentials} */ { id, token }) => {
      const response = await this.connection.insist(() =>
        request(`api/conversations/${id}/photos/${digest}`, { token }),
      );
      return createImageBitmap(await response.blob());
    };
    const photo = this.#photos.get(digest) ?? this.#asOwner(fetched);
    this.#photos.set(digest, photo);
    return photo;
  }

  transcript() {
    return this.#asOwner(async ({ id, token }) =>
      (await request(`api/conversations/${id}/transcript`, { token })).blob(),
    );
  }

  erase() {
    return this.#asOwner(async (credentials) => {
      await this.#call(credentials, "", { method: "DELETE" });
      this.outbox = [];
      this.#forget();
      return true;
    });
  }

  /** @param {string} problem */
  report(problem) {
    this.problem = problem;
    this.#changed();
  }

  /** @param {Credentials} credentials @param {string} path @param {import("./api.js").Options} [options] */
  async #call(credentials, path, options) {
    try {
      return await json(`api/conversations/${credentials.id}${path}`, { ...options, token: credentials.token });
    } catch (error) {
      if (!(error instanceof Refusal && error.status === 404)) throw error;
      const gone = "That conversation is no longer on the server, so this is a new one.";
      if (credentials === this.#credentials) {
        this.problem = gone;
        this.#forget();
      }
      throw new Refusal(404, gone);
    }
  }

  /** @template Result @param {(credentials: Credentials) => Promise<Result>} work */
  async #asOwner(work) {
    const credentials = this.#credentials;
    return credentials ? this.#reporting(() => work(credentials)) : undefined;
  }

  /** @template Result @param {() => Promise<Result>} work */
  async #reporting(work) {
    try {
      return await work();
    } catch (error) {
      this.report(error instanceof Refusal ? error.message : "That did not reach the server. Please try again.");
    }
  }

  #forget() {
    this.#firstTask = this.task?.name ?? this.#firstTask;
    this.#savedCredentials.write((this.#credentials = null));
    this.turns = [];
    this.#photos.clear();
    this.#changed();
  }

  /** @param {Credentials} credentials @param {Turn[]} arrived */
  #take(credentials, arrived) {
    if (credentials !== this.#credentials) return; // erased meanwhile
    const known = new Map(this.turns.map((turn) => [turn.id, turn]));
    for (const turn of arrived) {
      const old = known.get(turn.id);
      if (!old || !isFinished(old) || isFinished(turn)) known.set(turn.id, turn);
      if (this.isLoaded && isFinished(turn) && !(old && isFinished(old))) this.#tell("finished", turn);
    }
    this.turns = [...known.values()].sort((a, b) => a.id - b.id);
    this.outbox = this.outbox.filter(({ key }) => !arrived.some((turn) => turn.key === key));
    this.#changed();
  }

  #changed() {
    this.#savedOutbox.write(this.outbox);
    this.history = historyOf(this.turns);
    this.#tell("change");
    if (this.isLoaded) {
      this.#sendNext();
      this.#followNext();
    }
  }

  /** @param {string} name @param {unknown} [detail] */
  #tell(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }

  async #sendNext() {
    const [message] = this.outbox;
    if (!message || this.#isSending) return;
    this.#isSending = true;
    try {
      const credentials = this.#credentials ?? (await this.#begin());
      const body = { ...message, wait: false };
      const turn = await this.connection.insist(() => this.#call(credentials, "/turns", { body }));
      this.#take(credentials, [turn]);
      if (turn.id > this.turns.length) await this.refresh();
    } catch (error) {
      // What was queued behind it may depend on it, as "why?" depends on its input.
      for (const refused of this.outbox.splice(0)) this.#tell("refused", refused);
      this.problem = /** @type {Refusal} */ (error).message;
    }
    this.#isSending = false;
    this.#changed();
  }

  /** @returns {Promise<Credentials>} */
  async #begin() {
    const body = { task: this.taskNamed(this.#firstTask)?.name };
    const { id, token } = await this.connection.insist(() => json("api/conversations", { body }));
    this.#savedCredentials.write((this.#credentials = { id, token }));
    return this.#credentials;
  }

  async #followNext() {
    const [turn, credentials] = [this.turns.find((turn) => !isFinished(turn)), this.#credentials];
    if (!turn || !credentials || this.#isFollowing) return;
    this.#isFollowing = true;
    await this.connection.insist(() => this.#follow(credentials, turn.id));
    this.live = null;
    this.#isFollowing = false;
    this.#changed();
  }

  /** @param {Credentials} credentials @param {number} id */
  async #follow(credentials, id) {
    const isOver = () =>
      credentials !== this.#credentials || this.turns.some((turn) => turn.id === id && isFinished(turn));
    if (isOver()) return;
    const events = follow(`api/conversations/${credentials.id}/turns/${id}/events`, credentials.token, (line) => {
      if (line.turn) return this.#take(credentials, [line.turn]);
      this.live = line;
      this.#tell("change");
    });
    // Asking for the turn itself finds out whether the conversation has gone.
    await events.catch(() => this.#call(credentials, `/turns/${id}`)).catch(() => {});
    if (!isOver()) throw new Error("The stream was cut.");
  }
}
