"""Broader, narrower and close rows under a curator's decisions."""

from dataclasses import replace

import pytest

import ontoweld
from ontoweld import Alignment, Result
from ontoweld.alignment.model import Explanation, Reason
from ontoweld.alignment.verdicts import statement
from ontoweld.matching.relations.rows import as_close
from tests.matching.test_review import apply, row


def related(name, relation, confidence):
    why = Explanation("similar", *name, because="it fits")
    return replace(row(name, confidence), relation=relation, explanation=why)


OUTDONE = replace(row("by", 0.45), reason=Reason("better_partner", "", "s:c", "t:y"))
RESULT = Result(
    [row("ax", 0.9), related("bx", "<", 0.7), as_close(row("cy", 0.5))],
    left_out=[OUTDONE],
    threshold=0.4,
)
AS_MATCHED = {"a=x": "in", "b<x": "in", "c~y": "in", "b=y": "better_partner"}


def outcome(*decisions, **options):
    reviewed = apply(*decisions, **{"result": RESULT, "relations": "all"} | options)
    held = {r: "not" if r.rejected else "conflict" if r.conflict else "in" for r in reviewed}
    left_out = {r: r.reason.code for r in reviewed.left_out}
    return {r.entity1[2:] + r.relation + r.entity2[2:]: t for r, t in (held | left_out).items()}


def test_a_close_row_keeps_out_the_equivalences_that_it_outdid_until_it_is_rejected():
    assert outcome() == AS_MATCHED
    rejection = row("cy", relation="~", rejected=True)
    assert outcome(rejection) == {"a=x": "in", "b<x": "in", "c~y": "not", "b~y": "in"}


def test_the_threshold_holds_for_every_relation():
    left = outcome(threshold=0.8)
    assert (left["a=x"], left["b<x"], left["c~y"]) == ("in", "below_threshold", "below_threshold")


def test_a_term_that_is_given_an_equivalent_loses_its_undecided_other_rows():
    left = outcome(row("by"))
    assert (left["b=y"], left["b<x"], left["c~y"]) == ("in", "known_partner", "known_partner")


def test_another_relation_takes_the_place_of_a_pairs_row_without_a_rejection():
    changed = outcome(row("ax", relation=">"), row("bx", relation="~"))
    assert changed == {"a>x": "in", "b~x": "in", "c~y": "in", "b=y": "better_partner"}


def test_a_curators_broader_row_counts_in_repair_whatever_the_options():
    plain = Result([row("ax", 0.9)], threshold=0.4)
    left = outcome(row("cz", relation="<"), result=plain, relations="equivalent")
    assert left == {"c<z": "in", "a=x": "incoherent"}


def test_an_undecided_broader_row_yields_to_an_accepted_pair_that_it_is_incoherent_with():
    result = Result([related("cz", "<", 0.7)], threshold=0.4)
    assert outcome(row("ax"), result=result) == {"a=x": "in", "c<z": "incoherent"}


@pytest.mark.data
@pytest.mark.parametrize("many", [False, True])
@pytest.mark.parametrize("track", ["anatomy", "biodiv", "conference"])
def test_without_decisions_a_review_gives_the_matchers_rows(data, track, many):
    options = {"relations": "all", "many_to_many": many}
    for case in sorted((data / "test" / track).iterdir()):
        sides = [next(case.glob(f"{side}.*")) for side in ("source", "target")]
        result = ontoweld.match(*sides, top_k=3, **options)
        reviewed = ontoweld.review(*sides, result, Alignment([]), **options)
        assert list(reviewed) == sorted(result, key=statement)
