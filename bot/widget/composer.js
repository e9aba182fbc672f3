// The message box. What is typed in it survives a reload, and comes back if the server refuses it.

import { h, icon } from "./dom.js";
import { stored } from "./storage.js";

/** @param {import("./session.js").Session} session */
export function composer(session) {
  const unsent = stored("sessionStorage", "unsent", "");
  const box = h("textarea", { rows: 1, dir: "auto", "aria-label": "Message", enterkeyhint: "send" });
  const send = h("button", { class: "icon primary", "aria-label": "Send", title: "Send" }, icon("send"));
  const form = h("form", { class: "composer" }, box, send);
  /** @param {string} text */
  const write = (text) => unsent.write((box.value = text));

  box.value = unsent.read();
  box.addEventListener("input", () => unsent.write(box.value));
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!box.value.trim()) return;
    session.send({ text: box.value });
    write("");
  });
  session.addEventListener("refused", (event) => {
    const { text, intent } = /** @type {CustomEvent<Message>} */ (event).detail;
    if (text && !intent) write([box.value, text].filter(Boolean).join("\n"));
  });
  session.addEventListener("change", () => {
    box.placeholder = session.history.current ? "Ask why, or what if…" : "Paste a text, or ask a question";
  });
  return { element: h("div", { class: "foot" }, form), box };
}
