// The terms of a list, and the curator's decisions on them.
//
// A term's decision is all that was `said` about it: each an `entity` that is accepted under a
// `relation`, or `rejected`. It keeps those `entities`' descriptions, since a search may have found them.

import { ACCEPTED, UNDECIDED } from "../shared/decisions.js";

export const NO_TERM_FOUND = "https://w3id.org/sssom/NoTermFound";
/** With `ACCEPTED`, a term's states, in the words of the exported sheet. */
export const NO_MATCH = "no match";
export const SUGGESTED = "suggested";
export const UNMAPPED = "unmapped";
export const STATES = [ACCEPTED, NO_MATCH, SUGGESTED, UNMAPPED];

const isAnswer = ({ entity, rejected }) => !rejected && entity !== NO_TERM_FOUND;
const isRejection = ({ rejected }) => rejected;
const gist = ({ entity, relation, rejected }) =>
  `${+rejected} ${+(relation !== "=")} ${relation} ${entity}`;

function decisionOf(statements, describe) {
  if (!statements.length) return undefined;
  const said = statements
    .map(({ entity, relation = "=", rejected = false }) => ({ entity, relation, rejected }))
    .sort((a, b) => (gist(a) < gist(b) ? -1 : 1));
  const verdict = said.some(isAnswer) ? ACCEPTED : said.every(isRejection) ? UNDECIDED : NO_MATCH;
  const entities = Object.fromEntries(said.map(({ entity }) => [entity, describe(entity)]));
  return { verdict, said, entities };
}

/** The decisions that came with the sheet, or in the file of earlier ones, as changes. */
export function decisionsInFile({ items, entities }) {
  const decided = items.filter(({ decisions }) => decisions.length);
  return decided.map(({ id, decisions }) => [id, decisionOf(decisions, (iri) => entities[iri])]);
}

export class Model {
  constructor({ result, decisions, settings }) {
    Object.assign(this, { result, decisions, settings, items: result.items });
  }

  get threshold() {
    return this.settings.threshold ?? this.result.threshold;
  }

  verdict(item) {
    return this.decisions.verdict(item.id);
  }

  state(item) {
    const verdict = this.verdict(item);
    if (verdict !== UNDECIDED) return verdict;
    return this.open(item)[0]?.confidence >= this.threshold ? SUGGESTED : UNMAPPED;
  }

  /** What is accepted for a term, an equivalence first, each with what the file said of it. */
  accepted(item) {
    return this.#withFile(item).filter(isAnswer);
  }

  rejected(item) {
    return this.#said(item)
      .filter(
        ({ entity, relation, rejected }) =>
          rejected && relation === "=" && entity !== NO_TERM_FOUND,
      )
      .map(({ entity }) => entity);
  }

  /** The candidates that are not rejected, best first. */
  open(item) {
    const rejected = this.rejected(item);
    return item.candidates.filter(({ entity }) => !rejected.includes(entity));
  }

  /** What "Accept" and "Reject" are about: the accepted entity, or else the best one left. */
  shown(item) {
    const [accepted] = this.accepted(item);
    if (!accepted) return this.verdict(item) === NO_MATCH ? undefined : this.open(item)[0];
    const { entity, relation, conflict } = accepted;
    return {
      ...item.candidates.find((each) => each.entity === entity),
      entity,
      relation,
      conflict,
    };
  }

  others(item) {
    const shown = this.shown(item)?.entity;
    return this.open(item).filter(({ entity }) => entity !== shown);
  }

  /** An entity that the vocabulary lacks has only its IRI. */
  describe(item, iri) {
    const known = this.result.entities[iri] ?? this.decisions.all.get(item.id)?.entities[iri];
    return known ?? { id: iri, label: iri, synonyms: [], definition: "", parents: [] };
  }

  // Each of these gives what `Decisions.apply` takes.

  /** Makes this the term's one answer. `description` is for an entity that a search found. */
  accept(item, entity, relation = "=", description = undefined) {
    const rejections = this.#said(item).filter((each) => each.rejected && each.entity !== entity);
    return this.#say(item, [...rejections, { entity, relation }], { [entity]: description });
  }

  reject(item, entity) {
    const others = this.#said(item).filter((each) => each.entity !== entity);
    return this.#say(item, [...others, { entity, rejected: true }]);
  }

  restore(item, entity) {
    const others = this.#said(item).filter((each) => !(each.rejected && each.entity === entity));
    return this.#say(item, others);
  }

  /** Takes back the answer or, if there is none, the rejections. */
  clear(item) {
    return this.#say(
      item,
      this.verdict(item) === UNDECIDED ? [] : this.#said(item).filter(isRejection),
    );
  }

  /** As `/answer` takes it. */
  get review() {
    const items = this.items.map((item) => ({ ...item, decisions: this.#withFile(item) }));
    return { threshold: this.threshold, items };
  }

  #said(item) {
    return this.decisions.all.get(item.id)?.said ?? [];
  }

  /** A statement that the file made too has its metadata there, and any conflict. */
  #withFile(item) {
    return this.#said(item).map(
      (each) => item.decisions.find((own) => gist(own) === gist(each)) ?? each,
    );
  }

  #say(item, statements, found = {}) {
    return [[item.id, decisionOf(statements, (iri) => found[iri] ?? this.describe(item, iri))]];
  }
}
