// The alignment as it stands: the matcher's result, under a threshold and the curator's decisions.

import { ACCEPTED, REJECTED, UNDECIDED } from "../shared/decisions.js";
import { localName } from "../shared/format.js";
import { numbering, reviewed, statement, unreviewed } from "../shared/rows.js";

export const LEFT_OUT = "left_out";
export const LOWEST_THRESHOLD = 0.05;

const confidence = (pair) => pair.row.confidence ?? 1;
const byConfidence = (a, b) => confidence(b) - confidence(a);
export const isIn = (pair) => pair.status === ACCEPTED || pair.status === UNDECIDED;

class Side {
  #byIri = new Map();

  constructor(records, end) {
    this.entities = records.map((record) => this.#add(record, end));
    for (const entity of this.entities) {
      entity.parents = entity.parents.map((place) => this.entities[place]);
    }
    this.end = end;
  }

  /** An input alignment may name entities that the ontology lacks. */
  get(iri, label) {
    const absent = () => ({ iri, label: label || localName(iri), names: [], parents: [] });
    return this.#byIri.get(iri) ?? this.#add(absent(), this.end);
  }

  #add({ iri, kind, label, names, definition, parents }, end) {
    const entity = {
      iri,
      kind,
      label,
      names,
      definition,
      parents,
      end,
      pairs: [],
      partners: 0,
      settled: 0,
    };
    this.#byIri.set(iri, entity);
    return entity;
  }
}

/**
 * A pair has a `row`, two `ends` and a `status`. Its `origin` is `result`, `spare` (a candidate
 * that a lower threshold lets in) or `candidate`. An entity counts its `partners` in the alignment,
 * and those of them that are `settled`.
 */
export class Model {
  #byId = new Map();

  constructor({ result, decisions, settings, options }) {
    Object.assign(this, { result, decisions, settings, manyToMany: options.manyToMany });
    this.sides = [new Side(result.entities.source, 0), new Side(result.entities.target, 1)];
    const idOf = numbering();
    const pairs = result.correspondences.map((row) =>
      this.#add(row, "result", idOf(statement(row))),
    );
    const candidates = (result.candidates ?? []).map((row) => this.pairOf(row));
    this.pairs = [...pairs, ...this.#spares(pairs, candidates)];
    for (const pair of this.pairs) this.#byId.set(pair.id, pair);
  }

  get threshold() {
    return this.settings.threshold ?? this.result.threshold;
  }

  /** The pair that a row states, which is new only if no other states the same. */
  pairOf(row) {
    const same = ({ row: other }) =>
      other.entity2 === row.entity2 && other.relation === row.relation;
    return (
      this.sides[0].get(row.entity1, row.label1).pairs.find(same) ?? this.#add(row, "candidate")
    );
  }

  update() {
    this.#listDecided();
    for (const { ends } of this.pairs) for (const end of ends) end.partners = end.settled = 0;
    for (const pair of this.pairs) {
      pair.status = this.decisions.verdict(pair.id);
      if (pair.status !== ACCEPTED || pair.row.relation !== "=") continue;
      for (const end of pair.ends) end.settled++;
    }
    this.counts = { [ACCEPTED]: 0, [REJECTED]: 0, [UNDECIDED]: 0, [LEFT_OUT]: 0 };
    for (const pair of this.pairs) {
      if (pair.status === UNDECIDED && this.whyLeftOut(pair)) pair.status = LEFT_OUT;
      if (isIn(pair)) for (const end of pair.ends) end.partners++;
      this.counts[pair.status]++;
    }
  }

  /** Why a pair is not in the alignment, short of a decision on it. */
  whyLeftOut(pair) {
    if (pair.row.known) return undefined;
    if (pair.origin === "candidate") return "it is only a candidate";
    if (!this.manyToMany && (pair.ends[0].settled || pair.ends[1].settled)) {
      return "one of the two has an accepted partner";
    }
    // Confidences are rounded, so one that passed the matcher's threshold may look just short of it.
    const passed = pair.origin === "result" && this.threshold === this.result.threshold;
    const rounding = passed ? 0.0005 : 0;
    return confidence(pair) + rounding < this.threshold ? "it is below the threshold" : undefined;
  }

  /** An entity's pairs that are neither in the alignment nor rejected, best first. */
  candidates(entity) {
    return entity.pairs.filter((pair) => pair.status === LEFT_OUT).sort(byConfidence);
  }

  changes(pair, verdict) {
    const decision =
      verdict === UNDECIDED ? undefined : { verdict, row: reviewed(pair.row, verdict) };
    return [[pair.id ?? statement(pair.row), decision]];
  }

  /** Accepts one pair in the place of another. */
  swap(chosen, former) {
    const dropped = former && isIn(former) ? this.changes(former, REJECTED) : [];
    return [...dropped, ...this.changes(chosen, ACCEPTED)];
  }

  /** In the API's JSON, with the rejections. */
  alignment() {
    const { version, source, target, prefixes, metadata, asides } = this.result;
    const correspondences = this.pairs
      .filter((pair) => pair.status !== LEFT_OUT)
      .map((pair) => this.decisions.all.get(pair.id)?.row ?? pair.row);
    const { threshold } = this;
    return { version, source, target, prefixes, metadata, asides, threshold, correspondences };
  }

  #add(row, origin, id) {
    const ends = [
      this.sides[0].get(row.entity1, row.label1),
      this.sides[1].get(row.entity2, row.label2),
    ];
    const pair = { id, row, ends, origin, status: LEFT_OUT };
    for (const end of ends) end.pairs.push(pair);
    return pair;
  }

  /** The best candidates under the matcher's threshold. Those above it lost to a rival or to repair. */
  #spares(pairs, candidates) {
    const held = pairs.filter((pair) => this.decisions.verdict(pair.id) !== REJECTED);
    const taken = new Set(held.flatMap((pair) => pair.ends));
    const low = (pair) =>
      confidence(pair) >= LOWEST_THRESHOLD && confidence(pair) < this.result.threshold;
    const spares = [];
    for (const pair of candidates.filter(low).sort(byConfidence)) {
      if (pair.origin !== "candidate") continue;
      if (!this.manyToMany && pair.ends.some((end) => taken.has(end))) continue;
      for (const end of pair.ends) taken.add(end);
      spares.push(Object.assign(pair, { origin: "spare", id: statement(pair.row) }));
    }
    return spares;
  }

  /** A decision has its own copy of its row, so it outlasts the result that it was made on. */
  #listDecided() {
    const added = [];
    for (const [id, { row }] of this.decisions.all) {
      if (this.#byId.has(id)) continue;
      let pair = this.pairOf(unreviewed(row));
      if (id !== statement(row) || pair.id) pair = this.#add(unreviewed(row), "candidate");
      this.#byId.set(id, Object.assign(pair, { id }));
      added.push(pair);
    }
    if (added.length) this.pairs = [...this.pairs, ...added];
  }
}
