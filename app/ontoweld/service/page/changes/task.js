// Change prediction: what the form asks for, and its request.

import { runJob } from "../shared/api.js";
import { fingerprint } from "../shared/fingerprint.js";
import { statement } from "../shared/rows.js";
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

  async run({ inputs, options }, job) {
    const result = await runJob("changes", inputs, options, job);
    return { key: keyOf(result), body: { inputs, options, result } };
  },
  review,
};

/** From the facts alone, the diff and the old alignment, so that other weights give the same key. */
function keyOf({ changes, other_changes, proposals, adapted }) {
  const diff = [...changes, ...other_changes].map(
    ({ side, entity, label, kinds }) => `${side} ${entity} ${label} ${kinds}`,
  );
  const old = new Set(adapted.correspondences.map(statement));
  for (const each of proposals) if (each.applied && each.new) old.delete(statement(each.new));
  for (const each of proposals) if (each.old) old.add(statement(each.old));
  return `changes ${fingerprint(diff)} ${fingerprint([...old])}`;
}
