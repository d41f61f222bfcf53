// Turning an answer, and the earlier alignment that went into it, back into a review.

import { numbering, statement, unreviewed, verdictOf } from "../shared/rows.js";

const MATCHERS_COLUMNS = ["mapping_justification", "mapping_tool", "subject_type", "object_type"];

/** A row that the matcher wrote, and that nobody has decided on or annotated since. */
export function isSuggestion(row) {
  const untouched = Object.keys(row.metadata ?? {}).every((key) => MATCHERS_COLUMNS.includes(key));
  return (
    Boolean(row.evidence) && !row.known && row.relation === "=" && untouched && !verdictOf(row)
  );
}

/** The `result`, free of verdicts so that each can be cleared, and those `verdicts` by id. */
export function absorb(answer, suggestions) {
  const verdicts = [];
  const idOf = numbering();
  const rows = answer.correspondences.map((row) => {
    const id = idOf(statement(row));
    const verdict = verdictOf(row);
    if (!verdict) return row;
    const own = { ...row, known: !row.evidence, conflict: undefined };
    verdicts.push([id, { verdict, row: own }]);
    return { ...unreviewed(own), conflict: row.conflict };
  });
  const result = { ...answer, correspondences: rows };
  return { result: suggestions.length ? withSuggestions(result, suggestions) : result, verdicts };
}

/** A file's undecided rows come back as they were, even where the matcher now thinks otherwise. */
function withSuggestions(result, suggestions) {
  const ends = (rows, end) => new Set(rows.map((row) => row[end]));
  const [sources, targets] = [
    ends(result.entities.source, "iri"),
    ends(result.entities.target, "iri"),
  ];
  const present = new Set(result.correspondences.map(statement));
  const missing = suggestions.filter(
    (row) => !present.has(statement(row)) && sources.has(row.entity1) && targets.has(row.entity2),
  );
  const filed = new Set(suggestions.map(statement));
  const [taken1, taken2] = [ends(missing, "entity1"), ends(missing, "entity2")];
  const yields = (row) =>
    isSuggestion(row) &&
    !filed.has(statement(row)) &&
    row.metadata === undefined &&
    (taken1.has(row.entity1) || taken2.has(row.entity2));
  return {
    ...result,
    correspondences: [...result.correspondences.filter((row) => !yields(row)), ...missing],
    candidates: [...(result.candidates ?? []), ...result.correspondences.filter(yields)],
  };
}
