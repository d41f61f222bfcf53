// The lists of a match: its pairs, and each side's unmatched entities.

import { ACCEPTED, REJECTED, UNDECIDED } from "../shared/decisions.js";
import { differenceOf } from "../shared/differences.js";
import { h } from "../shared/dom.js";
import { score, spaced, tag } from "../shared/format.js";
import { filterOn, textColumn } from "../shared/list.js";
import { decisionColumn } from "../shared/verdicts.js";
import { marked } from "../shared/words.js";
import { rivals } from "./candidates.js";
import { detail } from "./detail.js";
import { LEFT_OUT, rankOf } from "./model.js";
import { conflictTag, evidenceOf, leftOutTag, relationTag } from "./reasons.js";
import { RELATIONS, relationKeys, relationOf } from "./relations.js";

const words = (entity) => [entity.iri, entity.label, ...entity.names.map(([text]) => text)];

/** A difference that may change the meaning, in a row that claims to keep it. */
function doubtOf({ row }) {
  const found = row.relation === "=" && differenceOf(row);
  return found && !found.harmless && found.kind;
}

function nameOf(pair, end) {
  const [own, other] = [pair.ends[end].label, pair.ends[1 - end].label];
  return h("span.clip", doubtOf(pair) ? marked(own, other) : own);
}

export function pairList(model, workspace) {
  const kind = (pair) => pair.ends[0].kind;
  const status = (pair) => pair.status;
  const decide = (pair, verdict) => workspace.decide(pair, verdict);
  const target = (pair) => [
    relationTag(pair),
    nameOf(pair, 1),
    conflictTag(pair) || leftOutTag(pair) || (doubtOf(pair) && tag(doubtOf(pair))),
  ];
  const relate = (pair, to) =>
    workspace.act(model.relate(pair, to), `accepted as ${to.name}`, pair);
  const relations = new Set([...RELATIONS.map(({ name }) => name), ...model.pairs.map(relationOf)]);
  return {
    name: "Correspondences",
    empty: "No correspondences. Lower the threshold, or pick from the unmatched entities.",
    items: () => model.pairs,
    belongs: (pair, { Decision }) => pair.status !== LEFT_OUT || Decision === LEFT_OUT,
    text: (pair) => pair.ends.flatMap(words),
    prefixes: model.result.prefixes,
    columns: [
      textColumn("Source", "1fr", (pair) => pair.ends[0].label, {
        cell: (pair) => nameOf(pair, 0),
      }),
      textColumn("Target", "1.3fr", (pair) => pair.ends[1].label, { cell: target }),
      {
        title: "Confidence",
        width: "8rem",
        key: rankOf,
        cell: (pair) => score(pair.row.confidence),
      },
      textColumn("Evidence", "7.2rem", evidenceOf, { minor: true }),
      decisionColumn(status, decide),
    ],
    order: { by: "Confidence" },
    filters: [
      filterOn("Kind", model.pairs, kind),
      filterOn("Evidence", model.pairs, evidenceOf),
      { name: "Relation", values: [...relations], of: relationOf },
      { name: "Decision", values: [UNDECIDED, ACCEPTED, REJECTED, LEFT_OUT], of: status },
    ],
    tone: status,
    status,
    inBulk: () => true,
    changes: (pair, verdict) => model.changes(pair, verdict),
    keys: relationKeys(relate),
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
        onRelate: (to) => relate(pair, to),
        onPick: (chosen) => workspace.act(model.swap(chosen, pair), "picked", pair),
      }),
  };
}

/** Accepting or rejecting an entity here does so to its best candidate. */
export function unmatchedList(model, workspace, end) {
  const { entities } = model.sides[end];
  const best = (entity) => (entity.partners ? undefined : model.candidates(entity)[0]);
  const partner = (entity) => best(entity)?.ends[1 - end].label ?? "";
  const cell = (entity) => {
    const pair = best(entity);
    return (
      pair && [relationTag(pair), nameOf(pair, 1 - end), leftOutTag(pair, { unlessBelow: true })]
    );
  };
  const relate = (entity, pair, to) =>
    pair && workspace.act(model.relate(pair, to), `accepted as ${to.name}`, entity);
  return {
    name: `Unmatched ${["source", "target"][end]}`,
    empty: "Every entity has a partner.",
    items: () => entities,
    belongs: (entity) => !entity.partners,
    text: words,
    prefixes: model.result.prefixes,
    columns: [
      textColumn("Entity", "1fr", (entity) => entity.label),
      textColumn("Best candidate", "1.3fr", partner, { live: true, cell }),
      {
        title: "Confidence",
        width: "8rem",
        live: true,
        key: (entity) => best(entity)?.row.confidence ?? -1,
        cell: (entity) => score(best(entity)?.row.confidence),
      },
      textColumn("Kind", "9rem", (entity) => spaced(entity.kind), { minor: true }),
    ],
    order: { by: "Confidence", descending: true },
    filters: [filterOn("Kind", entities, (entity) => entity.kind)],
    status: (entity) => (entity.partners ? ACCEPTED : UNDECIDED),
    changes: (entity, verdict) => best(entity) && model.changes(best(entity), verdict),
    keys: relationKeys((entity, to) => relate(entity, best(entity), to)),
    pick(entity, number) {
      const chosen = rivals(model, entity)[number - 1];
      return chosen && model.swap(chosen);
    },
    detail(entity) {
      const pair = best(entity);
      return detail(model, {
        entity,
        pair,
        onDecide: (verdict) => workspace.act(model.changes(pair, verdict), verdict, entity),
        onRelate: (to) => relate(entity, pair, to),
        onPick: (chosen) => workspace.act(model.swap(chosen), "picked", entity),
      });
    },
  };
}
