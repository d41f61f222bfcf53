// The review of a list of terms.

import { asFile, post } from "../shared/api.js";
import { ACCEPTED } from "../shared/decisions.js";
import { fill, h } from "../shared/dom.js";
import { ALIGNMENT_FORMATS } from "../shared/export.js";
import { count, localName, plural } from "../shared/format.js";
import { histogram } from "../shared/histogram.js";
import { scopeInWords } from "../shared/scope.js";
import { card, contents, coverage, warnings } from "../shared/summary.js";
import { Workspace } from "../shared/workspace.js";
import { termList } from "./lists.js";
import { Model, STATES, SUGGESTED } from "./model.js";
import { searchIn } from "./search.js";

const SHEETS = { table: ["CSV", "csv"], tsv: ["TSV", "tsv"], xlsx: ["Excel", "xlsx"] };

export function review(session) {
  const { inputs, options, result, settings, saveSettings } = session;
  const { source, target } = inputs;
  const model = new Model(session);
  const workspace = new Workspace(session);
  const rowsOf = (items) => items.reduce((sum, { rows }) => sum + rows.length, 0);
  const rows = rowsOf(model.items);
  const covered = h("p.line.coverage");
  const size = h("p.muted", plural(model.items.length, "distinct term"));
  const chart = histogram(model, {
    confidences: model.items.map(({ candidates }) => candidates[0]?.confidence ?? 0),
    noun: "term",
    onMove(threshold) {
      settings.threshold = threshold;
      workspace.refreshQuietly();
    },
    onSettle: saveSettings,
  });
  const scope = scopeInWords(
    "target",
    options,
    (iri) => result.entities[iri]?.label ?? localName(iri),
  );
  const name = (source.name ?? localName(source)).replace(/(-annotated)?(\.\w+)*$/, "");
  return workspace.build({
    lists: [termList(model, workspace, searchIn(target, options))],
    overview: [
      card("Terms", result.source.syntax, covered, size, warnings(result.source.warnings)),
      card(
        "Vocabulary",
        result.target.iri,
        scope !== "" && h("p", `Scope: ${scope}`),
        h("p.muted", contents(result.target)),
        warnings(result.target.warnings),
      ),
      chart.element,
    ],
    notices: warnings(result.warnings),
    stem: `${name}-annotated`,
    formats: { [result.own_format]: undefined, ...SHEETS, ...ALIGNMENT_FORMATS },
    write: (format) =>
      post("answer", { source, target, review: asFile(model.review) }, { ...options, format }),
    update() {
      const having = Object.fromEntries(STATES.map((state) => [state, []]));
      for (const item of model.items) having[model.state(item)].push(item);
      const answered = rowsOf(having[ACCEPTED]) + rowsOf(having[SUGGESTED]);
      fill(covered, coverage(answered, rows, `${plural(rows, "row")} answered`));
      chart.update();
      return STATES.map((state) => `${count(having[state].length)} ${state}`).join(" · ");
    },
  });
}
