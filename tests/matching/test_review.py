import random
from dataclasses import replace

import pytest

import ontoweld
from ontoweld import Alignment, Correspondence, Result
from ontoweld.alignment.model import Explanation
from ontoweld.alignment.predicates import triple_of
from ontoweld.alignment.verdicts import is_reviewed, statement
from ontoweld.matching.decide.reasons import SEVERAL_PARTNERS
from ontoweld.matching.decide.review import Review
from ontoweld.ontology.identifiers import OIO
from ontoweld.ontology.model import Kind, Link
from ontoweld.options import Options
from tests.matching.samples import build

SOURCE = build("s:", "a, b, c", "").link(Link.DISJOINT, "s:a", "s:c").build()
TARGET = build("t:", "x, y, z", "").link(Link.PARENT, "t:z", "t:x").build()


def row(name, confidence=None, **fields):
    if confidence is not None:
        fields |= {"confidence": confidence, "explanation": Explanation("similar", *name)}
    return Correspondence(f"s:{name[0]}", f"t:{name[1]}", **fields)


RESULT = Result(
    [row("ax", 0.9)], candidates=[row("ay", 0.6), row("by", 0.3), row("cz", 0.2)], threshold=0.5
)


def apply(*decisions, result=RESULT, **options):
    return Review(SOURCE, TARGET, result).apply(Alignment(decisions), Options(**options))


def outcome(*decisions, **options):
    reviewed = apply(*decisions, **options)
    held = {r: "not" if r.rejected else r.conflict or "in" for r in reviewed}
    left_out = {r: r.reason.code for r in reviewed.left_out}
    return {r.entity1[2:] + r.entity2[2:]: text for r, text in (held | left_out).items()}


def test_a_rejection_lets_the_next_best_partner_in():
    assert outcome() == {"ax": "in", "ay": "better_partner", "by": "below_threshold"}
    assert outcome(row("ax", rejected=True)) == {"ax": "not", "ay": "in", "by": "below_threshold"}


def test_an_accepted_pair_keeps_its_rivals_out_unless_several_partners_are_allowed():
    assert outcome(row("ay"))["ax"] == "known_partner"
    assert outcome(row("ay"), many_to_many=True)["ax"] == "in"


def test_what_a_lower_threshold_lets_in_is_repaired():
    assert outcome(threshold=0.1) == {
        "ax": "in",
        "by": "in",
        "ay": "better_partner",
        "cz": "incoherent",
    }


def test_accepted_pairs_push_out_undecided_ones_and_are_flagged_among_themselves():
    assert outcome(row("cz"))["ax"] == "incoherent"
    assert outcome(row("cz"), row("ax"))["cz"].startswith("together with 'a' = 'x' it makes")
    assert outcome(row("ax"), row("bx"))["bx"] == "one of the entities has several partners"


def test_a_decided_row_is_the_curators_and_remembers_the_matchers_confidence():
    manual = {"mapping_justification": "semapv:ManualMappingCuration"}
    accepted, picked = apply(row("ax"), row("bz"), threshold=1)
    assert (accepted.confidence, accepted.explanation.evidence) == (1, "similar")
    assert accepted.metadata == manual | {"ext_proposed_confidence": "0.9"}
    assert (picked.label2, picked.kind, picked.known, picked.metadata) == (
        "z",
        Kind.CLASS,
        False,
        manual,
    )


def test_a_pick_of_another_kind_is_flagged_and_is_no_owl_equivalence():
    target = build("t:", "x", "").entity("t:p", "price", kind=Kind.DATA_PROPERTY).build()
    reviewed = Review(SOURCE, target, Result([], threshold=0.5)).apply(
        Alignment([row("bp", kind=Kind.CLASS)]), Options()
    )
    (picked,) = reviewed
    assert picked.conflict == "the two are of different kinds, class and data property"
    assert triple_of(picked, reviewed)[1].endswith("skos/core#exactMatch")


@pytest.mark.parametrize("given", [{}, {"relation": "~", "predicate": f"{OIO}hasDbXref"}])
def test_a_pick_against_a_given_row_flags_both_until_one_is_rejected(given):
    result = Result([row("ax", known=True, **given)], threshold=0.5)
    assert outcome(row("ay"), result=result) == dict.fromkeys(["ax", "ay"], SEVERAL_PARTNERS)
    rejection = row("ax", rejected=True, **given)
    assert outcome(row("ay"), rejection, result=result) == {"ax": "not", "ay": "in"}


def test_two_picks_for_one_term_are_flagged_whatever_their_namespaces():
    target = build("t:", "x", "").entity("http://other.test/y", "y").build()
    picks = Alignment([row("bx"), Correspondence("s:b", "http://other.test/y")])
    reviewed = Review(SOURCE, target, Result([], threshold=0.5)).apply(picks, Options())
    assert [each.conflict for each in reviewed] == [SEVERAL_PARTNERS] * 2


