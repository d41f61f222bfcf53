// Change prediction: what the form asks for, and its request.

import { runJob } from "../shared/api.js";
import { fingerprint } from "../shared/fingerprint.js";
import { plural } from "../shared/format.js";
import { statement } from "../shared/rows.js";
import { identified } from "./model.js";
import { review } from "./view.js";

export const changes = {
  name: "changes",
  title: "Update an alignment for a new release",
  lead: "See what changed, which changes need an edit of the alignment, and the edits to make.",
  verb: "Predict changes",
  fields: [
    {
      name: "source",
      label: "Old source",
      hint: "The version that was mapped",
      example: "source.ttl",
    },
    {
      name: "target",
      label: "Old target",
      hint: "The version that was mapped",
      example: "target.owl",
    },
    {
      name: "newSource",
      label: "New source",
      hint: "If it has a new release",
      example: "source-v2.ttl",
    },
    { name: "newTarget", label: "New target", hint: "If it has a new release" },
    {
      name: "alignment",
      label: "Alignment",
      hint: "Between the old versions: SSSOM, Alignment XML, Turtle, JSON or a table",
      example: "reference.sssom.tsv",
    },
  ],
  required: [["source"], ["target"], ["newSource", "newTarget"], ["alignment"]],
  options: [
    { name: "manyToMany", label: "Allow several partners" },
    { name: "followImports", label: "Follow owl:imports" },
  ],
  named: (inputs) => [inputs.newSource || inputs.source, inputs.newTarget || inputs.target],

  async run({ inputs, options }, job, findEarlier) {
    const result = await runJob("changes", inputs, options, job);
    const key = `changes ${diffOf(result)} ${fingerprint(oldRows(result))}`;
    const earlier = await findEarlier(result, oldRows);
    const notes = earlier ? noLongerMade(earlier, result) : [];
    const carried = earlier && earlier.key !== key ? [carriedFrom(earlier, result)] : [];
    return { key, body: { inputs, options, result, notes }, carried };
  },
  review,
};

// A review is named by the facts alone, so that other weights give the same key.

function diffOf({ changes, other_changes }) {
  const told = ({ side, entity, label, kinds }) => `${side} ${entity} ${label} ${kinds}`;
  return fingerprint([...changes, ...other_changes].map(told));
}

function oldRows({ proposals, adapted }) {
  const old = new Set(adapted.correspondences.map(statement));
  for (const each of proposals) if (each.applied && each.new) old.delete(statement(each.new));
  for (const each of proposals) if (each.old) old.add(statement(each.old));
  return [...old];
}

/** All decisions on the same release; of those on another, the ones whose proposal is made again. */
function carriedFrom(earlier, result) {
  const ids = new Set(identified(result.proposals).map(({ id }) => id));
  const isSame = diffOf(earlier.result) === diffOf(result);
  const changes = [...earlier.decisions].filter(([id]) => isSame || ids.has(id));
  return { from: "the earlier review", changes };
}

/** A note if the same edits were made without a decision before, as guesses once were. */
function noLongerMade(earlier, result) {
  const unasked = identified(earlier.result.proposals).filter(
    ({ id, applied }) => applied && !earlier.decisions.get(id),
  );
  const ids = new Set(unasked.map(({ id }) => id));
  const left = identified(result.proposals).filter(({ id, applied }) => !applied && ids.has(id));
  const edits = plural(left.length, "undecided edit");
  return left.length ? [`The earlier run made ${edits} that this one makes only if accepted.`] : [];
}
