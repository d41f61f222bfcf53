// The relations that a row may state, and the controls that change it.

import { h } from "../shared/dom.js";

const CLOSE_MATCH = "http://www.w3.org/2004/02/skos/core#closeMatch";

/** Those that a curator can choose. Each `name` says what the target is to the source. */
export const RELATIONS = [
  { name: "equivalent", key: "e", relation: "=" },
  { name: "broader", key: "b", relation: "<" },
  { name: "narrower", key: "n", relation: ">" },
  { name: "close", key: "s", relation: "~", predicate: CLOSE_MATCH },
];

export function relationOf({ row }) {
  if (row.relation === "~" && row.predicate !== CLOSE_MATCH) return "related";
  return RELATIONS.find(({ relation }) => relation === row.relation)?.name ?? "unknown";
}

/** Each relation's letter and its sign, as shortcuts for `relate(pair, relation)`. */
export const relationKeys = (relate) =>
  Object.fromEntries(
    RELATIONS.flatMap((each) =>
      [each.key, each.relation].map((key) => [key, (pair) => relate(pair, each)]),
    ),
  );

export function relationButtons(pair, relate) {
  const button = (each) =>
    h(
      "button",
      { "aria-pressed": each.name === relationOf(pair), onclick: () => relate(each) },
      each.name,
      h("kbd", { "aria-hidden": true }, each.key.toUpperCase()),
    );
  const group = { role: "group", "aria-label": "Relation" };
  return h("div.line.relations", group, h("span.muted", "The target is"), RELATIONS.map(button));
}
