// The lists of a match: its pairs, and each side's unmatched entities.

import { ACCEPTED, REJECTED, UNDECIDED } from "../shared/decisions.js";
import { h } from "../shared/dom.js";
import { score, spaced, tag } from "../shared/format.js";
import { filterOn, textColumn } from "../shared/list.js";
import { decisionColumn } from "../shared/verdicts.js";
import { rivals } from "./candidates.js";
import { conflictOf, detail, evidenceOf, relationOf, whyLeftOut } from "./detail.js";
import { LEFT_OUT } from "./model.js";

const words = (entity) => [entity.iri, entity.label, ...entity.names.map(([text]) => text)];

export function pairList(model, workspace) {
  const kind = (pair) => pair.ends[0].kind;
  const status = (pair) => pair.status;
  const decide = (pair, verdict) => workspace.decide(pair, verdict);
  const target = (pair) => [
    relationOf(pair) && tag(relationOf(pair)),
    h("span.clip", pair.ends[1].label),
    conflictOf(pair) && tag("conflict", "doubt"),
    whyLeftOut(pair) && tag(spaced(whyLeftOut(pair).code), "doubt"),
  ];
  return {
    name: "Correspondences",
    empty: "No correspondences. Lower the threshold, or pick from the unmatched entities.",
    items: () => model.pairs,
    belongs: (pair, { Decision }) => pair.status !== LEFT_OUT || Decision === LEFT_OUT,
    text: (pair) => pair.ends.flatMap(words),
    columns: [
      textColumn("Source", "1fr", (pair) => pair.ends[0].label),
      textColumn("Target", "1fr", (pair) => pair.ends[1].label, { cell: target }),
      {
        title: "Confidence",
        width: "102px",
        key: (pair) => pair.row.confidence ?? 1,
        cell: (pair) => score(pair.row.confidence),
      },
      textColumn("Evidence", "92px", evidenceOf, { minor: true }),
      decisionColumn(status, decide),
    ],
    order: { by: "Confidence" },
    filters: [
      filterOn("Kind", model.pairs, kind),
      filterOn("Evidence", model.pairs, evidenceOf),
      { name: "Decision", values: [UNDECIDED, ACCEPTED, REJECTED, LEFT_OUT], of: status },
    ],
    tone: status,
    status,
    inBulk: () => true,
    changes: (pair, verdict) => model.changes(pair, verdict),
    pick(pair, number) {
      const chosen = rivals(model, pair.ends[0], pair)[number - 1];
      return chosen && model.swap(chosen, pair);
    },
    detail: (pair) =>
      detail(model, {
        entity: pair.ends[0],
        pair,
        current: pair,
        onDecide: (verdict) => decide(pair, verdict),
        onPick: (chosen) => workspace.act(model.swap(chosen, pair), "picked", pair),
      }),
  };
}

/** Accepting or rejecting an entity here does so to its best candidate. */
export function unmatchedList(model, workspace, end) {
  const { entities } = model.sides[end];
  const best = (entity) => (entity.partners ? undefined : model.candidates(entity)[0]);
  const partner = (entity) => best(entity)?.ends[1 - end].label ?? "";
  return {
    name: `Unmatched ${["source", "target"][end]}`,
    empty: "Every entity has a partner.",
    items: () => entities,
    belongs: (entity) => !entity.partners,
    text: words,
    columns: [
      textColumn("Entity", "1fr", (entity) => entity.label),
      textColumn("Best candidate", "1fr", partner, { live: true }),
      {
        title: "Confidence",
        width: "102px",
        live: true,
        key: (entity) => best(entity)?.row.confidence ?? -1,
        cell: (entity) => score(best(entity)?.row.confidence),
      },
      textColumn("Kind", "116px", (entity) => spaced(entity.kind), { minor: true }),
    ],
    order: { by: "Confidence", descending: true },
    filters: [filterOn("Kind", entities, (entity) => entity.kind)],
    status: (entity) => (entity.partners ? ACCEPTED : UNDECIDED),
    changes: (entity, verdict) => best(entity) && model.changes(best(entity), verdict),
    pick(entity, number) {
      const chosen = rivals(model, entity)[number - 1];
      return chosen && model.swap(chosen);
    },
    detail: (entity) =>
      detail(model, {
        entity,
        pair: best(entity),
        onDecide: (verdict) => workspace.decide(entity, verdict),
        onPick: (chosen) => workspace.act(model.swap(chosen), "picked", entity),
      }),
  };
}
