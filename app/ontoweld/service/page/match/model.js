// What a review shows: the matcher's result, the curator's decisions, and the service's last answer.

import { ACCEPTED, REJECTED, UNDECIDED } from "../shared/decisions.js";
import { localName } from "../shared/format.js";
import { identified, statement } from "../shared/rows.js";

export const LEFT_OUT = "left_out";

const confidence = (pair) => pair.row.confidence ?? 1;
const byConfidence = (a, b) => confidence(b) - confidence(a);
export const isIn = (pair) => pair.status === ACCEPTED || pair.status === UNDECIDED;

const withSameEnds = ({ ends }) => ends[0].pairs.filter((pair) => pair.ends[1] === ends[1]);

/** A pair keeps its place in the order when the curator gives it another relation. */
export const rankOf = (pair) =>
  pair.row.confidence ?? Math.min(...withSameEnds(pair).map(confidence), 1);

/** The pair with these ends. One that only the curator proposes joins the model once decided. */
export function ownPair(ends, relation = "=", predicate = undefined) {
  const known = withSameEnds({ ends }).find(({ row }) => row.relation === relation);
  const [{ iri: entity1, label: label1, kind }, { iri: entity2, label: label2 }] = ends;
  const row = { entity1, entity2, relation, predicate, label1, label2, kind };
  return known ?? { id: statement(row), ends, row };
}

class Side {
  #byIri = new Map();

  constructor(records, end) {
    const all = records.map((record) => this.#add(record, end));
    for (const entity of all) entity.parents = entity.parents.map((place) => all[place]);
    /** Those in scope. The others are only context. */
    this.entities = all.filter((_, place) => !records[place].out_of_scope);
    this.end = end;
  }

  labelOf(iri) {
    return this.#byIri.get(iri)?.label;
  }

  /** An input alignment may name entities that the ontology lacks. */
  get(iri, label) {
    const absent = () => ({ iri, label: label || localName(iri), names: [], parents: [] });
    return this.#byIri.get(iri) ?? this.#add(absent(), this.end);
  }

  #add({ iri, kind, label, names, definition, parents }, end) {
    const entity = { iri, kind, label, names, definition, parents, end, pairs: [], partners: 0 };
    this.#byIri.set(iri, entity);
    return entity;
  }
}

/**
 * A pair has an `id`, a `row`, two `ends` and a `status`. Its `outcome` is its row in the service's
 * last answer, with any `conflict`, or the `reason` why it is left out. An entity counts its
 * `partners` in the alignment.
 */
export class Model {
  /** Those that are decided or in the answer. The other candidates are found by their entities. */
  pairs = [];
  #byId = new Map();
  #answered = [];

  constructor({ result, decisions, settings }) {
    Object.assign(this, { result, decisions, settings });
    this.sides = [new Side(result.entities.source, 0), new Side(result.entities.target, 1)];
    for (const [id, row] of identified(result.correspondences)) this.#pair(id, row);
    this.take(result);
    for (const row of result.candidates ?? []) this.#pair(statement(row), row);
    for (const pair of this.#byId.values()) pair.offered = true;
  }

  get threshold() {
    return this.settings.threshold ?? this.result.threshold;
  }

  /** Shows an alignment in the API's JSON. */
  take({ correspondences, left_out: leftOut = [] }) {
    for (const pair of this.#answered) pair.outcome = undefined;
    const held = identified(correspondences);
    const others = leftOut.map((row) => [statement(row), row]);
    // A pair that is in both has a row of its own, such as a rejection.
    const outcomes = new Map([...others, ...held]);
    this.#answered = [...outcomes].map(([id, outcome]) =>
      Object.assign(this.#pair(id, outcome), { outcome }),
    );
  }

  /** A decision shows at once. What it does to other pairs shows with the next answer. */
  update() {
    const decided = [...this.decisions.all].map(([id, { row }]) => this.#pair(id, row));
    const pairs = new Set([...this.#answered, ...decided]);
    for (const pair of this.pairs) {
      pair.status = LEFT_OUT;
      for (const end of pair.ends) end.partners = 0;
    }
    // The lists sort again whenever they are given another array.
    if (pairs.size !== this.pairs.length || !this.pairs.every((pair) => pairs.has(pair))) {
      this.pairs = [...pairs].sort((a, b) => a.place - b.place);
    }
    this.counts = { [ACCEPTED]: 0, [REJECTED]: 0, [UNDECIDED]: 0, [LEFT_OUT]: 0 };
    const accepted = decided.filter(({ id }) => this.decisions.verdict(id) === ACCEPTED);
    const overruled = new Set(accepted.flatMap(withSameEnds));
    for (const pair of this.pairs) {
      pair.status = this.#status(pair, overruled.has(pair));
      if (isIn(pair)) for (const end of pair.ends) end.partners++;
      this.counts[pair.status]++;
    }
  }

  /** The result's pairs for an entity that are neither in the alignment nor rejected, best first. */
  candidates(entity) {
    const answers = (other) =>
      isIn(other) || (other.status === REJECTED && other.row.relation === "~");
    const isOpen = (pair) =>
      pair.offered && pair.status === LEFT_OUT && !withSameEnds(pair).some(answers);
    return entity.pairs.filter(isOpen).sort(byConfidence);
  }

  /** A decision has its own copy of its row, so it outlasts the result that it was made on. */
  changes(pair, verdict) {
    const { row } = this.decisions.all.get(pair.id) ?? pair;
    return [[pair.id, verdict === UNDECIDED ? undefined : { verdict, row }]];
  }

  /** Accepts one pair in the place of another. */
  swap(chosen, former) {
    const dropped = former && isIn(former) ? this.changes(former, REJECTED) : [];
    return [...dropped, ...this.changes(chosen, ACCEPTED)];
  }

  /** Accepts a pair's ends in a relation. Only a given row has to be rejected to make way. */
  relate(pair, { relation, predicate }) {
    const chosen = relation === pair.row.relation ? pair : ownPair(pair.ends, relation, predicate);
    const makeWay = (other) => {
      if (other.row.relation === relation || !isIn(other)) return [];
      if (other.outcome?.known) return other === pair ? this.changes(other, REJECTED) : [];
      return other.status === ACCEPTED ? this.changes(other, UNDECIDED) : [];
    };
    return [...withSameEnds(pair).flatMap(makeWay), ...this.changes(chosen, ACCEPTED)];
  }

  #status({ id, row, outcome }, hasOtherRelation) {
    const verdict = this.decisions.verdict(id);
    if (verdict !== UNDECIDED) return verdict;
    if (outcome.reason || (hasOtherRelation && !outcome.known)) return LEFT_OUT;
    return row.rejected && outcome.rejected ? REJECTED : UNDECIDED;
  }

  #pair(id, row) {
    if (this.#byId.has(id)) return this.#byId.get(id);
    const ends = [
      this.sides[0].get(row.entity1, row.label1),
      this.sides[1].get(row.entity2, row.label2),
    ];
    const place = withSameEnds({ ends })[0]?.place ?? this.#byId.size;
    const pair = { id, row, ends, place, status: LEFT_OUT };
    for (const end of ends) end.pairs.push(pair);
    this.#byId.set(id, pair);
    return pair;
  }
}
