// A message and its reply. The reply only grows, so what is being read or clicked stays in place.

import { blockElement, prose } from "./blocks.js";
import { button, fill, h, iconButton, spoken, withShare } from "./dom.js";
import { folded } from "./passage.js";
import { picture } from "./picture.js";
import { isFinished } from "./session.js";
import { textsOf, title } from "./wording.js";

const EXPLAINS = ["why", "why_not", "how_to_change", "another", "what_if", "second_opinion", "similar"];

/** @param {Message} message @param {import("./session.js").Session} session */
function bubble({ text, input = {}, entities }, session) {
  /** @param {string} words */
  const paragraph = (words) => h("p", { dir: "auto" }, folded(words, 0, { first: true, last: true }));
  /** @param {string} field */
  const isPhoto = (field) =>
    session.catalog?.tasks.some(({ fields }) => fields.some(({ name, kind }) => name === field && kind === "image"));
  const attached = entities?.photo && picture(session, entities.photo);
  const fields = Object.entries(input).flatMap(([field, value], _, all) => [
    all.length > 1 && h("div", { class: "caption" }, title(field)),
    ...(isPhoto(field) ? [picture(session, String(value))] : textsOf(value).map(paragraph)),
  ]);
  return h("div", { class: "said" }, spoken("You: "), attached, text ? paragraph(text) : fields);
}

/** A bar that is filled to `share`, or moves when that is unknown. @param {Progress} progress */
export function progressBar({ doing, share }) {
  const known = share != null && { "aria-valuenow": Math.round(100 * share) };
  return withShare(h("span", { class: "progress", role: "progressbar", "aria-label": doing, ...known }), share ?? 0);
}

export class Exchange {
  #blocks = h("div", { class: "blocks" });
  #draft = h("div", { class: "draft" });
  #doing = h("span", { class: "doing" });
  #bar = h("span", { class: "bar" });
  #cancel = button("Cancel", () => this.#turn && this.#session.cancel(this.#turn), { class: "link" });
  #working = h("div", { class: "working" }, this.#doing, this.#bar, this.#cancel);
  #votes = /** @type {const} */ ([true, false]).map((helpful) => {
    const vote = () => this.#turn && this.#session.vote(this.#turn, this.#turn.vote === helpful ? null : helpful);
    return iconButton("helpful", helpful ? "Helpful" : "Not helpful", vote);
  });
  #reply = h("div", { class: "reply" }, spoken("askwhy: "), this.#blocks, this.#draft, this.#working);
  /** @type {Turn | null} */
  #turn = null;
  #shown = "";
  #session;

  /** @param {Message} message @param {import("./session.js").Session} session */
  constructor(message, session) {
    this.#session = session;
    this.element = h("div", { class: "exchange" }, bubble(message, session), this.#reply);
  }

  /** @param {Turn | null} turn null until the server has stored the message */
  update(turn) {
    if (!turn || !isFinished(turn)) this.#showWork(turn);
    if (!turn || turn === this.#turn) return;
    this.#turn = turn;
    this.element.dataset.status = turn.status;
    for (const block of turn.blocks.slice(this.#blocks.childElementCount)) {
      this.#blocks.append(blockElement(block, turn, this.#session));
    }
    if (!isFinished(turn)) return;
    this.#working.remove();
    this.#draft.remove();
    const explains = turn.blocks.some((block) => block.kind !== "text" || block.tone === "generated");
    if (explains && (turn.edit || turn.highlights || EXPLAINS.includes(turn.intent ?? ""))) {
      for (const [index, vote] of this.#votes.entries())
        vote.setAttribute("aria-pressed", String(turn.vote === !index));
      if (!this.#votes[0].parentNode)
        this.#reply.append(h("div", { class: "votes", role: "group", "aria-label": "Was this helpful?" }, this.#votes));
    }
  }

  /** @param {Turn | null} turn */
  #showWork(turn) {
    const { live, connection, turns } = this.#session;
    const mine = turn === turns.find((other) => !isFinished(other)) ? live : null;
    const idle =
      connection.state !== "ready" ? "Waiting for the server" : turn?.status === "queued" ? "Waiting" : "Thinking";
    const progress = (connection.state !== "down" && mine?.progress) || { doing: idle, share: null };
    const state = JSON.stringify([progress, mine?.draft, !turn]);
    if (state === this.#shown) return;
    this.#shown = state;
    this.#cancel.hidden = !turn;
    this.#doing.textContent = `${progress.doing}…`;
    fill(this.#bar, progressBar(progress));
    fill(this.#draft, mine?.draft && prose(mine.draft, "generated"));
  }
}