def test_a_clash_goes_when_the_pair_that_the_matcher_prefers_is_rejected():
    clash = "the matcher prefers 'a' = 'y' (t:y), with confidence 0.90"
    result = Result([row("ax", known=True, conflict=clash)], threshold=0.5)
    assert outcome(row("az", rejected=True), result=result)["ax"] == clash
    assert outcome(row("ay", rejected=True), result=result)["ax"] == "in"


def test_reviewing_a_reviewed_result_keeps_its_decisions():
    once = apply(row("ax"), row("bx"), row("cz"))
    assert summary(apply(result=once)) == summary(once)
    assert outcome(row("ax", rejected=True), result=once) == {
        "ax": "not",
        "bx": "in",
        "cz": "in",
        "ay": "in",
        "by": "below_threshold",
    }


def test_a_confidence_that_was_rounded_stays_on_its_side_of_the_threshold():
    result = Result([row("ax", 0.5)], candidates=[row("by", 0.5)], threshold=0.5004)
    assert outcome(result=result) == {"ax": "in", "by": "below_threshold"}


def test_rows_that_state_one_pair_are_decided_each_by_itself():
    rows = [row("ax", known=True, metadata={"author_id": name}) for name in ("one", "two")]
    reviewed = apply(rows[1], result=Result(rows, threshold=0.5))
    assert list(map(is_reviewed, reviewed)) == [False, True]


def test_the_undecided_rows_of_an_alignment_that_no_match_made_stay_as_they_are():
    rows = [row("bx", 0.1), row("ax", 0.1), row("ay")]
    assert list(apply(result=Result(rows))) == rows


def test_a_deprecated_entity_does_not_take_an_earlier_decision_with_it():
    source = build("s:", "b", "").entity("s:a", "a", deprecated=True).build()
    (kept,) = Review(source, TARGET, apply(row("ax"))).apply(Alignment([]), Options())
    assert (is_reviewed(kept), kept.conflict) == (True, "one of the entities is deprecated")


def test_pairs_of_an_entity_that_is_gone_are_left_out_with_a_warning():
    reviewed = apply(result=Result([row("ax", 0.9), row("qy", 0.9)], threshold=0.5))
    assert (len(reviewed), reviewed.warnings[0][:7]) == (1, "1 pairs")


@pytest.fixture(scope="module")
def sides(examples):
    return examples / "source.ttl", examples / "target.owl"


def summary(alignment):
    return [
        (*statement(r), r.rejected, is_reviewed(r), r.confidence, r.conflict) for r in alignment
    ]


@pytest.mark.parametrize("format", ["sssom", "alignment", "turtle", "json"])
@pytest.mark.parametrize("seed", range(3))
def test_a_resumed_review_goes_on_as_the_first_would_have(sides, seed, format):
    chance = random.Random(seed)
    result = ontoweld.match(*sides, top_k=3)
    rows = chance.sample(result.correspondences, 12) + chance.sample(result.candidates, 8)
    decisions = [replace(each, rejected=chance.random() < 0.5) for each in rows]
    threshold = chance.choice([0.05, 0.3, 0.9])
    export = ontoweld.review(*sides, result, Alignment(decisions), threshold=threshold)
    assert export == ontoweld.review(
        *sides, result, Alignment(decisions[::-1]), threshold=threshold
    )

    resumed = ontoweld.resume(*sides, ontoweld.write_alignment(export, format), top_k=3)
    assert summary(ontoweld.review(*sides, *resumed)) == summary(export)
    assert summary(ontoweld.review(*sides, resumed.result)) == summary(result)


def test_an_exports_undecided_rows_come_back_where_the_matcher_now_disagrees(sides):
    first, second, *rest = ontoweld.match(*sides)
    crossed = replace(first, entity2=second.entity2, confidence=0.6)
    export = Result([crossed, *rest], threshold=0.5)
    reviewed = ontoweld.review(*sides, *ontoweld.resume(*sides, export, repair=False), repair=False)
    assert (summary([crossed])[0] in summary(reviewed), first in reviewed) == (True, False)


def test_another_curators_rows_are_known_and_come_back_unchanged(sides):
    first, second, *_ = ontoweld.match(*sides)
    manual = {"mapping_justification": "semapv:ManualMappingCuration", "comment": "checked"}
    theirs = [
        Correspondence(first.entity1, first.entity2, confidence=0.8, metadata=manual),
        Correspondence(second.entity1, second.entity2, rejected=True),
    ]
    resumed = ontoweld.resume(*sides, Alignment(theirs))
    assert len(resumed.decisions) == 1
    accepted, rejected, *_ = ontoweld.review(*sides, *resumed)
    assert (accepted.known, accepted.confidence, accepted.metadata) == (True, 0.8, manual)
    assert (rejected.known, rejected.rejected, rejected.metadata) == (True, True, {})


@pytest.mark.data
@pytest.mark.parametrize("track", ["anatomy", "biodiv", "conference"])
def test_without_decisions_a_review_gives_the_matchers_alignment(data, track):
    for case in sorted((data / "test" / track).iterdir()):
        sides = [next(case.glob(f"{side}.*")) for side in ("source", "target")]
        result = ontoweld.match(*sides, top_k=3)
        assert list(ontoweld.review(*sides, result)) == list(result)
