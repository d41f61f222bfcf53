"""Variants are matched and look-alikes refused, where nothing but their names tells them apart."""

import pytest

from ontoweld.alignment.orientation import reverse
from ontoweld.matching import model_names
from ontoweld.ontology.model import Kind, Link, Scope
from tests.matching.samples import align, build, pairs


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
        ("wheelbarrow", "wheelbarow", "a misspelling"),
        ("saxophone", "saxofone", "another inflection, spelling or word order"),
        ("garden furniture", "garden funriture", "a misspelling"),
        ("CWT unit", "cold water treatment unit", "an abbreviation"),
        ("avg. temp.", "average temperature", "an abbreviation"),
        ("lorry driver", "truck driver", "a synonym"),
        (
            "J45 Bronchial asthma",
            "bronchial asthma",
            "the first name adds words that change nothing",
        ),
        ("otitis", "otitis NOS", "the second name adds words that change nothing"),
        ("Tools > Chisel", "chisel", None),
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


def test_an_umlaut_may_be_spelt_out(matcher):
    assert len(under_one_parent(matcher, "Goeppert disease", "Göppert disease")) == 1


@pytest.mark.parametrize(
    ("one", "other", "difference"),
    [
        ("increased urine iron level", "decreased urine iron level", "a negation or an opposite"),
        ("ferrous scrap", "non-ferrous scrap", "a negation or an opposite"),
        ("fever with rash", "fever without rash", "a negation or an opposite"),
        ("hypernatremia", "hyponatremia", "a negation or an opposite"),
        ("grade 2 sprain", "grade 3 sprain", "another number, letter or sign"),
        ("(+)-menthol", "(-)-menthol", "another number, letter or sign"),
        ("output in mW", "output in MW", "symbols in another letter case"),
        ("Seals (Mammals)", "Seals (Stamps)", "different qualifiers in brackets"),
        ("gear cable", "gear lever", "other words, not known to be synonyms"),
        (
            "road to rail transfer",
            "rail to road transfer",
            "another direction, or another head word",
        ),
        ("art of war", "war of art", "another direction, or another head word"),
        ("tax", "carbon tax", "the second name adds a modifier, so it is narrower"),
        (
            "artery of the leg",
            "left leg artery",
            "the second name adds a modifier, so it is narrower",
        ),
        ("lawn mower repair", "lawn mower", "the first name adds a head word or an ending"),
    ],
)
def test_a_look_alike_is_refused_and_its_difference_is_named(matcher, one, other, difference):
    assert under_one_parent(matcher, one, other) == []
    found = align(matcher, build("s:", one), build("t:", other), top_k=10)
    (why,) = (r.explanation for r in found.candidates if (r.label1, r.label2) == (one, other))
    assert why.difference == difference
    assert why.evidence != "identical"


def test_turning_a_row_round_keeps_the_direction_of_its_difference(matcher):
    (row,) = under_one_parent(matcher, "otitis", "otitis NOS")
    assert reverse(row).explanation.difference == "the first name adds words that change nothing"


def test_unrelated_terms_do_not_move_a_confidence(matcher):
    def confidence(count):
        source, target = build("s:", "luggage rack"), build("t:", "baggage rack")
        for number in range(count):
            source.entity(f"s:{number}", f"sonata no. {number}")
            target.entity(f"t:{number}", f"enzyme family {number + count}")
        found = align(matcher, source, target, threshold=0.01)
        return next(row.confidence for row in found if row.label1 == "luggage rack")

    assert confidence(2000) == pytest.approx(confidence(0), abs=0.02)


def test_definitions_and_ancestors_overrule_a_shared_name(matcher):
    source, target = build("s:", "plant tissue"), build("t:", "animal")
    source.entity(
        "s:1", "cortex", parents=["s:plant_tissue"], definition="The layer under a stem's bark."
    )
    target.entity("t:brain", "brain", parents=["t:animal"])
    target.entity("t:1", "cortex", parents=["t:brain"], definition="Grey matter, rich in neurons.")
    assert pairs(align(matcher, source, target)) == set()


def test_a_kingdom_that_is_only_mentioned_overrules_nothing(matcher):
    source, target = build("s:", "plant pest"), build("t:", "animal")
    source.entity("s:1", "aphid", parents=["s:plant_pest"], definition="It sucks sap from crops.")
    target.entity("t:1", "aphid", parents=["t:animal"], definition="A small insect that eats sap.")
    assert pairs(align(matcher, source, target)) == {("aphid", "aphid")}


