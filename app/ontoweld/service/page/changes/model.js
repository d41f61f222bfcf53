// The proposals, and the adapted alignment under the curator's decisions on them.

import { ACCEPTED, REJECTED, UNDECIDED } from "../shared/decisions.js";
import { numbering, statement } from "../shared/rows.js";

/** The cardinality is left out, since an edit of another row may have changed it. */
const identity = (row) =>
  JSON.stringify([statement(row), row.predicate, row.rejected, withoutCardinality(row).metadata]);
const ENDS = { source: "entity1", target: "entity2" };

function group(items, keysOf) {
  const groups = new Map();
  for (const item of items) {
    for (const key of new Set(keysOf(item))) {
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key).push(item);
    }
  }
  return groups;
}

export class Model {
  constructor({ result, decisions }) {
    Object.assign(this, { result, decisions });
    const rows = result.adapted.correspondences;
    const places = group(rows.keys(), (place) => [identity(rows[place])]);
    const idOf = numbering();
    this.proposals = result.proposals.map((proposal, rank) => {
      const held = proposal.applied ? proposal.new : proposal.old;
      const id = idOf([proposal.old, proposal.new].map((row) => row && statement(row)).join("\n"));
      return {
        ...proposal,
        id,
        rank,
        place: held ? places.get(identity(held))?.shift() : undefined,
      };
    });
    this.byEntity = group(this.proposals, entitiesOf);
    this.changeOf = new Map(
      result.changes.map((change) => [`${change.side} ${change.entity}`, change]),
    );
  }

  status(proposal) {
    return this.decisions.verdict(proposal.id);
  }

  /** An undecided proposal is made, or not, as in the service's own adapted alignment. */
  isMade(proposal) {
    const status = this.status(proposal);
    return status === UNDECIDED ? proposal.applied : status === ACCEPTED;
  }

  proposalsFor({ side, entity }) {
    return this.byEntity.get(`${side} ${entity}`) ?? [];
  }

  changesBehind(proposal) {
    return [...new Set(entitiesOf(proposal))].flatMap((key) => this.changeOf.get(key) ?? []);
  }

  changes(proposal, verdict) {
    return [[proposal.id, verdict === UNDECIDED ? undefined : { verdict }]];
  }

  /** The `alignment` with the chosen edits made, and the `decisions` on its rows. */
  edited() {
    const rows = [...this.result.adapted.correspondences];
    const verdicts = new Map();
    const suggested = new Map();
    const affected = new Set();
    for (const proposal of this.proposals) {
      const status = this.status(proposal);
      if (status === UNDECIDED) continue;
      if (this.isMade(proposal) !== proposal.applied)
        for (const entity of entitiesOf(proposal)) affected.add(entity);
      if (status === REJECTED && !proposal.applied && proposal.old) continue;
      const row = status === ACCEPTED || !proposal.old ? proposal.new : proposal.old;
      if (row && row === proposal.new) verdicts.set(row, status);
      if (row && !proposal.applied && proposal.old) suggested.set(row, statement(proposal.old));
      rows[proposal.place ?? rows.length] = row;
    }
    const edits = this.proposals.filter((proposal) => this.isMade(proposal)).map(inWords);
    const kept = once(rows.filter(Boolean), suggested);
    const checked = (row) =>
      endsOf(row).some((entity) => affected.has(entity)) ? withoutCardinality(row) : row;
    return {
      alignment: { ...this.result.adapted, edits, correspondences: kept.map(checked) },
      decisions: kept
        .filter((row) => verdicts.has(row))
        .map((row) => ({ row: checked(row), verdict: verdicts.get(row) })),
    };
  }
}

/** Reviews of different pairs may suggest one replacement, which is then written for the first only. */
function once(rows, suggested) {
  const asserted = rows.filter((row) => !suggested.has(row) && !row.rejected);
  const origins = new Map(asserted.map((row) => [statement(row), null]));
  return rows.filter((row) => {
    if (!suggested.has(row)) return true;
    if (!origins.has(statement(row))) origins.set(statement(row), suggested.get(row));
    return origins.get(statement(row)) === suggested.get(row);
  });
}

function withoutCardinality(row) {
  const { mapping_cardinality, ...metadata } = row.metadata ?? {};
  return { ...row, metadata };
}

const endsOf = (row) => Object.entries(ENDS).map(([side, end]) => `${side} ${row[end]}`);
const entitiesOf = (proposal) => [proposal.old, proposal.new].filter(Boolean).flatMap(endsOf);

/** What accepting it does, which for a `review` depends on whether it has a replacement. */
export const effect = (proposal) => (!proposal.old ? "add" : proposal.new ? "replace" : "remove");

function inWords(proposal) {
  const rows = [proposal.old, proposal.new].filter(Boolean).map(statement);
  return `${effect(proposal)} ${rows.join(" by ").replaceAll("\t", " ")}: ${proposal.reason}`;
}
