"""Which of the classes that disjointness axioms name a class lies under, in little memory.

A set of them for each class would grow with the square of a deep hierarchy, and a bit for each of
them with the square of any. So they are split into chains, on which each lies under the next: to
lie under one class of a chain is to lie under all that are higher. A class then needs one number
for each chain that it reaches, and in a tree it reaches few.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Final

from ontoweld.progress import checked

Neighbours = Callable[[int], list[int]]
Ancestry = dict[int, int]
"""For each chain that a class reaches, the least height that it lies under. Classes share these
dictionaries, so none is ever changed."""
_Heights = tuple[tuple[int, int], ...]
"""The heights of pairs of disjoint classes on two chains."""

UNSATISFIABLE: Final[Ancestry] = {-1: 0}
"""Stands for the ancestry of every class that lies under two disjoint ones."""


class Chains:
    """The classes that disjointness axioms name, each at some height on one chain."""

    def __init__(self, named: Sequence[int], children: Neighbours, disjoint: Neighbours) -> None:
        self.downwards: list[int] = []
        """The named classes and all below them. Cycles aside, each comes after its parents."""
        self.places: dict[int, tuple[int, int]] = {}
        """The chain and the height of each named class."""
        self._chains: list[list[int]] = []
        self._disjoint = disjoint
        self._rivals: dict[int, dict[int, _Heights]] = {}
        self._interned: dict[_Heights, _Heights] = {}
        self._divide(named, children)

    def join(self, own: Ancestry, inherited: Ancestry) -> Ancestry:
        """Both ancestries in one. It is `own` itself if `inherited` adds nothing."""
        if own is inherited or own is UNSATISFIABLE or not inherited:
            return own
        if inherited is UNSATISFIABLE or not own:
            return inherited
        gained = {}
        for chain, height in inherited.items():
            if chain not in own or height < own[chain]:
                gained[chain] = height
        if not gained:
            return own
        joined = own | gained
        if joined == inherited:
            return inherited
        for chain, height in gained.items():
            rivals = self._rivals.get(chain) or self._find_rivals(chain)
            for other in rivals.keys() & joined.keys():
                for ours, theirs in rivals[other]:
                    if height <= ours and joined[other] <= theirs:
                        return UNSATISFIABLE
        return joined

    def stated(self, node: int) -> Ancestry:
        """What a named class lies under by being itself, and on its chain."""
        chain, height = self.places[node]
        within = (self._rivals.get(chain) or self._find_rivals(chain)).get(chain, ())
        return UNSATISFIABLE if any(height <= min(pair) for pair in within) else {chain: height}

    def _divide(self, named: Sequence[int], children: Neighbours) -> None:
        """Each class continues the longest chain that ends at one of its children."""
        chains, is_named = self._chains, set(named)
        ending_at: dict[int, int] = {}
        for node, below in checked(_children_first(named, children)):
            self.downwards.append(node)
            if below := [child for child in below if child in ending_at]:
                ending_at[node] = ending_at.pop(max(below, key=lambda c: len(chains[ending_at[c]])))
            if node in is_named:
                if not below:
                    ending_at[node] = len(chains)
                    chains.append([])
                chain = ending_at[node]
                self.places[node] = chain, len(chains[chain])
                chains[chain].append(node)
        self.downwards.reverse()

    def _find_rivals(self, chain: int) -> dict[int, _Heights]:
        """The chains with a class that is disjoint from one on `chain`, and the heights of the two.

        A pair is left out if it follows from one that is higher on both chains.
        """
        rivals: dict[int, _Heights] = {}
        for ours, node in reversed(list(enumerate(self._chains[chain]))):
            for other, theirs in map(self.places.__getitem__, self._disjoint(node)):
                higher = rivals.get(other, ())
                if not higher or higher[-1][1] < theirs:
                    heights = (*higher, (ours, theirs))
                    rivals[other] = self._interned.setdefault(heights, heights)
        self._rivals[chain] = rivals
        return rivals


def _children_first(starts: Sequence[int], children: Neighbours) -> Iterator[tuple[int, list[int]]]:
    """The starts and all below them, with their children, as a depth-first search leaves them."""
    entered: dict[int, list[int]] = {}
    waiting = list(starts)
    while waiting:
        node = waiting.pop()
        if node < 0:
            yield ~node, entered[~node]
        elif node not in entered:
            entered[node] = children(node)
            waiting.append(~node)  # comes up again after its children
            waiting += entered[node]
