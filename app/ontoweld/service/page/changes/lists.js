// The lists of a release: the changes near the alignment, the proposals, what a check of the
// export finds, and the other changes.

import { ACCEPTED, REJECTED, UNDECIDED } from "../shared/decisions.js";
import { localName, score } from "../shared/format.js";
import { filterOn, textColumn } from "../shared/list.js";
import { decisionColumn } from "../shared/verdicts.js";
import { changeDetail, findingDetail, otherDetail, proposalDetail } from "./detail.js";
import { BASIS_WORDS, actionTag, basisTag, basisWord, severityTag } from "./tags.js";

const ACTIONS = ["replace", "remove", "review", "add"];

const scoreColumn = (title, key) => ({
  title,
  width: "8rem",
  key,
  cell: (item) => score(key(item)),
});

function differences(items) {
  return {
    items: () => items,
    text: (change) => [change.label, change.entity, change.old?.label],
    columns: [
      textColumn("Entity", "3fr", (change) => change.label),
      textColumn("Change", "2fr", (change) => change.kinds.join(", ")),
      textColumn("Side", "5rem", (change) => change.side, { minor: true }),
    ],
    filters: [
      filterOn("Change", items, (change) => change.kinds),
      filterOn("Side", items, (change) => change.side),
    ],
  };
}

/** For a list whose items have proposals, which `detail(model, item, decide)` shows. */
function throughProposals(model, workspace, proposalsOf, detail) {
  // By key, only a proposal that is alone, and so in plain view, is decided on.
  const only = (item) => proposalsOf(item).length === 1 && proposalsOf(item)[0];
  const decide = (proposal, verdict) => workspace.act(model.changes(proposal, verdict), verdict);
  return {
    status: (item) => (only(item) ? model.status(only(item)) : UNDECIDED),
    changes: (item, verdict) => (only(item) ? model.changes(only(item), verdict) : []),
    detail: (item) => detail(model, item, decide),
  };
}

export function changeList(model, workspace) {
  const list = differences(model.result.changes);
  const proposalsOf = (change) => model.proposalsFor(change);
  const deciding = throughProposals(model, workspace, proposalsOf, changeDetail);
  const { status } = deciding;
  const outlook = (change) => (change.needs_change ? "needs_an_edit" : "likely_harmless");
  const actions = (change) => proposalsOf(change).map((each) => model.current(each).action);
  const proposed = (change) => {
    const [action, ...others] = actions(change);
    return action && [actionTag({ action }), others.length > 0 && `+${others.length}`];
  };
  return {
    ...list,
    ...deciding,
    name: "Changes",
    empty: "No change is near the alignment.",
    columns: [
      ...list.columns,
      textColumn("Proposal", "8rem", (change) => actions(change).join(), {
        cell: proposed,
        live: true,
      }),
      scoreColumn("Probability", (change) => change.probability),
    ],
    order: { by: "Probability", descending: true },
    filters: [...list.filters, filterOn("Outlook", model.result.changes, outlook)],
    tone: (change) => (status(change) === UNDECIDED ? outlook(change) : status(change)),
  };
}

export function proposalList(model, workspace) {
  const current = (of) => (proposal) => of(model.current(proposal));
  const status = (proposal) => model.status(proposal);
  const decide = (proposal, verdict) => workspace.decide(proposal, verdict);
  const age = (proposal) => (proposal.newly_broken ? "newly_broken" : "other");
  const made = current(({ applied }) => (applied ? "made" : "not made"));
  const rows = (proposal) => [proposal.old, proposal.new].filter(Boolean);
  return {
    name: "Proposals",
    empty: "The alignment needs no edit.",
    items: () => model.proposals,
    text: (proposal) => rows(proposal).flatMap((r) => [r.label1, r.label2, r.entity1, r.entity2]),
    columns: [
      { title: "Action", width: "6rem", key: ({ rank }) => rank, cell: current(actionTag) },
      textColumn("Source", "1fr", ({ label1, entity1 }) => label1 || localName(entity1)),
      textColumn("Target", "1fr", ({ label2, entity2 }) => label2 || localName(entity2)),
      textColumn("Basis", "6.5rem", current(basisWord), { cell: current(basisTag), live: true }),
      { ...scoreColumn("Confidence", (proposal) => proposal.confidence), minor: true },
      textColumn("Edit", "6.5rem", made, { live: true }),
      decisionColumn(status, decide),
    ],
    order: { by: "Action" },
    filters: [
      { name: "Action", values: ACTIONS, of: current(({ action }) => action) },
      { name: "Basis", values: BASIS_WORDS, of: current(basisWord) },
      filterOn("Cause", model.proposals, age),
      { name: "Decision", values: [UNDECIDED, ACCEPTED, REJECTED], of: status },
    ],
    tone: status,
    status,
    // To drop a curated row that the release leaves open takes a look at that row.
    inBulk: current(({ action, basis }) => action !== "review" && basis !== "stated"),
    changes: (proposal, verdict) => model.changes(proposal, verdict),
    detail: (proposal) => proposalDetail(model, proposal, (verdict) => decide(proposal, verdict)),
  };
}

export function findingList(model, workspace) {
  const proposalsOf = (finding) => model.proposalsBehind(finding);
  const isDoubt = ({ severity }) => Number(severity === "doubt");
  return {
    ...throughProposals(model, workspace, proposalsOf, findingDetail),
    name: "Findings",
    get empty() {
      return model.answer ? "A check of the export finds nothing." : "Not checked yet.";
    },
    items: () => model.findings,
    text: ({ title, row, problem }) => [title, row.text, row.entity1, row.entity2, problem],
    columns: [
      { title: "Severity", width: "6.5rem", key: isDoubt, cell: severityTag },
      textColumn("Kind", "1fr", ({ title }) => title),
      textColumn("Finding", "3fr", ({ problem }) => problem),
    ],
    order: { by: "Severity" },
    filters: [{ name: "Severity", values: ["error", "doubt"], of: ({ severity }) => severity }],
  };
}

export function otherList(model) {
  return {
    ...differences(model.result.other_changes),
    name: "Other changes",
    empty: "Nothing else changed.",
    order: { by: "Entity" },
    detail: otherDetail,
  };
}
