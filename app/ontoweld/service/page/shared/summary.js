// What was read from an ontology, and warnings.

import { h, meter } from "./dom.js";
import { count, percent, plural, spaced } from "./format.js";

const OPEN_WARNINGS = 2;

export function warnings(texts) {
  if (!texts.length) return false;
  const list = h(
    "ul",
    texts.map((text) => h("li", text)),
  );
  if (texts.length <= OPEN_WARNINGS) return h("div.warnings", list);
  return h("details.warnings", h("summary", plural(texts.length, "warning")), list);
}

export function contents({ syntax, counts, deprecated, labelled, languages }) {
  const kinds = Object.entries(counts).filter(([, number]) => number);
  return [
    kinds.map(([kind, number]) => plural(number, spaced(kind))).join(", ") || "no entities",
    deprecated && `${count(deprecated)} deprecated`,
    `${percent(labelled)} labelled`,
    languages.slice(0, 4).join(", ") + (languages.length > 4 ? ", …" : ""),
    syntax,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** How much of a `whole` is done, as a share and a bar, and then in `words`. */
export function coverage(part, whole, words) {
  const share = part / (whole || 1);
  return [h("strong", percent(share)), meter(share), `${count(part)} of ${words}`];
}

export function card(title, note, ...content) {
  const heading = h("header.line", h("h3", title), h("span.muted.clip", note));
  return h("section.card", { "aria-label": title }, heading, content);
}
