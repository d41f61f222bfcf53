"""What a check finds."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

from pydantic import TypeAdapter

from ontoweld.evolution.report import Side
from ontoweld.evolution.successors import Successor
from ontoweld.ontology.model import Summary

Severity = Literal["error", "doubt"]
"""An error is a fault that the files prove. A doubt is something that a sound file may have too."""

TITLES = {
    "unrelated": "Other ontologies",
    "unknown": "Unknown terms",
    "obsolete": "Obsolete terms",
    "merged": "Merged terms",
    "unknown_predicate": "Unknown predicates",
    "accepted_and_rejected": "Both accepted and rejected",
    "several_exact_matches": "Several exact matches",
    "incoherent": "Incoherent rows",
    "contradictory_names": "Names that contradict each other",
    "different_kinds": "Different kinds of entity",
    "several_relations": "Several relations for one pair",
    "matched_and_unmatched": "Both matched and NoTermFound",
    "duplicate": "Duplicates",
    "stale_label": "Stale labels",
    "other_vocabulary": "Other vocabularies",
}
"""The kinds of finding, in the order in which they are reported."""


@dataclass(frozen=True)
class Row:
    """A row of the alignment, with the source's entity first."""

    line: int | None
    """Where it begins in a table or in Alignment XML."""
    entity1: str
    entity2: str
    relation: str
    rejected: bool
    text: str
    """The row in brief, with CURIEs: `ws:Bell exactMatch store:C1049`."""

    @property
    def place(self) -> str:
        """How a sentence refers to it."""
        return f"line {self.line}" if self.line else f"the row {self.text}"


@dataclass(frozen=True)
class Finding:
    kind: str
    """One of `TITLES`."""
    severity: Severity
    row: Row
    problem: str
    advice: str
    """What is wrong and what to do, each in whole sentences."""
    side: Side | None = None
    entity: str | None = None
    """The end of the row that this is about, if it is about one."""
    successors: Sequence[Successor] = ()
    other_rows: Sequence[Row] = ()
    """The rows that this one repeats, or is at odds with."""


@dataclass(frozen=True)
class CheckReport:
    findings: Sequence[Finding]
    """Errors first; then by kind, and in the order of the rows."""
    rows: int
    """How many the alignment has, with its rejections and `NoTermFound` rows."""
    source: Summary
    target: Summary
    warnings: Sequence[str] = ()

    @property
    def errors(self) -> list[Finding]:
        return [each for each in self.findings if each.severity == "error"]

    @property
    def doubts(self) -> list[Finding]:
        return [each for each in self.findings if each.severity == "doubt"]

    @property
    def passed(self) -> bool:
        return not self.errors

    @property
    def groups(self) -> dict[tuple[Severity, str], list[Finding]]:
        """The findings by their severity and the title of their kind."""
        groups: dict[tuple[Severity, str], list[Finding]] = {}
        for each in self.findings:
            groups.setdefault((each.severity, TITLES.get(each.kind, each.kind)), []).append(each)
        return groups

    @property
    def summary(self) -> dict[str, Any]:
        kinds = Counter(each.kind for each in self.findings)
        return {"errors": len(self.errors), "doubts": len(self.doubts), "kinds": dict(kinds)}

    @property
    def tally(self) -> str:
        return f"errors: {len(self.errors):,}, doubts: {len(self.doubts):,}, rows: {self.rows:,}"

    def to_json(self) -> bytes:
        document = {"passed": self.passed, "summary": self.summary, **vars(self)}
        text = json.dumps(document, default=vars, ensure_ascii=False, separators=(",", ":"))
        return text.encode(errors="backslashreplace")

    @classmethod
    def from_json(cls, document: bytes) -> Self:
        """The reverse of `to_json`. Raises ValueError."""
        return TypeAdapter(cls).validate_json(document)

    def to_markdown(self) -> str:
        from ontoweld.checking.markdown import write

        return write(self)
