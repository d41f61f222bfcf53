// The review of a match.

import { convert } from "../shared/api.js";
import { Checker } from "../shared/checker.js";
import { fill, h } from "../shared/dom.js";
import { count, plural } from "../shared/format.js";
import { histogram } from "../shared/histogram.js";
import { scopeInWords } from "../shared/scope.js";
import { card, contents, coverage, warnings } from "../shared/summary.js";
import { Workspace } from "../shared/workspace.js";
import { pairList, unmatchedList } from "./lists.js";
import { Model } from "./model.js";
import { displacedTag } from "./reasons.js";
import { Reviewer } from "./reviewer.js";

const MATCH_AGAIN =
  "Fetch any URLs anew, run the service's current matcher, and keep the decisions";

/** Release 0.1.0 saved a pick as a known row on "Match again", where clearing would not remove it. */
function withoutStrayRows({ inputs, result }) {
  if (inputs.inputAlignment) return result;
  return { ...result, correspondences: result.correspondences.filter((row) => !row.known) };
}

const bestConfidence = ({ pairs }) =>
  Math.max(...pairs.map(({ row }) => (row.known ? 0 : (row.confidence ?? 0))));

export function review(session, matchAgain) {
  const { inputs, options, decisions, settings, saveSettings } = session;
  const result = withoutStrayRows(session);
  const workspace = new Workspace(session);
  const model = new Model({ result, decisions, settings });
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
    sideCard("Source", result.source, model.sides[0], options),
    sideCard("Target", result.target, model.sides[1], options),
    histogram(model, {
      confidences: model.sides[0].entities.map(bestConfidence),
      noun: "pair",
      remark: options.manyToMany && "several partners",
      onMove,
      onSettle: saveSettings,
    }),
  ];
  const displaced = h("span.displaced", { role: "status" });
  checker.check();
  return workspace.build({
    lists: [
      pairList(model, workspace),
      ...[0, 1].map((end) => unmatchedList(model, workspace, end)),
    ],
    overview: cards.map((each) => each.element),
    notices: [warnings(result.warnings), checker.notices],
    actions: h("button", { onclick: matchAgain, title: MATCH_AGAIN }, "Match again"),
    status: [displaced, " ", checker.status],
    stem: "alignment",
    write: async (format) => convert(await checker.answer(), format),
    onDecided: () => checker.check(),
    update() {
      model.update();
      for (const each of cards) each.update();
      fill(displaced, displacedTag(model));
      const { accepted, rejected, undecided } = model.counts;
      const asides = result.asides
        ? ` · ${plural(result.asides.length, "given row")} without a pair`
        : "";
      return `${count(accepted)} accepted · ${count(rejected)} rejected · ${count(undecided)} undecided${asides}`;
    },
  });
}

function sideCard(title, summary, side, options) {
  const { entities } = side;
  const scope = scopeInWords(title.toLowerCase(), options, (iri) => side.labelOf(iri));
  const covered = h("p.line.coverage");
  const read = h("p.muted", contents(summary));
  function update() {
    const matched = entities.reduce((sum, entity) => sum + (entity.partners > 0), 0);
    fill(covered, coverage(matched, entities.length, `${count(entities.length)} matched`));
  }
  const parts = [covered, scope !== "" && h("p", `Scope: ${scope}`), read];
  return { element: card(title, summary.iri, parts, warnings(summary.warnings)), update };
}
