// The lists of a release: the changes near the alignment, the proposals, and the other changes.

import { ACCEPTED, REJECTED, UNDECIDED } from "../shared/decisions.js";
import { localName, score } from "../shared/format.js";
import { filterOn, textColumn } from "../shared/list.js";
import { decisionColumn } from "../shared/verdicts.js";
import { actionTag, changeDetail, otherDetail, proposalDetail } from "./detail.js";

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

export function changeList(model, workspace) {
  const list = differences(model.result.changes);
  const outlook = (change) => (change.needs_change ? "needs_an_edit" : "likely_harmless");
  // By key, only a proposal that is alone, and so in plain view, is decided on.
  const only = (change) => model.proposalsFor(change).length === 1 && model.proposalsFor(change)[0];
  const actions = (change) => model.proposalsFor(change).map((proposal) => proposal.action);
  const status = (change) => (only(change) ? model.status(only(change)) : UNDECIDED);
  const proposed = (change) => [...new Set(actions(change))].map((action) => actionTag({ action }));
  return {
    ...list,
    name: "Changes",
    empty: "No change is near the alignment.",
    columns: [
      ...list.columns,
      textColumn("Proposal", "7rem", (change) => actions(change).join(), { cell: proposed }),
      scoreColumn("Probability", (change) => change.probability),
    ],
    order: { by: "Probability", descending: true },
    filters: [...list.filters, filterOn("Outlook", model.result.changes, outlook)],
    tone: (change) => (status(change) === UNDECIDED ? outlook(change) : status(change)),
    status,
    changes: (change, verdict) => (only(change) ? model.changes(only(change), verdict) : []),
    detail: (change) =>
      changeDetail(model, change, (proposal, verdict) =>
        workspace.act(model.changes(proposal, verdict), verdict),
      ),
  };
}

export function proposalList(model, workspace) {
  const status = (proposal) => model.status(proposal);
  const decide = (proposal, verdict) => workspace.decide(proposal, verdict);
  const age = (proposal) => (proposal.newly_broken ? "newly_broken" : "other");
  const made = (proposal) => (model.isMade(proposal) ? "made" : "not made");
  const rows = (proposal) => [proposal.old, proposal.new].filter(Boolean);
  return {
    name: "Proposals",
    empty: "The alignment needs no edit.",
    items: () => model.proposals,
    text: (proposal) => rows(proposal).flatMap((r) => [r.label1, r.label2, r.entity1, r.entity2]),
    columns: [
      { title: "Action", width: "6.5rem", key: (proposal) => proposal.rank, cell: actionTag },
      textColumn("Source", "1fr", ({ label1, entity1 }) => label1 || localName(entity1)),
      textColumn("Target", "1fr", ({ label2, entity2 }) => label2 || localName(entity2)),
      scoreColumn("Confidence", (proposal) => proposal.confidence),
      textColumn("Edit", "6.5rem", made, { live: true }),
      decisionColumn(status, decide),
    ],
    order: { by: "Action" },
    filters: [
      filterOn("Action", model.proposals, (proposal) => proposal.action),
      filterOn("Cause", model.proposals, age),
      filterOn("Basis", model.proposals, (proposal) => proposal.basis ?? []),
      { name: "Decision", values: [UNDECIDED, ACCEPTED, REJECTED], of: status },
    ],
    tone: status,
    status,
    // Accepting a review drops a curated row, which takes a look at that row.
    inBulk: (proposal) => proposal.action !== "review",
    changes: (proposal, verdict) => model.changes(proposal, verdict),
    detail: (proposal) => proposalDetail(model, proposal, (verdict) => decide(proposal, verdict)),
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
