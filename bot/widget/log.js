// The conversation so far, with the next questions on offer.

import { button, fill, h } from "./dom.js";
import { Exchange } from "./exchange.js";
import { isFinished } from "./session.js";
import { clipped, textsOf, title } from "./wording.js";

/** @typedef {import("./session.js").Session} Session */

const NEAR_END = 60; // pixels

/** @param {Session} session */
export function log(session) {
  const [intro, exchanges] = [h("div"), h("div", { class: "exchanges" })];
  const next = h("div", { class: "next", role: "group", "aria-label": "Suggested questions" });
  const announcer = h("div", { class: "spoken", role: "status" });
  const content = h("div", { class: "column" }, intro, exchanges, next);
  // Replies are announced once, when they are whole, rather than piece by piece.
  const element = h(
    "div",
    { class: "log", role: "log", "aria-live": "off", "aria-label": "Conversation", tabindex: 0 },
    content,
  );
  /** @type {Map<string | number, Exchange>} */
  const shown = new Map();
  /** @type {Task | null | undefined} */
  let introduced = null;
  /** @type {Turn["buttons"] | undefined} */
  let offered;
  let [follows, followedTo] = [true, 0];

  /** Keeps the newest exchange in view, from its start if it is taller than the window. */
  const scroll = () => {
    const last = /** @type {HTMLElement | null} */ (exchanges.lastElementChild);
    if (!follows || !last) return;
    element.scrollTop = last.offsetTop - 12;
    followedTo = element.scrollTop;
  };
  element.addEventListener("scroll", () => (follows = Math.abs(element.scrollTop - followedTo) < NEAR_END));
  const resized = new ResizeObserver(scroll);
  for (const part of [content, element]) resized.observe(part);

  session.addEventListener("finished", (event) => {
    announcer.textContent = clipped(/** @type {CustomEvent<Turn>} */ (event).detail.reply, 1500);
  });
  session.addEventListener("change", () => {
    /** @type {Map<string | number, {message: Message, turn: Turn | null}>} */
    const wanted = new Map(session.turns.map((turn) => [turn.key ?? turn.id, { message: turn.sent, turn }]));
    for (const message of session.outbox) wanted.set(message.key ?? "", { message, turn: null });
    for (const [key, exchange] of shown) if (!wanted.has(key) && shown.delete(key)) exchange.element.remove();
    let slot = exchanges.firstElementChild;
    for (const [key, { message, turn }] of wanted) {
      const exchange = shown.get(key) ?? new Exchange(message, session);
      follows ||= !shown.has(key);
      shown.set(key, exchange);
      if (exchange.element === slot) slot = slot.nextElementSibling;
      else exchanges.insertBefore(exchange.element, slot);
      exchange.update(turn);
    }

    const task = session.isLoaded && !wanted.size ? session.task : null;
    if (task !== introduced) fill(intro, (introduced = task) && welcome(task, session));
    const last = session.turns.at(-1);
    const buttons = last && isFinished(last) && !session.outbox.length ? last.buttons : undefined;
    if (JSON.stringify(buttons) === JSON.stringify(offered)) return;
    offered = buttons;
    fill(
      next,
      buttons?.map(({ label, intent, entities }) =>
        button(label, () => session.send({ text: label, intent, entities }), { dir: "auto" }),
      ),
    );
  });
  return { element, announcer };
}

/** @param {Task} task @param {Session} session */
function welcome(task, session) {
  const examples = task.examples.slice(0, 4).map((input) => {
    const lines = Object.entries(input).map(([field, value], _, all) =>
      h(
        "span",
        { dir: "auto" },
        all.length > 1 && h("b", {}, `${title(field)} `),
        clipped(textsOf(value).join(" / "), all.length > 1 ? 80 : 140),
      ),
    );
    return button(lines, () => session.send({ input }), { class: "example" });
  });
  return h(
    "div",
    { class: "welcome" },
    h("h2", {}, task.description || title(task.name)),
    h(
      "p",
      {},
      "Give the model something to judge. Then ask why it answered as it did, how to change that, and what if.",
    ),
    examples.length > 0 && [h("h3", { class: "caption" }, "Try an example"), ...examples],
  );
}
