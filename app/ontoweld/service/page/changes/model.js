// A release's proposals, and what the service says becomes of them under the decisions.

import { ACCEPTED, REJECTED, UNDECIDED } from "../shared/decisions.js";
import { numbering, statement } from "../shared/rows.js";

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

/** The proposals with their ids, which hold wherever the same edit is proposed. */
export function identified(proposals) {
  const idOf = numbering();
  return proposals.map((proposal, rank) => {
    const id = idOf([proposal.old, proposal.new].map((row) => row && statement(row)).join("\n"));
    return { ...proposal, id, rank };
  });
}

export class Model {
  /** The service's latest answer. */
  answer = undefined;
  findings = [];
  #findingsByRow = new Map();

  constructor({ result, decisions }) {
    Object.assign(this, { result, decisions, proposals: identified(result.proposals) });
    this.byEntity = group(this.proposals, entitiesOf);
    this.changeOf = new Map(
      result.changes.map((change) => [`${change.side} ${change.entity}`, change]),
    );
  }

  status(proposal) {
    return this.decisions.verdict(proposal.id);
  }

  /** As `/adapt` takes them. */
  get verdicts() {
    const having = (status) =>
      this.proposals.filter((each) => this.status(each) === status).map((each) => each.rank);
    return { [ACCEPTED]: having(ACCEPTED), [REJECTED]: having(REJECTED) };
  }

  /** How many decisions are on proposals that this result lacks. */
  get idle() {
    const ids = new Set(this.proposals.map(({ id }) => id));
    return [...this.decisions.all.keys()].filter((id) => !ids.has(id)).length;
  }

  /** `statuses` are the proposals' as they were when the service was asked. */
  take(answer, statuses) {
    this.answer = answer;
    for (const proposal of this.proposals) {
      proposal.outcome = { ...answer.outcomes[proposal.rank], to: statuses[proposal.rank] };
    }
    // A finding that stays is the same object, so that it stays selected.
    const before = new Map(this.findings.map((each) => [JSON.stringify(each), each]));
    this.findings = answer.findings.map((each) => {
      const same = before.get(JSON.stringify(each));
      before.delete(JSON.stringify(each));
      return same ?? each;
    });
    this.#findingsByRow = group(this.findings, pairsOf);
  }

  /** The proposal as it stands. Until the service has answered, a verdict holds as it was given. */
  current(proposal) {
    const { outcome, old } = proposal;
    const status = this.status(proposal);
    const expected = status === UNDECIDED ? proposal.applied : status === ACCEPTED;
    const applied = outcome?.to === status ? outcome.applied : expected;
    return { ...proposal, ...outcome, ...(!old && { new: proposal.new }), applied };
  }

  proposalsFor({ side, entity }) {
    return this.byEntity.get(`${side} ${entity}`) ?? [];
  }

  /** Those that put in or take out a row of this finding. */
  proposalsBehind(finding) {
    const pairs = pairsOf(finding);
    const near = new Set(
      rowsOf(finding)
        .flatMap(endsOf)
        .flatMap((end) => this.byEntity.get(end) ?? []),
    );
    const concerns = (proposal) =>
      [proposal.old, proposal.new].some((row) => row && pairs.includes(statement(row)));
    return [...near].filter((proposal) => concerns(this.current(proposal)));
  }

  findingsOn(proposal) {
    const current = this.current(proposal);
    const exported = current.applied ? current.new : current.old;
    return (exported && this.#findingsByRow.get(statement(exported))) ?? [];
  }

  changesBehind(proposal) {
    return [...new Set(entitiesOf(proposal))].flatMap((key) => this.changeOf.get(key) ?? []);
  }

  changes(proposal, verdict) {
    return [[proposal.id, verdict === UNDECIDED ? undefined : { verdict }]];
  }
}

const rowsOf = (finding) => [finding.row, ...finding.other_rows];
const pairsOf = (finding) => rowsOf(finding).map(statement);
const endsOf = (row) => Object.entries(ENDS).map(([side, end]) => `${side} ${row[end]}`);
const entitiesOf = (proposal) => [proposal.old, proposal.new].filter(Boolean).flatMap(endsOf);
