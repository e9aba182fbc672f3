// <ask-why>: the whole chat in a shadow root, in the flow of a page or floating over it.

import { BASE } from "./api.js";
import { composer } from "./composer.js";
import { button, h, icon } from "./dom.js";
import { Editor } from "./editor.js";
import { header, notices } from "./header.js";
import { log } from "./log.js";
import { Session } from "./session.js";
import { stored } from "./storage.js";

const STYLES = ["theme", "editor", "layout", "replies", "verdict"];
const QUESTIONS = { why: "Why?", how_to_change: "How do I change it?" };

class Chat {
  #wasOpen = stored("sessionStorage", "open", false);
  #launcher = button([icon("question"), "Ask why"], () => this.open(), { class: "launcher primary" });
  /** @type {Promise<void> | undefined} */
  #started;
  /** @type {Element | null} */
  #opener = null;
  #root;
  #isFloating;
  #session;
  #composer;
  #log;
  /** @type {HTMLElement} */
  #app;
  #styled;

  /** @param {HTMLElement} host */
  constructor(host) {
    const [isPage, isFloating] = ["page", "floating"].map((name) => host.hasAttribute(name));
    const session = new Session({
      // On another site the conversation ends with the tab: that site's next user must not find it.
      lasting: isPage,
      task: host.getAttribute("task"),
      isWatched: () => !document.hidden && !this.#app.hidden,
    });
    this.#root = host.attachShadow({ mode: "open" });
    this.#isFloating = isFloating;
    this.#session = session;
    this.#composer = composer(session);
    this.#log = log(session);
    this.#app = h(
      "div",
      { class: "app", hidden: true, ...(isFloating && { role: "dialog", "aria-label": "askwhy" }) },
      header(session, { heading: isPage ? "h1" : "h2", onClose: isFloating ? () => this.close() : undefined }),
      notices(session),
      h("div", { class: "panes" }, new Editor(session).element, this.#log.element, this.#composer.element),
      this.#log.announcer,
    );
    const look = { class: isFloating ? "frame floating" : "frame", "data-theme": host.getAttribute("theme") };
    const launcher = isFloating && host.getAttribute("launcher") !== "none" && this.#launcher;
    this.#styled = Promise.all(STYLES.map((name) => this.#addStyle(name))).then(() => {
      this.#root.append(h("div", { ...look, lang: "en", dir: "ltr" }, this.#app, launcher));
      if (!isFloating || this.#wasOpen.read()) this.#show(true);
      if (isPage) this.#focus();
    });
    this.#app.addEventListener("keydown", (event) => {
      event.stopPropagation(); // typing here must not trigger the host page's shortcuts
      if (event.key === "Escape" && !event.isComposing) this.close();
    });
    this.#app.addEventListener(
      "dragover",
      (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
    );
    this.#app.addEventListener("drop", (event) => this.#composer.takePhoto(event, event.dataTransfer));
    document.addEventListener("visibilitychange", () => !document.hidden && session.isLoaded && session.refresh());
    this.#keepFocus();
  }

  /** @param {string} name */
  #addStyle(name) {
    const href = new URL(`widget/${name}.css`, BASE).href;
    return new Promise((done) =>
      this.#root.append(h("link", { rel: "stylesheet", href, onload: done, onerror: done })),
    );
  }

  /** Shows the chat, and puts the page's own content to the model. @param {Opening} [opening] */
  async open({ task, input, ask = "why" } = {}) {
    await this.#styled;
    if (this.#app.hidden) this.#opener = this.#root.activeElement ?? document.activeElement;
    this.#show(true);
    this.#focus();
    await this.#started;
    const session = this.#session;
    if (task && session.taskNamed(task)?.name !== task) return session.report(`This server has no task “${task}”.`);
    if (task) session.switchTask(task);
    const { fields = [], questions = [] } = session.task ?? {};
    if (!input || !fields.length) return;
    const field = fields.find(({ optional }) => !optional) ?? fields[0];
    session.send({ input: typeof input === "string" ? { [field.name]: input } : input });
    if (ask && questions.includes(ask)) session.send({ text: QUESTIONS[ask], intent: ask });
  }

  close() {
    if (!this.#isFloating) return;
    this.#show(false);
    (this.#opener instanceof HTMLElement && this.#opener !== document.body ? this.#opener : this.#launcher).focus();
  }

  /** @param {boolean} isOpen */
  #show(isOpen) {
    this.#app.hidden = !isOpen;
    this.#launcher.hidden = isOpen;
    if (this.#isFloating) this.#wasOpen.write(isOpen);
    if (isOpen) this.#started ??= this.#session.start(); // a closed widget asks the server nothing
  }

  /** On a touch screen, focus in the message box would cover the answer with a keyboard. */
  #focus() {
    (matchMedia("(pointer: coarse)").matches ? this.#log.element : this.#composer.box).focus({ preventScroll: true });
  }

  /** Buttons go away once they are used; whoever was on one must not be dropped at the top of the page. */
  #keepFocus() {
    /** @type {Element | null} */
    let focused = null;
    this.#app.addEventListener("focusin", () => (focused = this.#root.activeElement));
    new MutationObserver(() => {
      if (!focused || focused.checkVisibility?.() !== false) return;
      const isLost = document.activeElement === document.body || document.activeElement === this.#root.host;
      focused = null;
      if (isLost && !this.#app.hidden) this.#focus();
    }).observe(this.#app, { childList: true, subtree: true });
  }
}

class AskWhy extends HTMLElement {
  /** @type {Chat | undefined} */
  chat;

  connectedCallback() {
    this.chat ??= new Chat(this);
  }
}

customElements.define("ask-why", AskWhy);

/** The page's own <ask-why>, or else a floating one. @param {DOMStringMap} settings the script tag's data */
export function mount({ task, theme, launcher }) {
  const tag = /** @type {"div"} */ ("ask-why");
  const element =
    document.querySelector(tag) ?? document.body.appendChild(h(tag, { floating: true, task, theme, launcher }));
  return /** @type {Chat} */ (element instanceof AskWhy ? element.chat : undefined);
}
