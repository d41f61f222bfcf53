// Annotating: what the form asks for, and its request.

import { runJob } from "../shared/api.js";
import { fingerprint } from "../shared/fingerprint.js";
import { plural } from "../shared/format.js";
import { ScopeControl } from "../shared/scope.js";
import { ColumnChoice } from "./columns.js";
import { NO_TERM_FOUND, decisionsInFile } from "./model.js";
import { searchIn } from "./search.js";
import { TermsField } from "./terms.js";
import { review } from "./view.js";

const OTHER_CANDIDATES = 5;

export const annotate = {
  name: "annotate",
  title: "Annotate a list of terms",
  lead: "Give each term its entity in a vocabulary, review them, and get your sheet back with the answers.",
  verb: "Annotate",
  fields: [
    {
      name: "source",
      type: TermsField,
      label: "Terms",
      hint: "A list, or a sheet (CSV, TSV, .xlsx); to resume, the sheet that you exported",
      example: "terms.csv",
    },
    {
      name: "target",
      label: "Vocabulary",
      hint: "OWL, RDF, SKOS, OBO or a table of terms",
      example: "target.owl",
    },
    {
      name: "inputAlignment",
      label: "Earlier decisions",
      hint: "Optional: another list's annotated sheet, or an alignment",
    },
  ],
  required: [["source"], ["target"]],
  options: [{ name: "followImports", label: "Follow owl:imports" }],
  controls: (form) => [
    new ColumnChoice(form.field("source")),
    new ScopeControl(form, { target: "Vocabulary" }),
  ],
  named: ({ source, target }) => [source, target],

  async run({ inputs, options }, job, findEarlier) {
    const result = await runJob("suggest", inputs, { ...options, topK: OTHER_CANDIDATES }, job);
    const ids = fingerprint(result.items.map(({ id }) => id));
    const key = `annotate ${result.vocabulary_digest} ${ids}`;
    const body = { inputs, options, result };
    const earlier = await findEarlier(result, suggestions);
    const fromFile = { from: "the file", changes: decisionsInFile(result) };
    if (!earlier || earlier.key === key) return { key, body, carried: [fromFile] };
    const changes = await stillValid(earlier, body);
    const fromReview = { from: "the earlier review", changes, settings: earlier.settings };
    return { key, body, carried: [fromReview, fromFile] };
  },
  review,
};

const suggestions = ({ items }) =>
  items.map(({ id, candidates }) => `${id} ${candidates[0]?.entity}`);

/** An earlier review's decisions on these terms, but for those that accept what is now missing. */
async function stillValid(earlier, { inputs, options, result }) {
  const ids = new Set(result.items.map(({ id }) => id));
  const own = [...earlier.decisions].filter(([id]) => ids.has(id));
  if (earlier.result.vocabulary_digest === result.vocabulary_digest) return own;

  const search = searchIn(inputs.target, { followImports: options.followImports });
  const offered = new Set(
    result.items.flatMap(({ candidates }) => candidates.map((c) => c.entity)),
  );
  const isLive = async (iri) =>
    iri === NO_TERM_FOUND || offered.has(iri) || iri in (await search(iri));
  const valid = [];
  for (const change of own) {
    const accepted = change[1]?.said.filter(({ rejected }) => !rejected) ?? [];
    if ((await Promise.all(accepted.map(({ entity }) => isLive(entity)))).every(Boolean)) {
      valid.push(change);
    }
  }
  if (valid.length < own.length) {
    const lost = plural(own.length - valid.length, "decision");
    result.warnings.push(
      `Left in the earlier review: ${lost} for entities that this vocabulary lacks.`,
    );
  }
  return valid;
}
