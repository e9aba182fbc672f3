// Every element is made here, and strings only ever become text nodes.

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * An attribute named "on…" is an event listener; one that is false or null is left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} [attributes]
 * @param {(Child | Child[])[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : String(value));
  }
  return fill(element, ...children);
}

/**
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {(Child | Child[])[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren();
  for (const child of children.flat()) if (child) parent.append(child);
  return parent;
}

/**
 * @param {Child | Child[]} label
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {Parameters<typeof h>[1]} [attributes]
 */
export const button = (label, onclick, attributes = {}) =>
  h("button", { type: "button", onclick, ...attributes }, label);

/**
 * @param {keyof typeof ICONS} name
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} onclick
 */
export const iconButton = (name, label, onclick) =>
  button(icon(name), onclick, { class: "icon", "aria-label": label, title: label });

/** Text for screen readers only. @param {string} text */
export const spoken = (text) => h("span", { class: "spoken" }, text);

const ICONS = {
  arrow: "M5 12h14m-5-5 5 5-5 5",
  chevron: "m6 9 6 6 6-6",
  close: "M6 6l12 12M18 6 6 18",
  delete: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5m4-5v5",
  download: "M12 4v11m-5-4 5 5 5-5M5 20h14",
  helpful: "M7 11v9H4v-9h3l4-7c2 0 3 1 3 3l-.5 3H19c1 0 1.7 1 1.5 2l-1.5 6.5c-.2 1-1 1.5-2 1.5H7",
  photo: "M4 5h16v14H4zm0 11 5-5 4 4 2-2 5 5M15.5 9v.1",
  question: "M8 9a4 4 0 1 1 5.8 3.6c-1.1.6-1.8 1.3-1.8 2.4m0 4.4v.1",
  send: "M12 19V5m-6 6 6-6 6 6",
  spark: "m12 3 2 7 7 2-7 2-2 7-2-7-7-2 7-2z",
  warning: "M12 4 2.5 20h19zm0 6v5m0 2.5v.1",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", ICONS[name]);
  return fill(svg, path);
}

/**
 * Set through the style object, which a strict content security policy allows.
 * @template {HTMLElement} Sized
 * @param {Sized} element
 * @param {number} share
 */
export function withShare(element, share) {
  element.style.setProperty("--share", String(share));
  return element;
}
