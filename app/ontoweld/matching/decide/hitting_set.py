"""The lightest set of members that has one in each of some conflicts (a minimum hitting set).

Branch and bound, written out because importing `scipy.optimize` takes longer than most repairs,
and because its time limits would make the answer depend on the machine.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import chain

from ontoweld.progress import checkpoint

Conflict = tuple[int, ...]
"""Members that cannot all stay, as places in a list of weights."""

_SEARCH_STEPS = 3000
"""How many conflicts the search may look at before it settles for the best set so far. That takes
some 5 ms, and is enough for a random group of 30 members in 90 conflicts."""


def lightest_hitting_set(conflicts: Collection[Conflict], weights: Sequence[int]) -> set[int]:
    """The members to remove. Weights are positive. Small groups of conflicts are solved exactly.

    >>> lightest_hitting_set([(0, 1), (0, 2), (3, 4)], [5, 3, 3, 2, 1])
    {0, 4}
    """
    removed, steps = set(), _SEARCH_STEPS
    for group in sorted(_groups(conflicts), key=len):
        best, steps = _search(group, weights, steps)
        removed |= best
    return removed


def by_member(conflicts: Collection[Conflict]) -> defaultdict[int, list[Conflict]]:
    """The conflicts that each member is in."""
    found = defaultdict(list)
    for conflict in conflicts:
        for member in conflict:
            found[member].append(conflict)
    return found


def _groups(conflicts: Collection[Conflict]) -> Iterator[list[Conflict]]:
    """The conflicts, in groups that have no member in common."""
    unseen = by_member(conflicts)
    while unseen:
        group = unseen.popitem()[1]
        seen = set(group)
        for conflict in group:  # which grows
            for other in chain.from_iterable(unseen.pop(member, ()) for member in conflict):
                if other not in seen:
                    seen.add(other)
                    group.append(other)
        yield group


def _search(group: list[Conflict], weights: Sequence[int], steps: int) -> tuple[set[int], int]:
    """The lightest set found within `steps`, and the steps that are left."""
    best: set[int] = set()
    least = float("inf")
    branches = [(best, group)]
    while branches and (steps > 0 or not best):
        checkpoint()
        removed, conflicts = branches.pop()
        if conflicts is not group:
            steps -= len(conflicts)
        rest, bound = _estimate(conflicts, weights)
        if (weight := sum(weights[member] for member in removed | rest)) < least:
            best, least = removed | rest, weight
        if sum(weights[member] for member in removed) + bound >= least:
            continue
        # The member with the most conflicts either stays, if it can, or goes.
        ((busiest, _),) = Counter(chain.from_iterable(conflicts)).most_common(1)
        without = [tuple(member for member in c if member != busiest) for c in conflicts]
        if all(without):
            forced = {conflict[0] for conflict in without if len(conflict) == 1}
            branches.append((removed | forced, [c for c in without if forced.isdisjoint(c)]))
        branches.append((removed | {busiest}, [c for c in conflicts if busiest not in c]))
    return best, steps


def _estimate(conflicts: list[Conflict], weights: Sequence[int]) -> tuple[set[int], int]:
    """A light hitting set, and a weight that none is below (Bar-Yehuda and Even's local ratio).

    Each conflict takes from all its members as much weight as the lightest has left, and those
    with none left go. This is exact where one member stands against many.
    """
    member_of = by_member(conflicts)
    degree = {member: len(its) for member, its in member_of.items()}
    left = {member: weights[member] for member in member_of}
    spent: list[int] = []
    bound = 0
    for conflict in sorted(conflicts, key=lambda c: min(degree[member] for member in c)):
        if price := min(left[member] for member in conflict):
            bound += price
            for member in conflict:
                left[member] -= price
                if not left[member]:
                    spent.append(member)
    removed = set(spent)
    for member in reversed(spent):
        removed.remove(member)
        if any(map(removed.isdisjoint, member_of[member])):
            removed.add(member)
    return removed, bound
