// The list of distinct terms, the least certain first.

import { ACCEPTED, REJECTED, UNDECIDED } from "../shared/decisions.js";
import { h } from "../shared/dom.js";
import { count, score, tag } from "../shared/format.js";
import { textColumn } from "../shared/list.js";
import { keysFor } from "../shared/relations.js";
import { decisionColumn } from "../shared/verdicts.js";
import { RELATIONS, pickable, relationOf, termDetail } from "./detail.js";
import { NO_MATCH, NO_TERM_FOUND, STATES, SUGGESTED, UNMAPPED } from "./model.js";

const TONES = { [ACCEPTED]: "good", [NO_MATCH]: "bad", [SUGGESTED]: "info", [UNMAPPED]: "doubt" };

const statusOf = (accepted) => (relationOf(accepted) ?? RELATIONS.at(-1)).status;

export function termList(model, workspace, search) {
  const status = (item) => model.verdict(item);
  const state = (item) => model.state(item);
  const label = (item) =>
    model.shown(item) ? model.describe(item, model.shown(item).entity).label : "";

  function changes(item, verdict) {
    const shown = model.shown(item);
    if (verdict === UNDECIDED) return model.clear(item);
    if (!shown) return [];
    if (verdict === REJECTED) return model.reject(item, shown.entity);
    return model.accept(item, shown.entity, shown.relation);
  }

  const noMatch = (item) => workspace.act(model.accept(item, NO_TERM_FOUND), NO_MATCH, item);
  const relate = (item, { relation, status }) =>
    model.shown(item) &&
    workspace.act(model.accept(item, model.shown(item).entity, relation), status, item);
  const actionsOn = (item) => ({
    decide: (verdict) => workspace.decide(item, verdict),
    noMatch: () => (state(item) === NO_MATCH ? workspace.decide(item, UNDECIDED) : noMatch(item)),
    pick: (iri, description) =>
      workspace.act(model.accept(item, iri, "=", description), "picked", item),
    relate: (relation) => relate(item, relation),
    restore: (iri) => workspace.act(model.restore(item, iri), "restored"),
  });

  function statusTag(item) {
    const [accepted] = model.accepted(item);
    if (accepted?.conflict) return tag("conflict", "bad");
    const word = accepted ? statusOf(accepted) : state(item);
    return tag(word, TONES[state(item)]);
  }

  /** A rejection only brings up the next candidate, so a tag tells the row from an untouched one. */
  function termCell(item) {
    const rejected = model.rejected(item).length;
    return [h("span.clip", item.names[0]), rejected > 0 && tag(`${count(rejected)} rejected`)];
  }

  const entityCell = (item) =>
    h(state(item) === UNMAPPED ? "span.clip.muted" : "span.clip", label(item));
  const words = (item, entity) => [
    entity,
    model.describe(item, entity).id,
    model.describe(item, entity).label,
  ];
  return {
    name: "Terms",
    empty: "There are no terms.",
    items: () => model.items,
    text: ({ names }) => names,
    decidedText: (item) => (model.shown(item) ? words(item, model.shown(item).entity) : []),
    columns: [
      textColumn("Term", "1fr", ({ names }) => names[0], { cell: termCell }),
      {
        title: "Rows",
        width: "4.5rem",
        minor: true,
        key: ({ rows }) => rows.length,
        cell: ({ rows }) => count(rows.length),
      },
      textColumn("Entity", "1fr", label, { cell: entityCell, live: true }),
      {
        title: "Confidence",
        width: "8rem",
        minor: true,
        // By the first candidate, so that a decision moves no row.
        key: ({ candidates }) => candidates[0]?.confidence ?? 0,
        cell: (item) => score(model.shown(item)?.confidence),
      },
      textColumn("Status", "8.5rem", state, { cell: statusTag, live: true }),
      decisionColumn(status, (item, verdict) => workspace.decide(item, verdict)),
    ],
    order: { by: "Confidence" },
    filters: [{ name: "Status", values: STATES, of: state }],
    tone: (item) => (status(item) === NO_MATCH ? REJECTED : status(item)),
    status,
    changes,
    inBulk: (item) => state(item) === SUGGESTED,
    pick(item, number) {
      const candidate = pickable(model, item)[number - 1];
      return candidate && model.accept(item, candidate.entity);
    },
    keys: {
      ...keysFor(RELATIONS, relate),
      x: noMatch,
      f: () => workspace.list.detail.querySelector(".find").focus(),
    },
    detail: (item) => termDetail(model, item, search, actionsOn(item)),
  };
}
