"""The part of an alignment that a release's proposals may touch."""

from collections.abc import Iterator

import numpy as np

from ontoweld.evolution.release import Release
from ontoweld.matching.decide.scope import Scopes, scopes_of_versions
from ontoweld.options import Options


class ReleaseScope:
    """A row is in scope if either version has its ends there, since a retired term has no parents.

    A new row's ends must be in the new versions' scope.
    """

    def __init__(self, release: Release, options: Options) -> None:
        self._release, diffs = release, (release.source, release.target)
        sources, targets = ([diff.old, diff.new] for diff in diffs)
        scopes = scopes_of_versions(sources, targets, options)
        self.new = Scopes(scopes[0][1], scopes[1][1])
        self.nodes = np.ones(len(release), bool)
        """Whether each node may be the end of a new row."""
        self.rows = np.ones(len(release.ends), bool)
        """Whether each asserted row is in scope."""
        for side, (diff, (old, new)) in enumerate(zip(diffs, scopes, strict=True)):
            if old is None or new is None:
                continue
            start = side * release.offset
            self.nodes[start : start + len(diff)] = np.pad(new, (0, len(diff) - len(new)))
            either = np.append(self.nodes, False)  # for the -1 of an IRI that neither version has
            either[start : start + len(diff)] |= np.append(old, False)[diff.old_of_node]
            self.rows &= either[release.ends[:, side]]

    def warnings(self) -> Iterator[str]:
        ends = self._release.ends[~self.rows]
        if broken := int(((ends < 0) | ~self._release.is_live[ends]).any(axis=1).sum()):
            yield f"broken correspondences out of scope are left as they are: {broken}"