def test_an_alternative_label_counts_less_than_an_exact_synonym(matcher):
    def confidence(kind):
        source = build("s:").entity("s:1", "Road safety", kind=kind, synonyms=["Speed limits"])
        target = build("t:").entity("t:1", "Speed limits", kind=kind)
        found = align(matcher, source, target, threshold=0.001)
        return next(row.confidence for row in found if row.entity1 == "s:1")

    assert confidence(Kind.CONCEPT) < matcher.threshold
    assert confidence(Kind.CONCEPT) < confidence(Kind.CLASS)


def test_one_string_in_two_languages_is_not_one_name(matcher):
    def evidence(language):
        source = build("s:").entity("s:1").name("s:1", "Boot", Scope.LABEL, language)
        target = build("t:").entity("t:1").name("t:1", "boot", Scope.LABEL, "en")
        return [
            r.explanation.evidence for r in align(matcher, source, target) if r.entity1 == "s:1"
        ]

    assert (evidence("en"), evidence("de")) == (["identical"], [])


def test_a_name_that_is_the_same_in_two_languages_counts_for_both(matcher):
    source = build("s:").entity("s:1").name("s:1", "Hotel", Scope.LABEL, "de")
    target = build("t:").entity("t:1").name("t:1", "hotel", Scope.LABEL, "en")
    target.name("t:1", "Hotel", Scope.LABEL, "de")
    (why,) = (row.explanation for row in align(matcher, source, target) if row.entity1 == "s:1")
    assert why.evidence == "identical"


def test_a_propertys_domain_is_read_through_the_hierarchy(matcher):
    def confidence(domain):
        source, target = build("s:", "poodle"), build("t:", "canine, invoice")
        target.entity("t:poodle", "poodle", parents=["t:canine"])
        for builder, prefix, own in ((source, "s:", "poodle"), (target, "t:", domain)):
            builder.entity(f"{prefix}p", "weight", kind=Kind.DATA_PROPERTY)
            builder.link(Link.DOMAIN, f"{prefix}p", prefix + own)
        found = align(matcher, source, target, threshold=0.001)
        return next(row.confidence for row in found if row.entity1 == "s:p")

    assert confidence("invoice") < matcher.threshold <= confidence("canine")


def test_properties_of_one_class_are_not_matched_for_that_alone(matcher):
    source, target = build("s:"), build("t:")
    for builder, prefix, name in ((source, "s:", "makerName"), (target, "t:", "ownerName")):
        builder.entity(f"{prefix}p", name, kind=Kind.DATA_PROPERTY)
        builder.link(Link.DOMAIN, f"{prefix}p", f"{prefix}violin")
    assert pairs(align(matcher, source, target)) == set()


def test_a_refused_pair_says_how_its_names_differ(matcher):
    (row,) = under_one_parent(matcher, "Seals (Mammals)", "Seals (Stamps)", threshold=0.001)
    why = row.explanation
    assert (why.name1, why.difference) == ("Seals (Mammals)", "different qualifiers in brackets")
    assert why.evidence != "identical"


def test_the_bundled_network_is_not_used_with_another_encoder(tmp_path):
    (tmp_path / "classifier.safetensors").touch()
    assert "differences" in model_names(tmp_path)
    (tmp_path / "encoder.safetensors").touch()
    assert "differences" not in model_names(tmp_path)
    (tmp_path / "differences.safetensors").touch()
    assert "differences" in model_names(tmp_path)


def test_a_bracket_that_excludes_something_is_not_taken_off(matcher):
    found = under_one_parent(matcher, "Fruit (excluding citrus)", "fruit", threshold=0.001)
    assert [row.explanation.name1 for row in found] == ["Fruit (excluding citrus)"]


def test_a_property_is_not_its_inverse(matcher):
    source = build("s:").entity("s:p", "hasTutor", kind=Kind.OBJECT_PROPERTY)
    target = build("t:").entity("t:p", "isTutorOf", kind=Kind.OBJECT_PROPERTY)
    assert "s:p" not in {row.entity1 for row in align(matcher, source, target, threshold=0.21)}
