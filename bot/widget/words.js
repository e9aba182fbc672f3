// Picking a word of the input, and what can then be done with it.

import { button, fill, h, iconButton } from "./dom.js";
import { clipped, textsOf } from "./wording.js";

const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
const WORD = /[\p{L}\p{N}\p{Extended_Pictographic}]/u;

/** The word that a caret is in or touches. @param {string} text @param {number} caret */
export function wordAt(text, caret) {
  const segments = segmenter.segment(text);
  const word = [caret, caret - 1].map((at) => segments.containing(at)).find((part) => part && WORD.test(part.segment));
  return word ? { start: word.index, end: word.index + word.segment.length } : null;
}

/** The highlight or word of a passage that was clicked. @param {Event} event */
export function wordClicked(event) {
  const element = /** @type {HTMLElement} */ (event.target);
  const [node, start] = [element.firstChild, Number(element.dataset.start)];
  if (!(node instanceof Text) || Number.isNaN(start)) return null;
  if (element.localName === "mark") return { start, end: start + node.length };
  const { clientX: x, clientY: y } = /** @type {MouseEvent} */ (event);
  const range = new Range();
  for (const { index, segment } of segmenter.segment(node.data)) {
    range.setStart(node, index);
    range.setEnd(node, index + segment.length);
    const isHit = [...range.getClientRects()].some(
      (box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom,
    );
    if (isHit && WORD.test(segment)) return { start: start + index, end: start + index + segment.length };
  }
  return null;
}

/** @param {Picked} picked @param {string} words @returns {Input} */
function replaced({ input, field, item, start, end }, words) {
  const texts = textsOf(input[field]);
  let [before, after] = [texts[item].slice(0, start), texts[item].slice(end)];
  if (!words && after.startsWith(" ") && !/[\p{L}\p{N}]$/u.test(before.slice(-2))) after = after.slice(1);
  else if (!words && before.endsWith(" ")) before = before.slice(0, -1);
  texts[item] = before + words + after;
  return { ...input, [field]: Array.isArray(input[field]) ? texts.filter(Boolean) : texts[0] };
}

/**
 * Null if the task offers nothing to do with a word.
 * @param {import("./session.js").Session} session
 * @param {Picked} picked
 * @param {(changed?: Input) => void} onClose
 */
export function wordActions(session, picked, onClose) {
  const { questions = [], fields = [] } = session.task ?? {};
  const [canEdit, canKeep] = ["what_if", "how_to_change"].map((question) => questions.includes(question));
  if (!fields.find(({ name }) => name === picked.field)?.editable || !(canEdit || canKeep)) return null;
  const word = textsOf(picked.input[picked.field])[picked.item].slice(picked.start, picked.end);
  const quoted = `“${clipped(word, 40)}”`;
  /** @param {Message} message */
  const send = (message) => {
    session.send(message);
    onClose(message.input);
  };
  const askForWords = () => {
    const box = h("input", {
      type: "text",
      dir: "auto",
      required: true,
      "aria-label": `Replace ${quoted} with`,
      placeholder: "New words",
    });
    /** @param {Event} event */
    const onsubmit = (event) => {
      event.preventDefault();
      const words = box.value.trim();
      send({
        text: `Replace ${quoted} with “${clipped(words, 40)}”`,
        intent: "what_if",
        input: replaced(picked, words),
      });
    };
    fill(choices, h("form", { onsubmit }, box, h("button", { class: "primary" }, "Try it")));
    box.focus();
  };
  const choices = h(
    "span",
    { class: "choices" },
    canEdit &&
      button("Remove", () => send({ text: `Remove ${quoted}`, intent: "what_if", input: replaced(picked, "") })),
    canEdit && button("Replace", askForWords),
    canKeep &&
      button("Keep fixed", () =>
        send({ text: `Keep ${quoted} fixed`, intent: "how_to_change", entities: { keep: word } }),
      ),
  );
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    if (event.key !== "Escape") return;
    event.stopPropagation();
    onClose();
  };
  const close = iconButton("close", "Dismiss", () => onClose());
  return h(
    "div",
    { class: "word", role: "group", "aria-label": `Actions for ${quoted}`, onkeydown },
    h("bdi", {}, quoted),
    choices,
    close,
  );
}
