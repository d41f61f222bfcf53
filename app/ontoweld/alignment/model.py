"""Correspondences between two ontologies."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from ontoweld.ontology.model import Kind

Evidence = Literal[
    "identical", "synonym", "background", "similar", "structure", "translation", "given"
]
ReasonCode = Literal[
    "rejected", "no_partner", "better_partner", "known_partner", "incoherent", "below_threshold",
    "incompatible_kinds", "not_compared", "out_of_scope",
]  # fmt: skip
RELATIONS = ("=", "<", ">", "?", "~")
RELATION_NAMES = {"=": "equivalent", "<": "broader", ">": "narrower", "~": "close"}
"""What `entity2` is to `entity1`."""
CLASH = "the matcher prefers"
"""How a known row's `conflict` says that the matcher would much rather have another pair."""


@dataclass(frozen=True, slots=True)
class Explanation:
    """Why the matcher proposes a correspondence."""

    evidence: Evidence
    name1: str
    name2: str
    """The two names that matched."""
    runner_up: str | None = None
    """The IRI of the next best partner for `entity1`."""
    runner_up_label: str | None = None
    runner_up_confidence: float | None = None
    difference: str | None = None
    """How the two names differ, if they do, in words: "a misspelling", "the first name adds..."."""
    field1: str | None = None
    field2: str | None = None
    """The IRIs of the properties that give the two names; None for a name taken from an IRI."""
    because: str | None = None
    """For a broader, narrower or close match: its grounds, in words that hold from either side."""


@dataclass(frozen=True, slots=True)
class Reason:
    """Why a pair is not in the alignment."""

    code: ReasonCode
    """`no_partner` stands for SSSOM's `NoTermFound`."""
    text: str
    """The same as a plain sentence."""
    entity1: str | None = None
    entity2: str | None = None
    """The other pair that this one yields to, if there is one."""


@dataclass(frozen=True, slots=True)
class Correspondence:
    entity1: str
    entity2: str
    relation: str = "="
    """`=`, `<`, `>`, `?`, or `~` for any looser link (`relatedMatch`, a cross-reference)."""
    confidence: float = 1.0
    rejected: bool = False
    """A curator said that this does not hold: SSSOM's `Not`, MELT's `%`."""
    predicate: str | None = None
    """The predicate's IRI, where the file that this came from named one."""
    label1: str = ""
    label2: str = ""
    kind: "Kind | None" = None
    known: bool = False
    """It came from the input alignment."""
    conflict: str | None = None
    """What a known correspondence is at odds with, in words."""
    explanation: Explanation | None = None
    metadata: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The other columns or extensions of the row that this came from."""
    rated: bool = field(default=True, compare=False)
    """False where that row gave no confidence, so that none is invented on writing."""
    reason: Reason | None = None
    """For a pair that was left out of the alignment: why."""
    line: int | None = field(default=None, compare=False)
    """Where it begins in the table or the Alignment XML that it was read from."""


@dataclass(frozen=True)
class Alignment:
    """Rows and their metadata. What a run found besides them is in `Result`."""

    correspondences: Sequence[Correspondence]
    _: KW_ONLY
    prefixes: Mapping[str, str] = field(default_factory=dict)
    metadata: Mapping[str, Any] = field(default_factory=dict)
    """The mapping set's own metadata, where it was read from a file."""
    asides: Sequence[Correspondence] = ()
    """Rows that don't relate two entities: SSSOM's `NoTermFound` and literal mappings."""
    columns: Sequence[str] = field(default=(), compare=False)
    """The columns of the table that this was read from, so that empty ones are written again."""

    def __iter__(self) -> Iterator[Correspondence]:
        return iter(self.correspondences)

    def __len__(self) -> int:
        return len(self.correspondences)
