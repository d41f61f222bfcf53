from functools import reduce

import pytest

from ontoweld.matching.decide.ancestry import UNSATISFIABLE, Chains


def chains_of(children, disjoint):
    """From each class's children, and pairs of disjoint classes."""
    others = {}
    for one, other in disjoint:
        others.setdefault(one, []).append(other)
        others.setdefault(other, []).append(one)
    return Chains(sorted(others), lambda node: children.get(node, []), others.__getitem__)


def under(chains, *nodes):
    return reduce(chains.join, map(chains.stated, nodes))


def test_a_deep_line_of_classes_is_one_chain_though_each_has_a_leaf_and_links_to_the_top():
    line = range(0, 2000, 2)
    children = {node: [node + 2, node + 3] for node in line} | {0: [*line[1:], 3]}
    chains = chains_of(children, [(node, node + 1) for node in line[1:]])
    assert len({chains.places[node][0] for node in line[1:]}) == 1
    assert under(chains, *line[1:]) == chains.stated(line[-1])


def test_a_class_in_a_binary_tree_reaches_no_more_chains_than_it_has_ancestors():
    children = {node: [2 * node, 2 * node + 1] for node in range(1, 512)}
    chains = chains_of(children, children.values())
    reached = [len(under(chains, *(leaf >> up for up in range(9)))) for leaf in range(512, 1024)]
    assert (min(reached), max(reached)) == (1, 9)


@pytest.mark.parametrize(
    ("left", "right", "satisfiable"),
    [(1, 5, True), (1, 6, False), (2, 5, True), (3, 4, False), (2, 6, False), (2, 4, True)],
)
def test_two_chains_clash_only_below_a_disjoint_pair(left, right, satisfiable):
    lines = {1: [2], 2: [3], 4: [5], 5: [6]}
    chains = chains_of(lines, [(1, 6), (3, 4), (2, 7), (5, 7)])
    for order in ((left, right), (right, left)):
        assert (under(chains, *order) is not UNSATISFIABLE) == satisfiable


def test_a_class_that_is_disjoint_with_its_ancestor_is_unsatisfiable():
    chains = chains_of({1: [2], 2: [3]}, [(1, 3), (2, 4)])
    assert [chains.stated(node) is UNSATISFIABLE for node in (1, 2, 3)] == [False, False, True]


def test_an_ancestry_that_gains_nothing_or_all_of_another_is_shared():
    chains = chains_of({1: [2]}, [(1, 3), (2, 3)])
    high, low = chains.stated(1), chains.stated(2)
    assert chains.join(low, high) is low
    assert chains.join(high, low) is low
