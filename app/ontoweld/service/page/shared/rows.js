// Rows of the API's JSON alignment, and how they carry a curator's verdict.

import { ACCEPTED, REJECTED } from "./decisions.js";

const MANUAL = "ManualMappingCuration";

export const statement = (row) => `${row.entity1}\t${row.relation}\t${row.entity2}`;

/** Gives ids to things in turn, telling apart those with one name: a file may repeat a pair. */
export function numbering() {
  const seen = new Map();
  return (name) => {
    const earlier = seen.get(name) ?? 0;
    seen.set(name, earlier + 1);
    return earlier ? `${name}\t${earlier}` : name;
  };
}

export function verdictOf(row) {
  if (row.rejected) return REJECTED;
  return row.metadata?.mapping_justification?.endsWith(MANUAL) ? ACCEPTED : undefined;
}

/** The confidence becomes the curator's, so that no later threshold drops an accepted pair. */
export function reviewed(row, verdict) {
  const metadata = { ...row.metadata, mapping_justification: `semapv:${MANUAL}` };
  const rejected = verdict === REJECTED;
  if (row.confidence === undefined) return { ...row, rejected, metadata };
  metadata.ext_proposed_confidence ??= String(row.confidence);
  return { ...row, rejected, metadata, confidence: 1 };
}

/** The reverse of `reviewed`. */
export function unreviewed({ rejected, ...row }) {
  const { mapping_justification, ext_proposed_confidence, ...metadata } = row.metadata ?? {};
  const proposed = Number.parseFloat(ext_proposed_confidence?.replace(",", "."));
  return {
    ...row,
    metadata,
    confidence: proposed >= 0 && proposed <= 1 ? proposed : row.confidence,
  };
}
