// The review of a match.

import { Checker } from "../shared/checker.js";
import { fill, h, meter } from "../shared/dom.js";
import { count, percent } from "../shared/format.js";
import { Reviewer } from "../shared/reviewer.js";
import { card, contents, warnings } from "../shared/summary.js";
import { Workspace } from "../shared/workspace.js";
import { histogram } from "./histogram.js";
import { pairList, unmatchedList } from "./lists.js";
import { Model } from "./model.js";

const MATCH_AGAIN = "Fetch any URLs anew, run the service's current matcher, and keep the decisions";

export function review(session, matchAgain) {
  const { inputs, options, result, decisions, settings, saveSettings } = session;
  const workspace = new Workspace(session);
  const model = new Model(session);
  model.update();
  const reviewer = new Reviewer(inputs.source, inputs.target, result, options);
  const checker = new Checker(
    () => reviewer.ask([...decisions.all.values()], model.threshold),
    (answer) => {
      model.take(answer);
      workspace.refreshQuietly();
    },
  );
  const onMove = (threshold) => {
    settings.threshold = threshold;
    checker.check();
  };
  const cards = [
    sideCard("Source", result.source, model.sides[0].entities),
    sideCard("Target", result.target, model.sides[1].entities),
    histogram(model, { onMove, onSettle: saveSettings }),
  ];
  checker.check();
  return workspace.build({
    lists: [
      pairList(model, workspace),
      ...[0, 1].map((end) => unmatchedList(model, workspace, end)),
    ],
    overview: cards.map((each) => each.element),
    notices: [warnings(result.warnings), checker.notices],
    actions: h("button", { onclick: matchAgain, title: MATCH_AGAIN }, "Match again"),
    status: checker.status,
    stem: "alignment",
    alignment: () => checker.answer(),
    onDecided: () => checker.check(),
    update() {
      model.update();
      for (const each of cards) each.update();
      const { accepted, rejected, undecided } = model.counts;
      return `${count(accepted)} accepted · ${count(rejected)} rejected · ${count(undecided)} undecided`;
    },
  });
}

function sideCard(title, summary, entities) {
  const coverage = h("p.line.coverage");
  const read = h("p.muted", contents(summary));
  function update() {
    const matched = entities.reduce((sum, entity) => sum + (entity.partners > 0), 0);
    const share = matched / (entities.length || 1);
    const words = `${count(matched)} of ${count(entities.length)} matched`;
    fill(coverage, h("strong", percent(share)), meter(share), words);
  }
  return { element: card(title, summary.iri, coverage, read, warnings(summary.warnings)), update };
}
