import numpy as np

from ontoweld.matching.models.relations import Outcome
from ontoweld.ontology.arrays import mask_of, row
from ontoweld.ontology.model import Link
from ontoweld.training.corpus import Task
from ontoweld.training.relations.cases import as_given, derived, without
from tests.matching.samples import classes

A, B = "https://example.org/a#", "https://example.org/b#"
CHAIN = {"root": "", "upper": "root", "lower": "upper", "leaf": "lower"}


def test_the_children_of_deleted_terms_go_to_the_nearest_ancestor_that_is_left():
    whole = classes(B, CHAIN).build()
    root, upper, lower, leaf = (whole.index[B + name] for name in CHAIN)
    reduced = without(whole, mask_of([upper, lower], len(whole)))
    assert list(row(reduced.links[Link.PARENT], leaf)) == [root]
    assert set(np.flatnonzero(reduced.deprecated)) == {upper, lower}


def test_of_two_parents_that_are_above_one_another_the_lower_is_the_nearest():
    source, target = classes(A, {"term": ""}).build(), classes(B, CHAIN).build()
    pairs = [(0, target.index[B + name]) for name in ("upper", "lower")]
    outcomes = as_given(Task("", "", source, target, pairs, True)).forward.outcomes
    assert [outcomes[0, target.index[B + name]] for name in CHAIN] == [
        Outcome.HIGHER, Outcome.HIGHER, Outcome.NEAREST, Outcome.UNRELATED,
    ]  # fmt: skip


def test_a_term_whose_partner_is_deleted_belongs_under_that_partners_parent():
    names = {"root": "", "family": "root"} | {f"leaf{n}": "family" for n in range(60)}
    source, target = classes(A, names).build(), classes(B, names).build()
    pairs = [(source.index[A + name], target.index[B + name]) for name in list(names)[2:]]
    case = derived(Task("", "", source, target, pairs, True), np.random.default_rng(0))
    alone = [term for term, partner in pairs if case.target.deprecated[partner]]
    assert 10 < len(alone) < 30
    found = {case.forward.outcomes[term, target.index[B + "family"]] for term in alone}
    assert found == {Outcome.NEAREST}
