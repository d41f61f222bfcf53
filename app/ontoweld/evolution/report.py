"""What a new release means for an alignment: the answer of change prediction."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any, Literal

import pydantic_core

from ontoweld.alignment.model import Alignment, Correspondence
from ontoweld.alignment.original import TABLE
from ontoweld.alignment.records import to_header, to_record
from ontoweld.alignment.result import Result
from ontoweld.evolution.successors import Successor
from ontoweld.ontology.model import Summary

Side = Literal["source", "target"]
Action = Literal["replace", "remove", "review", "add"]
Basis = Literal["dictated", "stated", "guessed"]
"""`dictated`: the release's statements leave no choice. `stated`: they call for a review, as an end
is not live. `guessed`: it is the matcher's or the network's idea, or rests on a shared label."""
SIDES: tuple[Side, Side] = ("source", "target")
ACTIONS: tuple[Action, ...] = ("replace", "remove", "review", "add")
UNDECIDED = 0.5
"""The confidence of a review that a fact calls for: curators go either way."""
HAS_IT = "The alignment has the pair that would follow already."
"""The reason of a proposal with `follows`."""
_ORIGIN_SLOTS = (
    "mapping_justification", "author_label", "author_id", "creator_label", "creator_id",
    "reviewer_label", "reviewer_id", "mapping_tool", "mapping_date",
)  # fmt: skip


@dataclass(frozen=True)
class Mention:
    entity: str
    label: str


@dataclass(frozen=True)
class Concerned:
    """A correspondence in brief."""

    entity1: str
    entity2: str
    relation: str
    label1: str
    label2: str


@dataclass(frozen=True)
class State:
    """An entity as one version has it."""

    label: str
    synonyms: Sequence[str]
    definition: str
    parents: Sequence[Mention]
    deprecated: bool
    successors: Sequence[Mention]
    """What replaces it; in the new version, the live ends of the replaced-by chains."""


@dataclass(frozen=True)
class Difference:
    """An entity that differs between the two versions of its ontology."""

    side: Side
    entity: str
    label: str
    kinds: Sequence[str]
    """Of `added`, `removed`, `deprecated`, `restored`, `replaced`, `merged`, `label`, `synonyms`,
    `definition` and `parents`."""


@dataclass(frozen=True)
class Change(Difference):
    """A difference near the alignment: the entity, a parent or a child has a correspondence."""

    probability: float
    """That a correspondence of the entity, a parent or a child must be added or removed."""
    needs_change: bool
    """The probability reaches the threshold, or the change breaks a correspondence."""
    reason: str
    correspondences: Sequence[Concerned]
    """Its own, then the first of its parents' and children's."""
    correspondence_count: int
    """How many there are, listed or not."""
    old: State | None
    new: State | None


@dataclass(frozen=True)
class Proposal:
    """An edit of the alignment: accepting it takes `old` out and puts `new` in.

    A `review` is never applied. Its `new`, if any, is a possible replacement.
    """

    action: Action
    old: Correspondence | None
    """The row as the curators left it, with their metadata."""
    new: Correspondence | None
    confidence: float
    reason: str
    applied: bool
    """The adapted alignment has this edit already."""
    newly_broken: bool = False
    """This release removes or deprecates an end of `old`."""
    basis: Basis = "guessed"
    successors: Sequence[Successor] = ()
    """All that the release offers for the ends of `old`."""
    follows: Correspondence | None = None
    """The row that would replace `old`, if that is only taken out because the pair is there."""

    @property
    def origin(self) -> str:
        """Who made the row that this takes out, how and when, as far as that row says."""
        cells = self.old.metadata if self.old else {}
        return "; ".join(f"{slot}: {cells[slot]}" for slot in _ORIGIN_SLOTS if cells.get(slot))

    @property
    def subject(self) -> Correspondence:
        """The pair that the action names: the new one of `add` and `replace`, else the old one."""
        subject = self.new if self.action in ("add", "replace") else self.old
        assert subject is not None
        return subject

    @property
    def entity1(self) -> str:
        return self.subject.entity1

    @property
    def entity2(self) -> str:
        return self.subject.entity2


@dataclass(frozen=True)
class ChangeReport:
    changes: Sequence[Change]
    """Most probable first."""
    proposals: Sequence[Proposal]
    adapted: Result
    other_changes: Sequence[Difference]
    """The rest of the diff, which the model does not judge."""
    read: Mapping[str, Summary]
    """What was read, by field: `source`, `target`, `newSource`, `newTarget`."""
    correspondences: int
    """How many the old alignment has."""
    threshold: float
    """The probability from which a change is flagged."""
    given: Alignment
    """The old alignment, from the source to the target."""
    warnings: Sequence[str] = ()

    @property
    def newly_broken(self) -> int:
        """How many correspondences have an end that this release removes or deprecates."""
        return sum(proposal.newly_broken for proposal in self.proposals)

    @property
    def summary(self) -> dict[str, Any]:
        differences = [*self.changes, *self.other_changes]
        actions = Counter(proposal.action for proposal in self.proposals)
        return {
            "correspondences": self.correspondences,
            "adapted_correspondences": len(self.adapted),
            "newly_broken": self.newly_broken,
            "changed": len(differences),
            "near": len(self.changes),
            "needs_change": sum(change.needs_change for change in self.changes),
            "kinds": {
                side: dict(Counter(k for d in differences if d.side == side for k in d.kinds))
                for side in SIDES
            },
            "proposals": {action: actions[action] for action in ACTIONS},
            "applied": sum(proposal.applied for proposal in self.proposals),
        }

    def to_json(self) -> bytes:
        document = {
            "summary": self.summary,
            "threshold": self.threshold,
            **{field: asdict(summary) for field, summary in self.read.items()},
            "changes": self.changes,
            "proposals": [_proposal(proposal) for proposal in self.proposals],
            "other_changes": self.other_changes,
            "warnings": self.warnings,
            "own_file": _own_file(self.adapted),
            "adapted": {
                **to_header(self.adapted),
                "correspondences": [to_record(row) for row in self.adapted],
            },
        }
        return pydantic_core.to_json(document)

    def to_markdown(self) -> str:
        """A short report for a pull request."""
        from ontoweld.evolution.markdown import write

        return write(self)


def _own_file(adapted: Result) -> dict[str, str] | None:
    """The `format` that gives the curators' own file with the edits, and that file's ending."""
    if (original := adapted.original) is None:
        return None
    if original.layout is None:
        return {"format": "alignment", "extension": "rdf"}
    if "sssom" in original.formats:
        return {"format": "sssom", "extension": "sssom.tsv"}
    return {"format": TABLE, "extension": "tsv" if original.layout.delimiter == "\t" else "csv"}


def _proposal(proposal: Proposal) -> dict[str, Any]:
    subject = proposal.subject
    return {
        "action": proposal.action,
        **{field.name: getattr(subject, field.name) for field in fields(Concerned)},
        "confidence": proposal.confidence,
        "reason": proposal.reason,
        "applied": proposal.applied,
        "basis": proposal.basis,
        "newly_broken": proposal.newly_broken,
        "successors": proposal.successors,
        "origin": proposal.origin,
        "old": proposal.old and to_record(proposal.old),
        "new": proposal.new and to_record(proposal.new),
        "follows": proposal.follows and to_record(proposal.follows),
    }
