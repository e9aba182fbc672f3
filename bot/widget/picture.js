// A photo with its hidden parts and marked regions; and choosing a photo.

import { h } from "./dom.js";

const SMALLEST = 0.02; // a drag shorter than this share of the photo was a click

/** @param {string} name @returns {Box[]} */
const hiddenIn = (name) =>
  (name.split("#hide=")[1]?.split(";") ?? []).map((box) => /** @type {Box} */ (box.split(",").map(Number)));

/** @param {HTMLElement} element @param {Box} box */
function placed(element, [left, top, right, bottom]) {
  element.style.inset = [top, 1 - right, 1 - bottom, left].map((share) => `${100 * share}%`).join(" ");
  return element;
}

/**
 * With `onHide`, dragging over it draws a box, and gives the photo's name with that box hidden.
 * @param {import("./session.js").Session} session
 * @param {string} name
 * @param {{regions?: Region[], onHide?: (name: string) => void}} [options]
 */
export function picture(session, name, { regions = [], onHide } = {}) {
  const hidden = hiddenIn(name);
  const described = hidden.length ? `The photo, with ${hidden.length} part(s) hidden` : "The photo";
  // A canvas, because a host page's policy may forbid images from anywhere else.
  const canvas = h("canvas", { role: "img", "aria-label": described });
  const element = h(
    "div",
    { class: onHide ? "picture drawable" : "picture" },
    canvas,
    hidden.map((box) => placed(h("span", { class: "covered" }), box)),
    regions.map(({ box, name }, index) =>
      placed(h("span", { class: "region" }, h("b", {}, `${index + 1} ${name ?? ""}`.trim())), box),
    ),
  );
  session.photo(name).then((bitmap) => {
    if (!bitmap) return;
    [canvas.width, canvas.height] = [bitmap.width, bitmap.height];
    element.style.setProperty("--shape", String(bitmap.width / bitmap.height));
    canvas.getContext("2d")?.drawImage(bitmap, 0, 0);
  });
  if (onHide) drawable(element, (box) => onHide(`${name}${hidden.length ? ";" : "#hide="}${box.join(",")}`));
  return element;
}

/** @param {HTMLElement} element @param {(box: Box) => void} onBox */
function drawable(element, onBox) {
  /** @param {PointerEvent} event */
  const at = ({ clientX, clientY }) => {
    const { left, top, width, height } = element.getBoundingClientRect();
    const shares = [(clientX - left) / width, (clientY - top) / height];
    return shares.map((share) => Number(Math.min(Math.max(share, 0), 1).toFixed(3)));
  };
  element.onpointerdown = (start) => {
    const [[x, y], outline] = [at(start), h("span", { class: "covered" })];
    /** @param {PointerEvent} event @returns {Box} */
    const boxTo = (event) => {
      const [toX, toY] = at(event);
      return [Math.min(x, toX), Math.min(y, toY), Math.max(x, toX), Math.max(y, toY)];
    };
    element.setPointerCapture(start.pointerId);
    element.onpointermove = (event) => element.append(placed(outline, boxTo(event)));
    element.onpointerup = element.onpointercancel = (event) => {
      const box = boxTo(event);
      element.onpointermove = element.onpointerup = element.onpointercancel = null;
      outline.remove();
      if (event.type === "pointerup" && box[2] - box[0] > SMALLEST && box[3] - box[1] > SMALLEST) onBox(box);
    };
  };
}

/** Opens the system's file dialog. @param {(file: File) => void} onFile */
export function choosePhoto(onFile) {
  const input = h("input", { type: "file", accept: "image/*,.heic,.heif" });
  input.onchange = () => input.files?.[0] && onFile(input.files[0]);
  input.click();
}

/** An input in words: a photo's name means nothing to a reader. @param {Input} input @param {Task} [task] */
export function inWords(input, task) {
  const photo = task?.fields.find(({ kind }) => kind === "image")?.name;
  return Object.entries(input).flatMap(([field, value]) => {
    const parts = field === photo && hiddenIn(String(value)).length;
    return field !== photo ? value : parts ? `Photo, ${parts} part(s) hidden` : "Photo";
  });
}
