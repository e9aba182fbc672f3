// The versions of the input at hand, worked out from the turns.

import { button, h } from "./dom.js";
import { inWords } from "./picture.js";
import { clipped, textsOf, verdictText } from "./wording.js";

const STARTS = ["new_input", "example"];
const CHOOSES = ["keep", "undo", "restore"];

/** @param {Input | undefined} a @param {Input | undefined} b */
export function isSame(a, b) {
  if (!a || !b) return a === b;
  return Object.keys({ ...a, ...b }).every((field) => {
    const [ours, theirs] = [textsOf(a[field]), textsOf(b[field])];
    return ours.length === theirs.length && ours.every((text, item) => text === theirs[item]);
  });
}

/**
 * `since` is the turn that brought the original.
 * @param {Turn[]} turns
 * @returns {{versions: Version[], current: Version | null, since: number}}
 */
export function historyOf(turns) {
  /** @type {ReturnType<typeof historyOf>} */
  let history = { versions: [], current: null, since: 0 };
  let task = "";
  /** @param {Input} input */
  const find = (input) => history.versions.find((version) => isSame(version.input, input));
  for (const turn of turns) {
    if (turn.status === "queued") continue;
    if (turn.task !== task) history = { versions: [], current: null, since: turn.id };
    task = turn.task;
    const { input, prediction, edit } = turn;
    if (!input || !prediction) continue;
    const [known, chooses] = [find(input), CHOOSES.includes(turn.intent ?? "")];
    if (STARTS.includes(turn.intent ?? "") || (!known && !chooses))
      history = { versions: [], current: null, since: turn.id };
    if (!find(input)) history.versions.push({ input, prediction });
    if (chooses || !history.current) history.current = find(input) ?? null;
    if (edit && !find(edit.input)) history.versions.push(edit);
  }
  return history;
}

/** The text from just before where it first differs from the original. @param {string[][]} versions */
function excerpt(...versions) {
  const [text, old] = versions.map((texts) => texts.join(" / "));
  let same = 0;
  while (same < text.length && text[same] === old[same]) same++;
  const start = text === old || same < 50 ? 0 : text.lastIndexOf(" ", same - 20) + 1;
  return (start ? "…" : "") + clipped(text.slice(start), 90);
}

/** @param {import("./session.js").Session} session */
export function versionList(session) {
  const { versions, current } = session.history;
  const rows = versions.map((version, index) => {
    const name = index ? `Version ${index + 1}` : "Original";
    const restore = () =>
      session.send({
        text: `Restore ${index ? "" : "the "}${name.toLowerCase()}`,
        intent: "restore",
        input: version.input,
      });
    return h(
      "li",
      { "aria-current": version === current && "true" },
      h("span", { class: "name" }, h("b", {}, name), h("bdi", {}, verdictText(version.prediction))),
      version === current
        ? h("span", { class: "badge" }, "Current")
        : button("Restore", restore, { class: "link", "aria-label": `Restore ${name}` }),
      h(
        "span",
        { class: "excerpt", dir: "auto" },
        excerpt(...[version, versions[0]].map(({ input }) => inWords(input, session.task))),
      ),
    );
  });
  return h("ol", { class: "versions" }, rows);
}
