// A box for each text of an input. Documents and choices can be added and taken away.

import { button, fill, h, iconButton } from "./dom.js";
import { choosePhoto, picture } from "./picture.js";
import { textsOf, title } from "./wording.js";
import { wordAt } from "./words.js";

/**
 * Without the texts that were left empty.
 * @param {Input} draft
 * @returns {Input}
 */
export function filled(draft) {
  const entries = Object.entries(draft).map(([field, value]) => {
    const texts = textsOf(value).filter((text) => text.trim());
    return [field, Array.isArray(value) && texts.length ? texts : texts[0]];
  });
  return Object.fromEntries(entries.filter(([, value]) => value));
}

/**
 * Changes `draft` in place. The photo of the current input stays, but parts of it can be hidden.
 * @param {import("./session.js").Session} session
 * @param {Field} field
 * @param {Input} draft
 * @param {{locked: boolean, isNew: boolean, onEdit: () => void}} options
 */
export function photoBox(session, { name }, draft, { locked, isNew, onEdit }) {
  const element = h("div", { class: "field" });
  /** @param {string} [photo] */
  const change = (photo) => {
    if (!photo) return;
    draft[name] = photo;
    onEdit();
    draw();
  };
  const choose = () => choosePhoto(async (file) => change(await session.upload(file)));
  const draw = () =>
    fill(
      element,
      draft[name] && picture(session, String(draft[name]), { onHide: locked || isNew ? undefined : change }),
      isNew ? button("Choose a photo", choose) : !locked && h("p", { class: "note" }, "Drag over a part to hide it."),
    );
  draw();
  return element;
}

/**
 * Changes `draft` in place.
 * @param {Field} field
 * @param {Input} draft
 * @param {{locked: boolean, named: boolean, onEdit: () => void, onPick: (picked: Picked | null, box: HTMLElement) => void}} options
 */
export function fieldBoxes({ name, kind, optional }, draft, { locked, named, onEdit, onPick }) {
  const [texts, least] = [textsOf(draft[name]), kind === "choices" ? 2 : 1];
  const noun = kind === "choices" ? "choice" : "document";
  while (texts.length < least) texts.push("");
  const save = () => {
    draft[name] = texts.length > 1 || Array.isArray(draft[name]) ? [...texts] : texts[0];
    onEdit();
  };
  /** @param {() => number} change gives the box to focus */
  const restructure = (change) => () => {
    const item = change();
    save();
    draw();
    element.querySelectorAll("textarea")[item]?.focus();
  };
  /** @param {string} text @param {number} item */
  const row = (text, item) => {
    const label = kind === "text" ? title(name) : `${title(noun)} ${item + 1}`;
    const rows = Math.min(8, Math.ceil(text.length / 38) || (kind === "choices" ? 1 : 2));
    const box = h("textarea", { class: kind, rows, dir: "auto", "aria-label": label, readonly: locked });
    box.value = text;
    const pick = () => {
      const { selectionStart: start, selectionEnd: end, value } = box;
      const word = start < end ? { start, end } : wordAt(value, start);
      // A box shows every line ending as \n, so offsets are into its own value.
      const input = { ...draft, [name]: Array.isArray(draft[name]) ? texts.with(item, value) : value };
      onPick(word && { input, field: name, item, ...word }, box);
    };
    box.addEventListener("input", () => {
      texts[item] = box.value;
      save();
    });
    box.addEventListener("click", pick);
    box.addEventListener("keyup", (event) => /^(Arrow|Home|End)/.test(event.key) && pick());
    const remove = restructure(() => (texts.splice(item, 1), Math.max(0, item - 1)));
    return h(
      "div",
      { class: "item" },
      box,
      !locked && texts.length > least && iconButton("close", `Remove ${label.toLowerCase()}`, remove),
    );
  };
  const draw = () =>
    fill(
      element,
      named && h("div", { class: "caption", "aria-hidden": "true" }, title(name), optional && " (optional)"),
      texts.map(row),
      kind !== "text" &&
        !locked &&
        button(
          `Add a ${noun}`,
          restructure(() => texts.push("") - 1),
          { class: "link" },
        ),
    );
  const element = h("div", { class: "field" });
  draw();
  return element;
}
