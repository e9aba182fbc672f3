// The message box. What is typed in it survives a reload, and comes back if the server refuses it.

import { h, icon, iconButton } from "./dom.js";
import { choosePhoto } from "./picture.js";
import { stored } from "./storage.js";

/** @param {import("./session.js").Session} session */
export function composer(session) {
  const unsent = stored("sessionStorage", "unsent", "");
  const box = h("textarea", { rows: 1, dir: "auto", "aria-label": "Message", enterkeyhint: "send" });
  const send = h("button", { class: "icon primary", "aria-label": "Send", title: "Send" }, icon("send"));
  const attach = iconButton("photo", "Send a photo", () => choosePhoto(sendPhoto));
  const form = h("form", { class: "composer" }, attach, box, send);
  /** @param {string} text */
  const write = (text) => unsent.write((box.value = text));
  /** With whatever has been typed by the time it is up. @param {File} file */
  async function sendPhoto(file) {
    if (attach.disabled) return;
    attach.disabled = send.disabled = true;
    const photo = await session.upload(file);
    attach.disabled = send.disabled = false;
    if (!photo) return showState();
    session.send({ text: box.value, intent: "new_input", entities: { photo } });
    write("");
  }
  /** @param {Event} event @param {DataTransfer | null} given */
  const takePhoto = (event, given) => {
    if (!given?.files.length || attach.hidden) return;
    event.preventDefault();
    sendPhoto(given.files[0]);
  };
  const showState = () => {
    /** @param {Task} [task] */
    const takesPhotos = (task) => task?.fields.some(({ kind }) => kind === "image");
    const first = takesPhotos(session.task) ? "Paste or drop a photo" : "Paste a text, or ask a question";
    attach.hidden = !session.catalog?.tasks.some(takesPhotos);
    box.placeholder = attach.disabled ? "Sending the photo…" : session.history.current ? "Ask why, or what if…" : first;
  };

  attach.hidden = true;
  // Text copied from a document comes with a picture of itself.
  box.addEventListener("paste", (event) => {
    const { clipboardData: pasted } = event;
    if (!pasted?.types.includes("text/html") || !pasted.getData("text/plain")) takePhoto(event, pasted);
  });
  box.value = unsent.read();
  box.addEventListener("input", () => unsent.write(box.value));
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!box.value.trim() || send.disabled) return;
    session.send({ text: box.value });
    write("");
  });
  session.addEventListener("refused", (event) => {
    const { text, intent } = /** @type {CustomEvent<Message>} */ (event).detail;
    if (text && (!intent || intent === "new_input")) write([box.value, text].filter(Boolean).join("\n"));
  });
  session.addEventListener("change", showState);
  return { element: h("div", { class: "foot" }, form), box, takePhoto };
}
