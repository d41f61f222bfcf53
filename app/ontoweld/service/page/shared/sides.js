// Two things side by side, an aspect a row.

import { h } from "./dom.js";

/** A row of the comparison, or nothing if `cell(own, other)` has nothing for either of `pair`. */
export function aspect(title, pair, cell) {
  const cells = pair.map((own, side) => own && cell(own, pair[1 - side]));
  if (!cells.some((content) => content && content.length !== 0)) return false;
  const shown = (content) => (content && content.length !== 0 ? content : h("span.muted", "none"));
  return h(
    "div.aspect",
    h("h4", title),
    cells.map((content) => h("div", shown(content))),
  );
}

export function headings(titles, pair, cell) {
  const side = (own, n) => h(`div.side${n + 1}`, h("h4", titles[n]), cell(own, pair[1 - n]));
  return h("div.aspect.names", pair.map(side));
}
