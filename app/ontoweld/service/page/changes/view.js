// The review of a new release.

import { asFile, convert } from "../shared/api.js";
import { Basis } from "../shared/basis.js";
import { Checker } from "../shared/checker.js";
import { ACCEPTED, REJECTED, UNDECIDED } from "../shared/decisions.js";
import { fill, h } from "../shared/dom.js";
import { ALIGNMENT_FORMATS } from "../shared/export.js";
import { count, plural } from "../shared/format.js";
import { card, contents, warnings } from "../shared/summary.js";
import { Workspace } from "../shared/workspace.js";
import { changeList, findingList, otherList, proposalList } from "./lists.js";
import { Model } from "./model.js";

export function review(session) {
  const { inputs, options, result, notes = [] } = session;
  const { summary, proposals } = result;
  const model = new Model(session);
  const workspace = new Workspace(session);
  const report = () => asFile({ proposals, warnings: result.warnings });
  const basis = new Basis("adapt", () => ({ ...inputs, report: report() }), options);
  const decisions = () => ({ decisions: asFile(model.verdicts) });
  const checker = new Checker(
    async () => {
      const statuses = model.proposals.map((proposal) => model.status(proposal));
      model.take(await basis.ask(decisions()), statuses);
      const further = model.answer.warnings.filter((text) => !result.warnings.includes(text));
      return { warnings: [...movedOn(session, model.answer), ...further] };
    },
    () => workspace.refreshQuietly(),
  );
  const stakes = h(
    "p",
    h("strong", `${count(summary.newly_broken)} newly broken`),
    ` · ${count(summary.needs_change)} of ${plural(summary.near, "nearby change")} flagged`,
  );
  const [bases, exported] = [h("p.muted.bases"), h("p.muted.exported")];
  checker.check();
  return workspace.build({
    lists: [changeList, proposalList, findingList, otherList].map((list) => list(model, workspace)),
    overview: [
      sideCard("Source", result.source, result.newSource, summary.kinds.source),
      sideCard("Target", result.target, result.newTarget, summary.kinds.target),
      card("Alignment", plural(summary.correspondences, "old row"), stakes, bases, exported),
    ],
    notices: [warnings([...result.warnings, ...notes, ...idleNotice(model.idle)]), checker.notices],
    status: checker.status,
    stem: "adapted",
    formats: formats(result.own_file),
    async write(format) {
      await checker.answer();
      const { outcomes, findings, ...alignment } = model.answer;
      return format === "json" ? convert(alignment, format) : basis.send(decisions(), format);
    },
    onDecided: () => checker.check(),
    update() {
      const current = model.proposals.map((proposal) => model.current(proposal));
      fill(bases, basesInWords(current));
      fill(exported, exportInWords(current, model));
      const having = (status) => model.proposals.filter((each) => model.status(each) === status);
      return [ACCEPTED, REJECTED, UNDECIDED]
        .map((each) => `${count(having(each).length)} ${each}`)
        .join(" · ");
    },
  });
}

/** The curator's own file comes first. */
function formats(own) {
  if (!own) return ALIGNMENT_FORMATS;
  const { [own.format]: [name] = [own.extension.toUpperCase()], ...others } = ALIGNMENT_FORMATS;
  return { [own.format]: [`Your ${name}, edited`, own.extension], ...others };
}

/** A URL is fetched again for each sitting, and by then may hold a later release. */
function movedOn({ inputs, result }, answer) {
  const gist = ({ iri, counts, deprecated }) => JSON.stringify([iri, counts, deprecated]);
  return Object.entries({ source: "newSource", target: "newTarget" }).flatMap(([side, newer]) => {
    const url = inputs[newer] || inputs[side];
    if (typeof url !== "string" || gist(result[newer]) === gist(answer[side])) return [];
    return (
      `${url} has changed since this review began, so the export mixes two releases. ` +
      "Predict again under “Change inputs”, and the decisions carry over."
    );
  });
}

function idleNotice(number) {
  const kept = `Kept without effect: ${plural(number, "decision")} on edits that are not proposed now.`;
  return number ? [kept] : [];
}

function basesInWords(proposals) {
  const having = (basis) => count(proposals.filter((each) => each.basis === basis).length);
  const [dictated, guessed, open] = ["dictated", "guessed", "stated"].map(having);
  return `Proposals: ${dictated} dictated · ${guessed} guessed · ${open} left open`;
}

function exportInWords(proposals, { answer, findings }) {
  const edits = plural(proposals.filter((proposal) => proposal.applied).length, "edit");
  if (!answer) return `Export: ${edits}`;
  const rows = answer.correspondences.filter((row) => !row.rejected).length;
  const errors = findings.filter(({ severity }) => severity === "error").length;
  const found = `${plural(errors, "error")} · ${plural(findings.length - errors, "doubt")}`;
  return `Export: ${edits} · ${plural(rows, "correspondence")} · ${found}`;
}

function sideCard(title, old, current, kinds) {
  const changed = Object.entries(kinds).sort(([, a], [, b]) => b - a);
  if (!changed.length)
    return card(title, current.iri, h("p", "Unchanged"), h("p.muted", contents(current)));
  const counts = changed.map(([kind, number]) => `${kind}\u00a0${count(number)}`);
  return card(
    title,
    current.iri,
    h("p", `Changes: ${counts.join(" · ")}`),
    h("p.muted", `Old: ${contents(old)}`),
    h("p.muted", `New: ${contents(current)}`),
  );
}
