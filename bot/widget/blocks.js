// One element for each block of a reply.

import { h, icon } from "./dom.js";
import { diff, highlighted } from "./passage.js";
import { picture } from "./picture.js";
import { verdict } from "./verdict.js";
import { textsOf, title } from "./wording.js";
import { wordActions, wordClicked } from "./words.js";

/** @typedef {import("./session.js").Session} Session */

/** @param {Block} block @param {Turn} turn @param {Session} session */
export function blockElement(block, turn, session) {
  switch (block.kind) {
    case "text":
      return prose(block.text, block.tone);
    case "verdict":
      return h("div", { class: "card" }, verdict(block.prediction, block.before));
    case "highlighted":
      return pickable(block, turn, session);
    case "diff":
      return h("div", { class: "card" }, caption(block, turn, session), diff(block));
    case "picture":
      return picture(session, block.photo, { regions: block.regions });
    case "table":
      return table(block);
  }
}

/** @param {string} text @param {TextBlock["tone"]} tone */
export function prose(text, tone) {
  const paragraph = h("p", { dir: "auto" }, text);
  if (tone === "generated") {
    return h(
      "div",
      { class: tone },
      h("div", { class: "caption" }, icon("spark"), "Written by a language model"),
      paragraph,
    );
  }
  return h("div", { class: tone }, tone === "warning" && icon("warning"), paragraph);
}

/** @param {HighlightedBlock | DiffBlock} block @param {Turn} turn @param {Session} session */
function caption({ field, item }, turn, session) {
  const hasSeveral = (session.taskNamed(turn.task)?.fields.length ?? 1) > 1 || item != null;
  return hasSeveral && h("div", { class: "caption" }, title(field) + (item == null ? "" : ` · ${item + 1}`));
}

/** @param {HighlightedBlock} block @param {Turn} turn @param {Session} session */
function pickable(block, turn, session) {
  const [field, item] = [block.field, block.item ?? 0];
  /** @param {Event} event */
  const pick = (event) => {
    if (event instanceof KeyboardEvent && event.key !== "Enter" && event.key !== " ") return;
    const [word, opener] = [wordClicked(event), /** @type {HTMLElement} */ (event.target)];
    const input = session.turns.find(({ id }) => id === turn.id)?.input;
    // A word of an earlier input is no longer anything to edit.
    if (!word || !input || turn.id < session.history.since || textsOf(input[field])[item] !== block.text) return;
    event.preventDefault();
    card.querySelector(".word")?.remove();
    const actions = wordActions(session, { input, field, item, ...word }, () => {
      actions?.remove();
      opener.focus({ preventScroll: true });
    });
    if (actions) card.appendChild(actions).querySelector("button")?.focus();
  };
  const [passage, legend] = highlighted(block, Boolean(session.task?.questions.includes("what_if")));
  const card = h(
    "div",
    { class: "card" },
    caption(block, turn, session),
    h("div", { class: "pickable", onclick: pick, onkeydown: pick }, passage),
    legend,
  );
  return card;
}

/** @param {TableBlock} block */
function table({ header, rows }) {
  const isFigure = header.map((_, column) => rows.every((row) => /^[<>+−-]?[\d.,]+( ?%| points)?$/.test(row[column])));
  /** @param {"th" | "td"} tag @param {string[]} cells */
  const row = (tag, cells) =>
    h(
      "tr",
      {},
      cells.map((cell, column) => h(tag, { class: isFigure[column] && "figure" }, h("bdi", {}, cell))),
    );
  const body = h(
    "tbody",
    {},
    rows.map((cells) => row("td", cells)),
  );
  return h("div", { class: "card table" }, h("table", {}, h("thead", {}, row("th", header)), body));
}
