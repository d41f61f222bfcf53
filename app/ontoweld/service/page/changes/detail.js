// A change in full, old against new, and a proposal with what accepting it does.

import { h } from "../shared/dom.js";
import { count, decimal, iriLink, localName, tag } from "../shared/format.js";
import { aspect, headings } from "../shared/sides.js";
import { verdictButtons } from "../shared/verdicts.js";
import { marked } from "../shared/words.js";
import { actionTag, basisSentence, basisTag, severityTag } from "./tags.js";

const MOST_PROPOSALS = 20;
const MOST_CORRESPONDENCES = 30;
const EFFECTS = {
  add: "Accepting adds this pair.",
  remove: "Accepting removes this pair.",
  replace: "Accepting replaces the first pair by the second.",
};

const more = (total, shown) => total > shown && h("p.muted", `and ${count(total - shown)} more`);

function pairLine(row, kind = "div") {
  const end = (label, iri) =>
    h("span", `${label || localName(iri)} `, h("span.iri", localName(iri)));
  const relation = h("span.muted", row.relation);
  return h(`${kind}.pair`, end(row.label1, row.entity1), relation, end(row.label2, row.entity2));
}

/** The items of one version, with those marked that the other lacks. */
function itemsOf(key, idOf = (item) => item, show = idOf) {
  return (own, other) => {
    const shared = new Set((other ?? own)[key].map(idOf));
    const item = (each) => h("li", shared.has(idOf(each)) ? show(each) : h("mark", show(each)));
    return own[key].length > 0 && h("ul.several", own[key].map(item));
  };
}

export function oldAgainstNew(change) {
  const states = [change.old, change.new];
  const mentions = (key) =>
    itemsOf(
      key,
      ({ entity }) => entity,
      ({ label }) => label,
    );
  const name = (own, other) =>
    own
      ? [h("h3", marked(own.label, other?.label)), own.deprecated && tag("deprecated", "bad")]
      : h("p.muted", "Not in this version");
  return h(
    "div.versions",
    headings([`Old ${change.side}`, `New ${change.side}`], states, name),
    iriLink(change.entity),
    aspect("Synonyms", states, itemsOf("synonyms")),
    aspect(
      "Definition",
      states,
      (own, other) => own.definition && marked(own.definition, other?.definition),
    ),
    aspect("Parents", states, mentions("parents")),
    aspect("Replaced by", states, mentions("successors")),
  );
}

/** What accepting it does, which for a `review` depends on whether it has a replacement. */
const effect = (proposal) => (!proposal.old ? "add" : proposal.new ? "replace" : "remove");

function edit(proposal) {
  const state = `The export ${proposal.applied ? "has" : "does not have"} this edit.`;
  return [
    proposal.old && pairLine(proposal.old, "del"),
    proposal.new && pairLine(proposal.new, "ins"),
    h("p.muted", [basisSentence(proposal), EFFECTS[effect(proposal)], state].join(" ")),
  ];
}

const findingLine = (finding) => h("p.finding", severityTag(finding), " ", finding.problem);

export function proposalDetail(model, proposal, decide) {
  const current = model.current(proposal);
  const summary = h("p.reason", h("strong", `${decimal(proposal.confidence)} `), current.reason);
  const findings = model.findingsOn(proposal);
  return h(
    "div",
    h("header.line", summary, verdictButtons(model.status(proposal), decide)),
    h("div.proposal", edit(current)),
    findings.length > 0 && h("h4", "Found in the export"),
    findings.slice(0, MOST_PROPOSALS).map(findingLine),
    more(findings.length, MOST_PROPOSALS),
    model.changesBehind(proposal).map(oldAgainstNew),
  );
}

/** Several proposals, each with its own buttons. The keys decide only on one that is alone. */
function proposalBoxes(model, proposals, decide) {
  const box = (proposal) => {
    const current = model.current(proposal);
    const buttons = verdictButtons(model.status(proposal), (each) => decide(proposal, each), {
      keys: proposals.length === 1,
    });
    return h(
      "div.proposal",
      h("div.line", actionTag(current), basisTag(current), h("span.push"), buttons),
      edit(current),
    );
  };
  return [
    proposals.length > 0 && h("h4", "Proposals"),
    proposals.slice(0, MOST_PROPOSALS).map(box),
    more(proposals.length, MOST_PROPOSALS),
  ];
}

export function changeDetail(model, change, decide) {
  const rows = change.correspondences.slice(0, MOST_CORRESPONDENCES);
  return h(
    "div",
    h("header.line", h("p.reason", h("strong", `${decimal(change.probability)} `), change.reason)),
    // First, since a key decides on it, and long definitions would push it out of view.
    proposalBoxes(model, model.proposalsFor(change), decide),
    oldAgainstNew(change),
    h("h4", "Correspondences of it, its parents and its children"),
    rows.map((row) => pairLine(row)),
    more(change.correspondence_count, rows.length),
  );
}

export function findingDetail(model, finding, decide) {
  const proposals = model.proposalsBehind(finding);
  const rows = [finding.row, ...finding.other_rows];
  return h(
    "div.other",
    h("header.line", severityTag(finding), h("p.reason", finding.problem)),
    h("p", finding.advice),
    !proposals.length && h("p.muted", "No proposal is about this. Correct it in the alignment."),
    h("h4", rows.length > 1 ? "Rows" : "Row"),
    rows.slice(0, MOST_CORRESPONDENCES).map(({ text }) => h("div", text)),
    more(rows.length, MOST_CORRESPONDENCES),
    proposalBoxes(model, proposals, decide),
  );
}

export function otherDetail({ label, entity, side, kinds }) {
  const why =
    "Neither it nor a parent or child has a correspondence, so the model does not judge it.";
  return h(
    "div.other",
    h("h3", label),
    iriLink(entity),
    h("p", `In the ${side}: ${kinds.join(", ")}. ${why}`),
  );
}
