// The input at hand: a form for a new one, or the current one to edit while the prediction follows.

import { Refusal } from "./api.js";
import { button, fill, h, icon } from "./dom.js";
import { fieldBoxes, filled, photoBox } from "./fields.js";
import { inWords } from "./picture.js";
import { verdict } from "./verdict.js";
import { isSame, versionList } from "./versions.js";
import { clipped, title, verdictText } from "./wording.js";
import { wordActions } from "./words.js";

const PAUSE = 180; // milliseconds without typing before the model is asked

export class Editor {
  #summary = h("bdi", { class: "summary" });
  #toggle = button([h("b", {}, "Input"), this.#summary, icon("chevron")], () => this.#setOpen(!this.#isOpen), {
    class: "toggle",
  });
  #heading = h("div", { class: "heading" });
  #fields = h("div", { class: "fields", onkeydown: (/** @type {KeyboardEvent} */ event) => this.#onKey(event) });
  #word = h("div");
  #prediction = h("div", { class: "prediction", "aria-live": "polite", "aria-atomic": "true" });
  #actions = h("div", { class: "actions" });
  #versions = h("div");
  element = h(
    "section",
    { class: "editor", "aria-label": "Input" },
    this.#toggle,
    h(
      "div",
      { class: "sheet" },
      this.#heading,
      this.#fields,
      this.#word,
      this.#actions,
      this.#prediction,
      this.#versions,
    ),
  );

  #isOpen = false;
  /** What is being edited; null for a new input. @type {Version | null} */
  #base = null;
  /** @type {Input} */
  #draft = {};
  /** @type {{task?: Task, current?: Input, count?: number}} */
  #seen = {};
  #asking = new AbortController();
  #session;

  /** @param {import("./session.js").Session} session */
  constructor(session) {
    this.#session = session;
    session.addEventListener("change", () => this.#update());
  }

  #update() {
    const { task, history, turns, isLoaded } = this.#session;
    if (!task || !isLoaded) return;
    const current = turns.at(-1)?.task === task.name ? history.current : null;
    const isOther = task !== this.#seen.task || !isSame(current?.input, this.#seen.current);
    if (!isOther && history.versions.length === this.#seen.count) return;
    this.#seen = { task, current: current?.input, count: history.versions.length };
    const needsForm = task.fields.filter((field) => !field.optional).length > 1;
    this.#summary.textContent = current
      ? `${verdictText(current.prediction)} · ${clipped(inWords(current.input, task).join(" / "), 80)}`
      : "Fill in the fields";
    this.element.classList.toggle("unneeded", !current && !needsForm);
    fill(
      this.#versions,
      current && history.versions.length > 1 && [h("h2", {}, "Versions"), versionList(this.#session)],
    );
    if (!isOther) return this.#showActions();
    this.#setOpen(false);
    this.#edit(current);
  }

  /** Only narrow layouts fold the editor away. @param {boolean} isOpen */
  #setOpen(isOpen) {
    this.#isOpen = isOpen;
    this.#toggle.setAttribute("aria-expanded", String(isOpen));
    this.element.classList.toggle("open", isOpen);
  }

  /** @param {Version | null} base @param {Input} [draft] */
  #edit(base, draft = base?.input ?? {}) {
    const { fields, questions } = /** @type {Task} */ (this.#session.task);
    const current = this.#seen.current ? this.#session.history.current : null;
    this.#base = base;
    this.#draft = { ...draft };
    const other = () => {
      this.#edit(base ? null : current);
      this.#fields.querySelector("textarea")?.focus();
    };
    fill(
      this.#heading,
      h("h2", {}, base ? "Current input" : "New input"),
      current && button(base ? "New input" : "Back", other, { class: "link" }),
    );
    const boxes = fields.map((field) => {
      const locked = Boolean(base) && !(field.editable && questions.includes("what_if"));
      const onEdit = () => this.#onEdit();
      if (field.kind === "image") return photoBox(this.#session, field, this.#draft, { locked, isNew: !base, onEdit });
      const onPick = this.#onPick.bind(this);
      return fieldBoxes(field, this.#draft, { locked, named: fields.length > 1, onEdit, onPick });
    });
    fill(this.#fields, boxes);
    this.#onEdit();
  }

  #onEdit() {
    fill(this.#word);
    this.#showActions();
    this.#asking.abort();
    const [base, input, { signal }] = [this.#base, filled(this.#draft), (this.#asking = new AbortController())];
    const known = this.#session.history.versions.find((version) => isSame(version.input, input));
    /** @param {Prediction | null} prediction @param {string} [problem] */
    const show = (prediction, problem) => {
      if (signal.aborted) return;
      const before = isSame(input, base?.input) ? null : base?.prediction;
      fill(this.#prediction, prediction && verdict(prediction, before), problem && h("p", { class: "note" }, problem));
      this.#prediction.removeAttribute("aria-busy");
    };
    if (!base || known) return show(base && known ? known.prediction : null);
    if (this.#missing()) return show(null, this.#missing());
    this.#prediction.setAttribute("aria-busy", "true");
    setTimeout(() => {
      if (signal.aborted) return;
      const failed = (/** @type {Error} */ error) =>
        show(null, error instanceof Refusal ? error.message : "No prediction: the server did not answer.");
      this.#session.preview(input, signal).then(show, failed);
    }, PAUSE);
  }

  /** @param {Picked | null} picked @param {HTMLElement} box */
  #onPick(picked, box) {
    /** @param {Input} [changed] */
    const onClose = (changed) => {
      if (!changed) return fill(this.#word) && box.focus();
      this.#edit(this.#base, changed);
      this.#setOpen(false);
    };
    const actions = this.#base && picked && wordActions(this.#session, picked, onClose);
    box.parentElement?.after(fill(this.#word, actions));
  }

  /** What keeps the draft from being sent, if anything. */
  #missing() {
    const input = filled(this.#draft);
    const field = this.#session.task?.fields.find(({ name, optional }) => !optional && !input[name]);
    return field ? `${title(field.name)} is empty.` : "";
  }

  #showActions() {
    const [base, input] = [this.#base, filled(this.#draft)];
    const isTried = this.#session.history.versions.some((version) => isSame(version.input, input));
    const label = !base ? "Ask the model" : isTried ? "Keep this edit" : "Try this edit";
    const commit = () => {
      const edit = isTried
        ? { text: label, intent: "restore" }
        : { text: "What if I edit it like this?", intent: "what_if" };
      this.#session.send({ ...(base && edit), input });
      this.#setOpen(false);
    };
    const hint =
      this.#fields.querySelector("textarea:not([readonly])") && "Edit it and the answer follows, or click a word.";
    if (base && isSame(input, base.input)) return void fill(this.#actions, hint && h("p", { class: "note" }, hint));
    const primary = button(label, commit, { class: "primary", disabled: Boolean(this.#missing()) });
    fill(this.#actions, primary, base && button("Reset", () => this.#edit(base)));
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || !(event.target instanceof HTMLTextAreaElement))
      return;
    event.preventDefault();
    this.#actions.querySelector("button")?.click();
  }
}
