"""Whether an added word sets a label apart depends on the other labels of its side."""

import numpy as np
import pytest

from ontoweld import matching
from ontoweld.matching.evidence import gather
from ontoweld.ontology.model import Kind, Link
from ontoweld.options import Options
from tests.matching.samples import build


def features(matcher, source, target, one, other, sure=()):
    """Of one pair, in a round before which the pairs in `sure` were certain."""
    first, second = (matching.encode(side.build(), matcher) for side in (source, target))
    index1, index2 = first.ontology.index, second.ontology.index
    wanted = np.array([(index1[a], index2[b]) for a, b in [(one, other), *sure]])
    evidence = gather(first, second, matcher, Options(), include=tuple(wanted.T))
    found = list(zip(evidence.candidates.source, evidence.candidates.target, strict=True))
    before = np.array([pair in map(tuple, wanted[1:]) for pair in found], np.float32)
    columns = evidence.features | {f.name: f.values for f in evidence.neighbours(before)}
    return {name: values[found.index(tuple(wanted[0]))] for name, values in columns.items()}


@pytest.mark.parametrize(
    ("parents", "alone", "descendants"), [([], 1 / 2, 0), (["s:guided_tour"], 1, 1)]
)
def test_a_label_with_the_same_end_is_a_rival_unless_it_is_a_descendant(
    matcher, parents, alone, descendants
):
    source = build("s:", "guided tour").entity("s:1", "evening tour", parents=parents)
    found = features(matcher, source, build("t:", "tour"), "s:guided_tour", "t:tour")
    assert found["modified_alone"] == alone
    assert found["modified_general"] == pytest.approx(np.log1p(descendants))
    assert found["extended_alone"] == found["varied_alone"] == 0


def test_a_side_that_has_the_bare_phrase_means_something_else_by_the_longer(matcher):
    source = build("s:", "guided tour, tour")
    found = features(matcher, source, build("t:", "tour"), "s:guided_tour", "t:tour")
    assert found["modified_subordinate"] == 1


def test_a_property_is_no_rival_of_a_class(matcher):
    source = build("s:", "guided tour").entity("s:1", "books tour", kind=Kind.OBJECT_PROPERTY)
    found = features(matcher, source, build("t:", "tour"), "s:guided_tour", "t:tour")
    assert found["modified_alone"] == 1


def test_a_word_that_many_labels_have_is_topical(matcher):
    source = build("s:", "wedding guest, wedding cake, wedding dress")
    found = features(matcher, source, build("t:", "guest"), "s:wedding_guest", "t:guest")
    assert found["modified_topical"] == pytest.approx(np.log(3))


def test_a_descendant_that_is_matched_outside_shows_a_broader_term(matcher):
    source = build("s:", "vessel").entity("s:kayak", "kayak", parents=["s:vessel"])
    for parents, astray in (([], np.log(2)), (["t:ship"], 0)):
        target = build("t:", "ship").entity("t:kayak", "kayak", parents=parents)
        found = features(matcher, source, target, "s:vessel", "t:ship", [("s:kayak", "t:kayak")])
        assert found["descendants_astray"] == pytest.approx(astray, abs=1e-4)


def test_properties_between_the_same_two_classes_are_counted(matcher):
    source, target = build("s:", "cook, dish"), build("t:", "cook, dish")
    for builder, prefix, names in ((source, "s:", ["makes", "tastes"]), (target, "t:", ["cooks"])):
        for name in names:
            builder.entity(prefix + name, name, kind=Kind.OBJECT_PROPERTY)
            builder.link(Link.DOMAIN, prefix + name, f"{prefix}cook")
            builder.link(Link.RANGE, prefix + name, f"{prefix}dish")
    found = features(matcher, source, target, "s:makes", "t:cooks")
    assert (found["alone_between_low"], found["alone_between_high"]) == (0.5, 1)
