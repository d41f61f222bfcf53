// Building elements. A string always becomes a text node, so no label is ever read as markup.

/** `h("p.note", {title}, ...children)`. Attributes named `onTYPE` are listeners. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  if (tag === "button") element.type = "button";
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (value === undefined || value === null) continue;
    else if (name.startsWith("aria-")) element.setAttribute(name, value);
    else if (value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

/** Replaces an element's children, leaving out `false`, `null` and `undefined`. */
export function fill(element, ...children) {
  const present = (child) => child !== false && child !== null && child !== undefined;
  element.replaceChildren(...children.flat(Infinity).filter(present));
  return element;
}

/** So much of a tall element shows what it is about. */
const GLIMPSE_PX = 120;

/** Whether its middle can be seen or, of a tall one, a good part. */
export function isOnScreen(element) {
  const { left, right, top, bottom, height } = element.getBoundingClientRect();
  const margin = Math.min(height / 2, GLIMPSE_PX);
  const y = Math.min(Math.max(innerHeight / 2, top + margin), bottom - margin);
  return element.contains(document.elementFromPoint((left + right) / 2, y));
}

export const byId = (id) => document.getElementById(id);

let ids = 0;
export const newId = () => `e${++ids}`;

/** Tells screen readers. */
export const announce = (text) => fill(byId("status"), text);

export function meter(share) {
  return h("span.meter", h("span", { style: { width: `${100 * share}%` } }));
}
