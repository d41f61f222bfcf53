"""Look-alikes are refused, where nothing but their names tells them apart."""

import pytest

from ontoweld.alignment.model import Correspondence, Explanation
from ontoweld.alignment.orientation import reverse
from ontoweld.matching import model_names
from tests.matching.samples import align, build


def under_one_parent(matcher, one, other, **options):
    source, target = (
        build(prefix, "item").entity(f"{prefix}1", name, parents=[f"{prefix}item"])
        for prefix, name in (("s:", one), ("t:", other))
    )
    return [row for row in align(matcher, source, target, **options) if row.entity1 == "s:1"]


@pytest.mark.parametrize(
    ("one", "other", "difference"),
    [
        ("harbour dues", "harbor dues", "another inflection, spelling or word order"),
        ("gutter cleaning", "cleaning of gutters", "another inflection, spelling or word order"),
        ("tooth paste", "toothpaste", "another inflection, spelling or word order"),
        ("segment 07", "Segment 7", None),
        ("ALVEOLAR CELL TYPE II", "alveolar cell type II", None),
        ("Harp (instrument)", "harp", None),
    ],
)
def test_a_variant_is_matched_and_its_difference_is_named(matcher, one, other, difference):
    (row,) = under_one_parent(matcher, one, other)
    assert (row.entity2, row.explanation.difference) == ("t:1", difference)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("dry vermouth", "vermouth, dry"),
        ("left upper lobe of lung", "upper lobe of the left lung"),
        ("cost of living index", "index of cost of living"),
        ("neck of femur fracture", "fracture of femur neck"),
        ("Magnetic resonance imaging (MRI)", "Magnetic resonance imaging (procedure)"),
        ("Weight (kg)", "Weight (kilograms)"),
    ],
)
def test_another_order_or_bracket_that_keeps_the_meaning_is_matched(matcher, one, other):
    assert [row.entity2 for row in under_one_parent(matcher, one, other)] == ["t:1"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("increased urine iron level", "decreased urine iron level"),
        ("ferrous scrap", "non-ferrous scrap"),
        ("fever with rash", "fever without rash"),
        ("hypernatremia", "hyponatremia"),
        ("grade 2 sprain", "grade 3 sprain"),
        ("(+)-menthol", "(-)-menthol"),
        ("output in mW", "output in MW"),
        ("Seals (Mammals)", "Seals (Stamps)"),
        ("art of war", "war of art"),
        ("road to rail transfer", "rail to road transfer"),
    ],
)
def test_a_contradiction_is_refused_though_the_parents_agree(matcher, one, other):
    assert under_one_parent(matcher, one, other) == []


def test_a_refused_pair_says_how_its_names_differ(matcher):
    (row,) = under_one_parent(matcher, "Seals (Mammals)", "Seals (Stamps)", threshold=0.1)
    why = row.explanation
    assert (why.name1, why.difference) == ("Seals (Mammals)", "different qualifiers in brackets")
    assert why.evidence != "identical"


def test_turning_a_row_round_keeps_the_direction_of_its_difference():
    why = Explanation("similar", "ox", "ox NOS", difference="the second name adds words")
    row = Correspondence("s:1", "t:1", explanation=why)
    assert reverse(row).explanation.difference == "the first name adds words"


def test_the_bundled_network_is_not_used_with_another_encoder(tmp_path):
    (tmp_path / "classifier.safetensors").touch()
    assert "differences" in model_names(tmp_path)
    (tmp_path / "encoder.safetensors").touch()
    assert "differences" not in model_names(tmp_path)
    (tmp_path / "differences.safetensors").touch()
    assert "differences" in model_names(tmp_path)
