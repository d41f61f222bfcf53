// The controls that give a pair its relation. Each of `relations` has a `name`, a `key` and its
// sign as `relation`.

import { h } from "./dom.js";

/** Each relation's letter and its sign, as shortcuts for `relate(item, relation)`. */
export const keysFor = (relations, relate) =>
  Object.fromEntries(
    relations.flatMap((each) =>
      [each.key, each.relation].map((key) => [key, (item) => relate(item, each)]),
    ),
  );

/** `lead` are the words before the buttons, and `current` is the name of the one that is down. */
export function buttonsFor(relations, lead, current, relate) {
  const button = (each) =>
    h(
      "button",
      { "aria-pressed": each.name === current, onclick: () => relate(each) },
      each.name,
      h("kbd", { "aria-hidden": true }, each.key.toUpperCase()),
    );
  const group = { role: "group", "aria-label": "Relation" };
  return h("div.line.relations", group, h("span.muted", lead), relations.map(button));
}
