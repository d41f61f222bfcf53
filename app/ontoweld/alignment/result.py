"""An alignment together with what the run that made it found out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

from ontoweld.alignment.model import Alignment, Correspondence
from ontoweld.alignment.original import File

if TYPE_CHECKING:
    from ontoweld.ontology.arrays import Flags
    from ontoweld.ontology.model import Ontology, Summary


@dataclass(frozen=True)
class Coverage:
    """What an alignment covers of one ontology."""

    terms: int
    """The live entities in scope, of the kinds that are matched."""
    unmatched: int
    prefixes: Mapping[str, int]
    """How many matched entities have each prefix, the commonest first."""
    advice: str | None = None
    """How to keep to the ontology's own terms, if many matches are to imported ones."""
    unmatched_terms: Mapping[str, str] | None = None
    """With `list_unmatched`: their labels by IRI."""


@dataclass(frozen=True, kw_only=True)
class Result(Alignment):
    source: "Summary | None" = None
    target: "Summary | None" = None
    warnings: Sequence[str] = ()
    candidates: Sequence[Correspondence] = ()
    """With `top_k`: each entity's best pairs that are not in the alignment."""
    left_out: Sequence[Correspondence] = ()
    """The likely pairs that are not in the alignment, each with its `reason`."""
    threshold: float | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    """In a review's export: the options that shaped it and are not at their defaults."""
    coverage: Mapping[str, Coverage] = field(default_factory=dict, compare=False)
    """By side, `source` and `target`."""
    edits: Sequence[str] = ()
    """In an adapted alignment: a sentence for each edit that was made."""
    ontologies: "tuple[Ontology, Ontology] | None" = field(default=None, compare=False, repr=False)
    """With `details`: the source and the target, whose entities the JSON then describes."""
    scopes: "Sequence[Flags | None]" = field(default=(None, None), compare=False, repr=False)
    """For each of those two, its entities in scope, unless that is all of them."""
    original: File | None = field(default=None, compare=False, repr=False)
    """The file that this was read from, if edits can be made in its text."""
    amended: File | None = field(default=None, compare=False, repr=False)
    """In an adapted alignment: that file with the edits."""

    @staticmethod
    def of(alignment: Alignment) -> "Result":
        """The alignment itself if it is a result, or else a result without findings."""
        return alignment if isinstance(alignment, Result) else Result.without_findings(alignment)

    @staticmethod
    def without_findings(alignment: Alignment) -> "Result":
        """Only the rows and metadata, since what one run found is untrue of the next."""
        original = alignment.original if isinstance(alignment, Result) else None
        return Result(
            alignment.correspondences,
            prefixes=alignment.prefixes,
            metadata=alignment.metadata,
            asides=alignment.asides,
            columns=alignment.columns,
            original=original if original and original.holds(alignment) else None,
        )

    def as_sheet(self, format: str) -> bytes | None:
        """For a result that answers a user's sheet: that sheet with it, if `format` is one's."""
        return None

    def with_warnings(self, *warnings: str) -> Self:
        """A copy with these warnings after its own, each once."""
        return replace(self, warnings=tuple(dict.fromkeys([*self.warnings, *warnings])))
