// The relations that a row may state, and the controls that change it.

import { buttonsFor, keysFor } from "../shared/relations.js";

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

export const relationKeys = (relate) => keysFor(RELATIONS, relate);

export const relationButtons = (pair, relate) =>
  buttonsFor(RELATIONS, "The target is", relationOf(pair), relate);
