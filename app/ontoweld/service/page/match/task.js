// Matching: what the form asks for, and the requests behind "Match" and "Match again".

import { asFile, convert, runJob } from "../shared/api.js";
import { fingerprint } from "../shared/fingerprint.js";
import { absorb, isSuggestion } from "./resume.js";
import { review } from "./view.js";

const CANDIDATES_PER_ENTITY = 3;

export const match = {
  name: "match",
  title: "Match two ontologies",
  lead: "Find the entities that mean the same, review them, and export the alignment.",
  verb: "Match",
  fields: [
    {
      name: "source",
      label: "Source",
      hint: "OWL, RDF, SKOS, OBO or a table of terms",
      example: "source.ttl",
    },
    { name: "target", label: "Target", hint: "The ontology to map it to", example: "target.owl" },
    {
      name: "inputAlignment",
      label: "Earlier review",
      hint: "Optional: an export to resume, or any known alignment",
    },
    {
      name: "backgroundOntology",
      label: "Background ontology",
      hint: "Optional: its synonyms may link the two",
    },
  ],
  required: [["source"], ["target"]],
  options: [
    { name: "manyToMany", label: "Allow several partners" },
    { name: "followImports", label: "Follow owl:imports" },
  ],
  named: ({ source, target }) => [source, target],

  async run(request, job) {
    const { inputAlignment } = request.inputs;
    return matchWith(request, inputAlignment && (await read(inputAlignment, job.signal)), job);
  },

  review: (session) =>
    review(session, (alignment) => {
      const { inputs, options, flow } = session;
      const correspondences = alignment.correspondences.filter((row) => !isSuggestion(row));
      flow.run((job) => matchWith({ inputs, options }, { ...alignment, correspondences }, job));
    }),
};

async function read(file, signal) {
  try {
    return await (await convert(file, "json", signal)).json();
  } catch (error) {
    if (error.field) error.field = "inputAlignment";
    throw error;
  }
}

/** The undecided suggestions of an `earlier` alignment are held back: they are not knowledge. */
async function matchWith({ inputs, options }, earlier, job) {
  const rows = earlier ? earlier.correspondences : [];
  const given = {
    ...earlier,
    candidates: [],
    correspondences: rows.filter((r) => !isSuggestion(r)),
  };
  const threshold = earlier ? earlier.threshold : undefined;
  const query = { ...options, details: true, topK: CANDIDATES_PER_ENTITY };
  if (threshold !== undefined) query.threshold = threshold;
  const fields = { ...inputs, inputAlignment: earlier && asFile(given) };
  const answer = await runJob("match", fields, query, job);
  const { result, verdicts } = absorb(
    { asides: given.asides, ...answer },
    rows.filter(isSuggestion),
  );
  const sides = [answer.entities.source, answer.entities.target].map((entities) =>
    fingerprint(entities.map(({ iri, label }) => `${iri} ${label}`)),
  );
  return {
    key: `match ${sides.join(" ")}`,
    body: { inputs, options, result },
    settings: threshold === undefined ? {} : { threshold },
    verdicts,
  };
}
