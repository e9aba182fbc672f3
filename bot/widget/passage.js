// The input's own text in a reply: with highlights, or as a diff.

import { button, h, withShare } from "./dom.js";

const CONTEXT = 120; // characters kept beside a mark when the text between marks is folded
const FOCUSABLE = 12; // more highlights than this would be a maze to tab through

/**
 * Each run of text knows its offset, so that a click can be traced back to the input.
 * @param {string} text
 * @param {number} start
 */
const run = (text, start) => h("span", { "data-start": start }, text);

/**
 * A long stretch with nothing marked in it, shown as its ends and a button.
 * @param {string} text
 * @param {number} start
 * @param {{first: boolean, last: boolean}} place
 */
export function folded(text, start, { first, last }) {
  const head = first && !last ? 0 : text.indexOf(" ", first ? 4 * CONTEXT : CONTEXT) + 1;
  const tail = last ? text.length : text.lastIndexOf(" ", text.length - CONTEXT);
  if (tail - head < 2 * CONTEXT || (!head && (last || !first))) return [run(text, start)];
  const middle = text.slice(head, tail);
  const unfold = button(
    `… ${middle.trim().split(/\s+/).length.toLocaleString("en")} more words`,
    () => {
      const shown = run(middle, start + head);
      shown.tabIndex = -1;
      unfold.replaceWith(shown);
      shown.focus({ preventScroll: true });
    },
    { class: "fold" },
  );
  return [run(text.slice(0, head), start), unfold, run(text.slice(tail), start + tail)];
}

/** @param {HighlightedBlock} block @param {boolean} canPick */
export function highlighted({ text, highlights, unread, fact, foil }, canPick) {
  const strongest = highlights.reduce((most, { weight }) => Math.max(most, Math.abs(weight)), 0);
  const isFew = highlights.length <= FOCUSABLE;
  const visible = highlights.filter(({ weight }) => weight && Math.abs(weight) >= (isFew ? 0 : 0.05 * strongest));
  const marks = [...visible, ...unread.map(([start, end]) => ({ start, end, weight: 0 }))].sort(
    (a, b) => a.start - b.start,
  );
  // The server counts code points, and strings here count UTF-16 units.
  const offsets = [0];
  for (const character of text) offsets.push(offsets[offsets.length - 1] + character.length);
  const meanings = {
    for: `for ${fact ?? "the answer"}`,
    against: foil ? `for ${foil}` : "against",
    unread: "not read by the model",
  };
  const [pieces, used] = [/** @type {Node[]} */ ([]), new Set()];
  let position = 0;
  for (const { weight, ...mark } of marks) {
    const [start, end] = [Math.max(position, offsets[mark.start]), offsets[mark.end]];
    if (start >= end) continue;
    const [side, words] = [weight > 0 ? "for" : weight < 0 ? "against" : "unread", text.slice(start, end)];
    const meaning = meanings[/** @type {keyof typeof meanings} */ (side)];
    const operable = canPick && isFew && { role: "button", tabindex: 0, "aria-label": `${words}: ${meaning}` };
    pieces.push(...folded(text.slice(position, start), position, { first: !position, last: false }));
    pieces.push(
      weight
        ? withShare(
            h("mark", { class: side, title: meaning, "data-start": start, ...operable }, words),
            Math.abs(weight) / strongest,
          )
        : h("span", { class: side, title: meaning }, folded(words, start, { first: false, last: true })),
    );
    used.add(side);
    position = end;
  }
  pieces.push(...folded(text.slice(position), position, { first: !position, last: true }));
  const keys = Object.entries(meanings).filter(([side]) => used.has(side));
  return [
    h("p", { class: "passage", dir: "auto" }, pieces),
    used.size > 0 &&
      h(
        "div",
        { class: "legend" },
        keys.map(([side, meaning]) => h("span", {}, h("i", { class: `key ${side}` }), h("bdi", {}, meaning))),
      ),
  ];
}

/** @param {DiffBlock} block */
export function diff({ segments }) {
  const pieces = segments.flatMap(([kind, text], index) =>
    kind === "same"
      ? folded(text, 0, { first: index === 0, last: index === segments.length - 1 })
      : h(kind === "removed" ? "del" : "ins", {}, folded(text, 0, { first: true, last: true })),
  );
  return h("p", { class: "passage", dir: "auto" }, pieces);
}
