"""What happened to a node, in words."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ontoweld.alignment.model import Reason
from ontoweld.evolution.release import Release
from ontoweld.evolution.successors import Successor

_MOST_LISTED = 5  # more names make a sentence hard to read


def listed(items: Sequence[str], most: int = _MOST_LISTED) -> str:
    """The items as a phrase.

    >>> listed("abc"), listed("abcdefg")
    ('a, b and c', 'a, b, c, d, e and 2 more')
    """
    shown = list(items[:most])
    if len(items) > len(shown):
        shown.append(f"{len(items) - len(shown)} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


class Wording:
    def __init__(self, release: Release) -> None:
        self.release = release
        kinds = defaultdict(list)
        for kind, mask in release.kinds.items():
            for node in np.flatnonzero(mask).tolist():
                kinds[node].append(kind)
        self.kinds: dict[int, list[str]] = dict(kinds)
        """The kinds of change of each node that has any."""

    def name(self, node: int) -> str:
        return f"“{self.release.shown[node]}”"

    def summary(self, node: int) -> str:
        """One sentence on what this release does to a node."""
        kinds = self.kinds.get(node, [])
        if not self.release.is_live[node]:
            return self.fate(node)
        if "added" in kinds:
            return f"{self.name(node)} is new."
        clauses = ["is no longer deprecated"] if "restored" in kinds else []
        if "label" in kinds:
            former = self.release.former_labels[node]
            same = former == self.release.labels[node]
            clauses.append("has other labels" if same else f"was renamed from “{former}”")
        if parts := [kind for kind in ("synonyms", "definition", "parents") if kind in kinds]:
            clauses.append(f"had its {listed(parts)} changed")
        return f"{self.name(node)} {listed(clauses) or 'is unchanged'}."

    def fate(self, node: int) -> str:
        """One sentence on why a node is not live, and what follows it."""
        kinds = self.kinds.get(node, [])
        if "removed" in kinds:
            fate = "was removed"
        elif "added" in kinds:
            fate = "was added as deprecated"
        else:
            fate = "was deprecated" if "deprecated" in kinds else "was deprecated already"
        diff, _ = self.release.locate(node)
        successors = diff.offered(self.release.iris[node])
        return f"“{self.release.former_labels[node]}” {fate}{_followed(successors)}"

    def unknown(self, iri: str, successors: Sequence[Successor]) -> str:
        """The same for an IRI that neither version has."""
        return f"{iri} is in neither version{_followed(successors) if successors else '.'}"

    def conflict(self, reason: Reason) -> str:
        """Why a replacement is not made. Labels can be alike, so any other pair is identified."""
        text = f"The pair that would follow is in conflict: {reason.text}."
        if not (reason.entity1 and reason.entity2):
            return text
        line = self._lines.get((reason.entity1, reason.entity2))
        place = f", on line {line}" if line else ""
        return f"{text} That other pair is {reason.entity1} and {reason.entity2}{place}."

    @cached_property
    def _lines(self) -> dict[tuple[str, str], int | None]:
        """Where the alignment first asserts each pair."""
        return {(row.entity1, row.entity2): row.line for row in reversed(self.release.asserted)}


def _followed(successors: Sequence[Successor]) -> str:
    """The end of a sentence on a term that is not live, naming all that the release offers."""
    firm = [each for each in successors if each.how != "consider"]
    text = ", with no successor."
    if firm:
        verb = "merged into" if firm[0].how == "merged" else "replaced by"
        text = f" and is {verb} {_named(firm)}."
    if others := [each for each in successors if each.how == "consider"]:
        text += f" The release says to consider {_named(others)}."
    return text


def _named(successors: Sequence[Successor]) -> str:
    forms = {
        "live": "“{0.label}” ({0.entity})",
        "deprecated": "“{0.label}” ({0.entity}, deprecated too)",
        "outside": "{0.entity} (not in this release)",
    }
    return listed([forms[each.status].format(each) for each in successors], most=len(successors))
