// The review of a new release.

import { ACCEPTED, REJECTED, UNDECIDED } from "../shared/decisions.js";
import { fill, h } from "../shared/dom.js";
import { count, plural } from "../shared/format.js";
import { Reviewer } from "../shared/reviewer.js";
import { card, contents, warnings } from "../shared/summary.js";
import { Workspace } from "../shared/workspace.js";
import { changeList, otherList, proposalList } from "./lists.js";
import { Model } from "./model.js";

export function review(session) {
  const { inputs, options, result } = session;
  const { summary } = result;
  const model = new Model(session);
  const workspace = new Workspace(session);
  const edits = h("p.muted");
  const stakes = h(
    "p",
    h("strong", `${count(summary.newly_broken)} newly broken`),
    ` · ${count(summary.needs_change)} of ${plural(summary.near, "nearby change")} flagged`,
  );
  return workspace.build({
    lists: [changeList(model, workspace), proposalList(model, workspace), otherList(model)],
    overview: [
      sideCard("Source", result.source, result.newSource, summary.kinds.source),
      sideCard("Target", result.target, result.newTarget, summary.kinds.target),
      card("Alignment", plural(summary.correspondences, "correspondence"), stakes, edits),
    ],
    notices: warnings(result.warnings),
    stem: "adapted",
    alignment() {
      const { alignment, decisions } = model.edited();
      const sides = [inputs.newSource || inputs.source, inputs.newTarget || inputs.target];
      return new Reviewer(...sides, alignment, options).ask(decisions);
    },
    update() {
      const made = model.proposals.filter((proposal) => model.isMade(proposal));
      fill(
        edits,
        `The export makes ${plural(made.length, "edit")}: those accepted, and the undecided ones that are shown as made.`,
      );
      const having = (status) => model.proposals.filter((each) => model.status(each) === status);
      return [ACCEPTED, REJECTED, UNDECIDED]
        .map((each) => `${count(having(each).length)} ${each}`)
        .join(" · ");
    },
  });
}

function sideCard(title, old, current, kinds) {
  const changed = Object.entries(kinds).sort(([, a], [, b]) => b - a);
  if (!changed.length)
    return card(title, current.iri, h("p", "Unchanged"), h("p.muted", contents(current)));
  return card(
    title,
    current.iri,
    h("p", changed.map(([kind, number]) => `${count(number)}\u00a0${kind}`).join(" · ")),
    h("p.muted", `Old: ${contents(old)}`),
    h("p.muted", `New: ${contents(current)}`),
  );
}
