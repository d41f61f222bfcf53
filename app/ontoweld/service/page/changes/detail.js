// A change in full, old against new, and a proposal with what accepting it does.

import { h } from "../shared/dom.js";
import { count, decimal, iriLink, localName, tag } from "../shared/format.js";
import { aspect, headings } from "../shared/sides.js";
import { verdictButtons } from "../shared/verdicts.js";
import { marked } from "../shared/words.js";
import { effect } from "./model.js";

const MOST_PROPOSALS = 20;
const MOST_CORRESPONDENCES = 30;
const ACTION_TONES = { add: "good", remove: "bad", replace: "info", review: "doubt" };
const EFFECTS = {
  add: "Accepting adds this pair.",
  remove: "Accepting removes this pair.",
  replace: "Accepting replaces the first pair by the second.",
};

const BASES = { dictated: "The release dictates this. ", guessed: "This is a guess. " };

export const actionTag = ({ action }) => tag(action, ACTION_TONES[action]);

const more = (total, shown) => total > shown && h("p.muted", `and ${count(total - shown)} more`);

function pairLine(row, kind = "div") {
  const end = (label, iri) => h("span", label || localName(iri), h("span.iri", localName(iri)));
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

function edit(proposal, model) {
  const state = model.isMade(proposal)
    ? "The export has this edit."
    : "The export does not have this edit.";
  return [
    proposal.old && pairLine(proposal.old, "del"),
    proposal.new && pairLine(proposal.new, "ins"),
    h("p.muted", `${BASES[proposal.basis] ?? ""}${EFFECTS[effect(proposal)]} ${state}`),
  ];
}

export function proposalDetail(model, proposal, decide) {
  const summary = h("p.reason", h("strong", `${decimal(proposal.confidence)} `), proposal.reason);
  return h(
    "div",
    h("header.line", summary, verdictButtons(model.status(proposal), decide)),
    h("div.proposal", edit(proposal, model)),
    model.changesBehind(proposal).map(oldAgainstNew),
  );
}

export function changeDetail(model, change, decide) {
  const proposals = model.proposalsFor(change);
  const rows = change.correspondences.slice(0, MOST_CORRESPONDENCES);
  const box = (proposal) => {
    const keys = proposals.length === 1;
    const buttons = verdictButtons(model.status(proposal), (each) => decide(proposal, each), {
      keys,
    });
    return h(
      "div.proposal",
      h("div.line", actionTag(proposal), h("span.push"), buttons),
      edit(proposal, model),
    );
  };
  return h(
    "div",
    h("header.line", h("p.reason", h("strong", `${decimal(change.probability)} `), change.reason)),
    oldAgainstNew(change),
    proposals.length > 0 && h("h4", "Proposals"),
    proposals.slice(0, MOST_PROPOSALS).map(box),
    more(proposals.length, MOST_PROPOSALS),
    h("h4", "Correspondences of it, its parents and its children"),
    rows.map((row) => pairLine(row)),
    more(change.correspondence_count, rows.length),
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
