// Matching: what the form asks for, and the requests behind "Match" and "Match again".

import { runJob } from "../shared/api.js";
import { ACCEPTED, REJECTED } from "../shared/decisions.js";
import { fingerprint } from "../shared/fingerprint.js";
import { identified, statement } from "../shared/rows.js";
import { ScopeControl } from "../shared/scope.js";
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
      hint: "OWL, RDF, SKOS, OBO or a table of terms (CSV, TSV, .xlsx)",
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
    { name: "relations", label: "Broader, narrower and close", on: "all", off: "equivalent" },
    { name: "followImports", label: "Follow owl:imports" },
  ],
  controls: (form) => [new ScopeControl(form, { source: "Source", target: "Target" })],
  named: ({ source, target }) => [source, target],

  run,

  // The decisions and the threshold are the session's: some of an earlier review's may be cleared
  // by now, and an ontology that has changed behind its URL gives the review another key.
  review: (session) =>
    review(session, () =>
      session.flow.run(async (job) => ({
        ...(await run(session, job)),
        carried: [
          {
            from: "the earlier match",
            changes: session.decisions.changes,
            settings: session.settings,
          },
        ],
      })),
    ),
};

const isSet = (value) => value && value !== "equivalent" && value.length !== 0;

async function run({ inputs, options, changed }, job, findEarlier) {
  // A new export adds its options to the form's. From then on the form shows them, and decides.
  const isAsked = ([, value]) => isSet(value) || !changed?.has("inputAlignment");
  const asked = Object.fromEntries(Object.entries(options).filter(isAsked));
  const query = { ...asked, details: true, topK: CANDIDATES_PER_ENTITY };
  const route = inputs.inputAlignment ? "resume" : "match";
  const { decisions, ...result } = await runJob(route, inputs, query, job);
  const { correspondences = [], threshold } = decisions ?? {};
  const sides = [result.entities.source, result.entities.target].map((entities) =>
    fingerprint(entities.map(({ iri, label }) => `${iri} ${label}`)),
  );
  const key = `match ${sides.join(" ")}`;
  const fromFile = {
    from: "the file",
    changes: identified(correspondences).map(([id, row]) => [
      id,
      { verdict: row.rejected ? REJECTED : ACCEPTED, row },
    ]),
    settings: threshold === undefined ? {} : { threshold },
  };
  const body = { inputs, options: { ...options, ...result.options }, result };
  // An edited ontology gives another key.
  const earlier = await findEarlier?.(result, pairsOf);
  if (!earlier || earlier.key === key) return { key, body, carried: [fromFile] };
  const { decisions: before, settings } = earlier;
  const fromReview = { from: "the earlier review", changes: [...before], settings };
  return { key, body, carried: [fromReview, fromFile] };
}

const pairsOf = ({ source, target, correspondences }) =>
  correspondences.map((row) =>
    [source.iri, target.iri, statement(row), row.label1, row.label2].join(),
  );
