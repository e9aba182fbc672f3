// The top bar, and the lines under it that say when something is wrong.

import { BASE } from "./api.js";
import { button, fill, h, icon, iconButton } from "./dom.js";
import { progressBar } from "./exchange.js";

/** @typedef {import("./session.js").Session} Session */

/** @param {Session} session @param {{heading: "h1" | "h2", onClose?: () => void}} options */
export function header(session, { heading, onClose }) {
  const picker = h("select", { "aria-label": "Task", hidden: true });
  picker.addEventListener("change", () => session.switchTask(picker.value));
  const download = iconButton("download", "Download the transcript", async () => {
    const transcript = await session.transcript();
    if (!transcript) return;
    const link = h("a", { href: URL.createObjectURL(transcript), download: "askwhy-transcript.txt" });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  });
  const confirm = h(
    "dialog",
    { "aria-labelledby": "erase", onkeydown: (/** @type {Event} */ event) => event.stopPropagation() },
    h("h2", { id: "erase" }, "Delete this conversation?"),
    h("p", {}, "Its messages, inputs and answers are erased from the server. This cannot be undone."),
    h(
      "form",
      { method: "dialog", class: "actions" },
      h("button", {}, "Keep it"),
      h("button", { class: "danger", onclick: () => session.erase() }, "Delete"),
    ),
  );
  const erase = iconButton("delete", "Delete this conversation", () => confirm.showModal());
  session.addEventListener("change", () => {
    const tasks = session.catalog?.tasks ?? [];
    if (!picker.length)
      fill(
        picker,
        tasks.map(({ name, description }) => h("option", { value: name, title: description }, name)),
      );
    picker.hidden = tasks.length < 2;
    if (picker.value !== session.task?.name) picker.value = session.task?.name ?? "";
    download.disabled = erase.disabled = !session.turns.length;
  });
  const logo = h("img", { src: new URL("widget/icon.svg", BASE).href, alt: "", width: 24, height: 24 });
  const close = onClose && iconButton("close", "Close", onClose);
  return h(
    "div",
    { class: "top" },
    h(heading, { class: "brand" }, logo, "askwhy"),
    picker,
    download,
    erase,
    close,
    confirm,
  );
}

/** @param {Session} session */
export function notices(session) {
  const [state, bar, problem] = [
    h("span", { role: "status" }),
    h("span", { class: "bar" }),
    h("div", { role: "alert" }),
  ];
  const connection = h("div", { class: "notice" }, state, bar);
  let shownProblem = "";
  session.addEventListener("change", () => {
    const { progress, state: name } = session.connection;
    const text = {
      ready: "",
      starting: `Starting up: ${progress?.doing}…`,
      down: "Can’t reach the server. Reconnecting…",
    }[name];
    connection.dataset.state = name;
    if (state.textContent !== text) state.textContent = text;
    fill(bar, progress?.share != null && progressBar(progress));
    if (session.problem === shownProblem) return;
    shownProblem = session.problem;
    const dismiss = button("Dismiss", () => session.report(""), { class: "link" });
    fill(
      problem,
      shownProblem &&
        h("div", { class: "notice", "data-state": "down" }, icon("warning"), h("span", {}, shownProblem), dismiss),
    );
  });
  return h("div", { class: "notices" }, connection, problem);
}
