import numpy as np
import pytest

from ontoweld.alignment.model import Alignment, Correspondence
from ontoweld.matching.decide.constraints import Constraints
from ontoweld.matching.decide.decision import decide
from ontoweld.matching.decide.pairs import ScoredPairs
from ontoweld.matching.decide.reasons import flag_conflicts
from ontoweld.ontology.model import Kind, Link
from ontoweld.options import Options
from tests.matching.samples import build

NO_TERM = "https://w3id.org/sssom/NoTermFound"
SOURCE = build("s:", "a, b, c", "").link(Link.DISJOINT, "s:a", "s:c").build()
TARGET = build("t:", "x, y, z", "").link(Link.PARENT, "t:z", "t:x").build()


def outcome(scored, known=None, preferred=None, **options):
    """For pairs written as `ax`: "in", or the reason's code and the other pair that it names."""
    pairs = ScoredPairs(
        np.array([SOURCE.index["s:" + name[0]] for name in scored]),
        np.array([TARGET.index["t:" + name[1]] for name in scored]),
        np.array(list(scored.values())),
    )
    constraints = Constraints.from_alignment(known, SOURCE, TARGET, Options(**options))
    decision = decide(pairs, constraints, 0.5, preferred and np.array(preferred))
    names = list(scored)
    found = {names[row]: "in" for row in decision.chosen}
    for row, why in zip(decision.left_out, decision.reasons(pairs, decision.left_out), strict=True):
        found[names[row]] = (
            f"{why.code} {why.entity1[2:]}{why.entity2[2:]}" if why.entity1 else why.code
        )
    return found


def test_a_likely_pair_below_the_threshold_says_so_and_an_unlikely_one_is_not_listed():
    assert outcome({"ax": 0.3, "by": 0.1}) == {"ax": "below_threshold"}
    assert outcome({"ax": 0.3, "by": 0.1}, threshold=0.1) == {"ax": "in", "by": "in"}


def test_a_pair_that_loses_names_the_better_one():
    assert outcome({"ax": 0.9, "bx": 0.8}) == {"ax": "in", "bx": "better_partner ax"}
    assert outcome({"ax": 0.9, "bx": 0.8}, many_to_many=True) == {"ax": "in", "bx": "in"}


def test_preferred_pairs_get_their_partners_first():
    found = outcome({"ax": 0.9, "bx": 0.6, "ay": 0.55}, preferred=[False, True, False])
    assert found == {"bx": "in", "ay": "in", "ax": "better_partner ay"}


@pytest.mark.parametrize(
    ("known", "expected"),
    [
        (Alignment([Correspondence("s:a", "t:x", rejected=True)]), "rejected"),
        (Alignment([Correspondence("s:a", "t:x", "<")]), "rejected"),
        (Alignment([Correspondence("s:b", "t:x")]), "known_partner bx"),
        (Alignment([Correspondence("s:c", "t:z")]), "incoherent cz"),
        (Alignment([], asides=[Correspondence("s:a", NO_TERM)]), "no_partner"),
        (Alignment([], asides=[Correspondence(NO_TERM, "t:x")]), "no_partner"),
    ],
)
def test_what_is_known_keeps_a_pair_out(known, expected):
    assert outcome({"ax": 0.9}, known) == {"ax": expected}


def test_the_less_likely_of_two_incoherent_pairs_goes():
    assert outcome({"ax": 0.8, "cz": 0.9}) == {"cz": "in", "ax": "incoherent cz"}
    assert outcome({"ax": 0.8, "cz": 0.9}, repair=False) == {"cz": "in", "ax": "in"}


def test_known_pairs_that_break_a_rule_stay_and_say_which():
    target = build("t:", "x", "").entity("t:p", "p", kind=Kind.DATA_PROPERTY).build()
    rows = [Correspondence("s:a", "t:x"), Correspondence("s:b", "t:p")]
    known = Alignment(rows, asides=[Correspondence("s:a", NO_TERM)])
    constraints = Constraints.from_alignment(known, SOURCE, target, Options())
    assert [row.conflict for row in flag_conflicts(constraints, {})] == [
        "'a' is known to have no partner",
        "the two are of different kinds, class and data property",
    ]
