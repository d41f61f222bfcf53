import random
from itertools import combinations

import numpy as np
import pytest

from ontoweld.alignment.model import Alignment, Correspondence
from ontoweld.errors import CancelledError
from ontoweld.matching.decide.constraints import Constraints
from ontoweld.matching.decide.pairs import ScoredPairs
from ontoweld.matching.decide.repair import repair
from ontoweld.ontology.model import Link
from ontoweld.options import Options
from ontoweld.progress import Run
from tests.matching.samples import classes

THRESHOLD = 0.5


def removed(source, target, scored, known=()):
    """Repair pairs of namesakes. For each that is listed, the others in its conflict."""
    given = Alignment([Correspondence("s:" + name, "t:" + name) for name in known])
    ends = [
        np.array([side.labels.index(name) for name in scored], int) for side in (source, target)
    ]
    pairs = ScoredPairs(*ends, np.array(list(scored.values())))
    constraints = Constraints.from_alignment(given, source, target, Options())
    found = repair(pairs, np.arange(len(scored)), constraints, THRESHOLD)
    return {
        source.labels[pair[0]]: [source.labels[other[0]] for other in harm.others]
        for pair, harm in found.items()
    }


def sea(mammals=("whale", "orca", "seal"), fishes=("fish",)):
    """The target files the mammals under a chain of fishes, which the source says they are not."""
    source = dict.fromkeys(["mammal", *fishes], "") | dict.fromkeys(mammals, "mammal")
    target = dict(zip(fishes, ["", *fishes], strict=False)) | dict.fromkeys(mammals, fishes[-1])
    disjoint = [("mammal", fish) for fish in fishes]
    return classes("s:", source, disjoint).build(), classes("t:", target).build()


def test_one_confident_pair_gives_way_to_several_below_it():
    assert removed(*sea(), {"fish": 0.99, "whale": 0.8, "orca": 0.7, "seal": 0.6}) == {
        "fish": ["whale"]
    }


def test_pairs_that_barely_pass_the_threshold_give_way_to_one_confident_pair():
    found = removed(*sea(), {"fish": 0.99, "whale": 0.6, "orca": 0.6, "seal": 0.6})
    assert found == {"whale": ["fish"], "orca": ["fish"], "seal": ["fish"]}


def test_a_conflict_that_another_one_hid_is_weighed_too():
    sides, fishes = sea(fishes=("fish", "ray")), {"fish": 0.9, "ray": 0.9}
    assert set(removed(*sides, fishes | {"whale": 0.8, "orca": 0.8})) == {"whale", "orca"}
    assert set(removed(*sides, fishes | {"whale": 0.8, "orca": 0.8, "seal": 0.8})) == set(fishes)


def test_a_known_pair_stays_however_many_are_against_it():
    found = removed(*sea(), {"whale": 0.9, "orca": 0.9}, known=["fish"])
    assert found == {"whale": ["fish"], "orca": ["fish"]}


def test_of_two_equally_likely_pairs_the_earlier_row_stays():
    assert removed(*sea(), {"fish": 0.5, "whale": 0.5}) == {"whale": ["fish"]}
    assert removed(*sea(), {"whale": 0.5, "fish": 0.5}) == {"fish": ["whale"]}


def test_a_few_pairs_give_way_to_thousands():
    mammals, fishes = [f"m{n}" for n in range(5000)], ("fish", "ray", "skate")
    scored = dict.fromkeys(fishes, 0.99) | dict.fromkeys(mammals, 0.9)
    assert set(removed(*sea(mammals, fishes), scored)) == {"fish", "ray", "skate"}


def test_repair_can_be_cancelled():
    with Run() as run, pytest.raises(CancelledError):
        run.cancel()
        removed(*sea(), {"fish": 0.9, "whale": 0.8})


def tangle(seed, size):
    """Two random trees over the same names, with some disjoint siblings, and a score for each."""
    rng, names, sides = random.Random(seed), [f"c{n}" for n in range(size)], []
    for prefix in ("s:", "t:"):
        parents = {name: rng.choice(["", *names[:n]]) for n, name in enumerate(names)}
        siblings = [(a, b) for a, b in combinations(names, 2) if parents[a] == parents[b]]
        sides.append(classes(prefix, parents, [s for s in siblings if rng.random() < 0.7]).build())
    return *sides, {name: rng.choice([0.5, 0.6, 0.7, 0.8, 0.9, 1.0]) for name in names}


def coherent(source, target, names):
    """Whether pairing these namesakes puts no class under two disjoint ones, by plain closure."""
    size = len(source)
    under, disjoint = np.eye(2 * size), np.zeros((2 * size, 2 * size))
    for side, part in ((source, slice(size)), (target, slice(size, None))):
        under[part, part] += side.links[Link.PARENT].toarray()
        disjoint[part, part] = side.links[Link.DISJOINT].toarray()
    for name in names:
        one, other = source.labels.index(name), size + target.labels.index(name)
        under[one, other] = under[other, one] = 1
    for _ in range((2 * size).bit_length()):
        under = np.sign(under @ under)
    return not (under @ disjoint * under).any()


@pytest.mark.parametrize("seed", range(20))
def test_no_coherent_set_of_pairs_gains_more(seed):
    source, target, scored = tangle(seed, 9)

    def gain(names):
        return sum(scored[name] - THRESHOLD for name in names)

    sets = (names for size in range(10) for names in combinations(scored, size))
    most = max(gain(names) for names in sets if coherent(source, target, names))
    assert gain(scored.keys() - removed(source, target, scored)) == pytest.approx(most)


@pytest.mark.parametrize(("seed", "size"), list(enumerate([9] * 5 + [30] * 5 + [100] * 2)))
def test_the_rest_is_coherent_and_mirrored_and_each_removed_pair_conflicts_with_it(seed, size):
    source, target, scored = tangle(seed, size)
    found = removed(source, target, scored)
    kept = scored.keys() - found
    assert found
    assert coherent(source, target, kept)
    for name, others in found.items():
        assert kept.issuperset(others)
        assert not coherent(source, target, [name, *others])
    assert removed(target, source, scored) == found
