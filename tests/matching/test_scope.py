from dataclasses import replace

import pytest

from ontoweld import alignment
from ontoweld.alignment.model import Alignment, Correspondence
from ontoweld.errors import InputError
from ontoweld.io.documents import Document
from ontoweld.matching.decide.review import Review
from ontoweld.matching.decide.scope import Scopes
from ontoweld.ontology.builder import Builder
from ontoweld.ontology.identifiers import OBO
from ontoweld.ontology.model import Kind, Link, Scope
from ontoweld.ontology.namespaces import own_namespaces
from ontoweld.options import Options
from tests.matching.samples import align, build, classes, pairs

SHOP = "https://example.org/shop#"


@pytest.fixture(scope="module")
def garage():
    """More of its terms are imported than its own."""
    builder = Builder(OBO + "car.owl")
    builder.entity(OBO + "CAR_1", "vehicle", merged=[OBO + "CAR_9"])
    builder.entity(OBO + "CAR_2", "lorry", parents=[OBO + "CAR_1"])
    builder.entity(OBO + "CAR_3", "axle").link(Link.PART_OF, OBO + "CAR_3", OBO + "CAR_2")
    builder.entity(OBO + "CAR_4", "wagon", deprecated=True)
    builder.link(Link.REPLACED_BY, OBO + "CAR_4", OBO + "CAR_2")
    builder.entity(OBO + "CART_1", "barrow", parents=[OBO + "CAR_1"])
    builder.entity(SHOP + "big", "Big Red", kind=Kind.INDIVIDUAL)
    builder.link(Link.TYPE, SHOP + "big", OBO + "CAR_2")
    builder.entity(SHOP + "has", "has", kind=Kind.OBJECT_PROPERTY)
    builder.entity(SHOP + "owns", "owns", kind=Kind.OBJECT_PROPERTY, parents=[SHOP + "has"])
    builder.entity(SHOP + "oils,fats", "oils", kind=Kind.CONCEPT)
    builder.entity(SHOP + "wax", "wax", kind=Kind.CONCEPT, parents=[SHOP + "oils,fats"])
    return replace(builder.build(), prefixes={"shop": SHOP})


def in_scope(ontology, **options):
    flags = Scopes.of(build("s:").build(), ontology, Options(**options)).target
    return {ontology.labels[entity] for entity in flags.nonzero()[0]}


@pytest.mark.parametrize(
    ("options", "labels"),
    [
        ({"target_roots": ["CAR:2"]}, {"lorry", "axle", "Big Red"}),
        ({"target_roots": [f"<{OBO}CAR_3>", "CART_1"]}, {"axle", "barrow"}),
        ({"target_roots": ["CAR:9"], "exclude": ["CAR:2"]}, {"vehicle", "barrow"}),
        ({"target_roots": ["shop:has"]}, {"has", "owns"}),
        ({"target_roots": [SHOP + "oils,fats"]}, {"oils", "wax"}),
        ({"target_roots": ["CAR:3, shop:oils,fats,CART:1,"]}, {"axle", "oils", "wax", "barrow"}),
        ({"target_prefixes": ["own"]}, {"vehicle", "lorry", "axle"}),
        ({"target_prefixes": ["CAR"]}, {"vehicle", "lorry", "axle"}),
        ({"target_prefixes": [OBO + "CAR"]}, {"vehicle", "lorry", "axle"}),
        ({"target_prefixes": ["CART:,shop"], "target_roots": ["CAR:1"]}, {"barrow", "Big Red"}),
        ({"target_prefixes": [SHOP], "exclude": ["shop:has,CAR:1"]}, {"oils", "wax"}),
    ],
)
def test_roots_prefixes_and_exclusions_name_their_terms(garage, options, labels):
    assert in_scope(garage, **options) == labels


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            {"target_roots": ["CAR:22"]},
            r"targetRoots: 'CAR:22' names nothing .* mean CAR:2 \(lorry",
        ),
        ({"target_roots": ["vehicles"]}, r"did you mean CAR:1 \(vehicle\)\?"),
        ({"exclude": ["CAR:1,shop:lory"]}, r"exclude: 'shop:lory' .* either .* CAR:2 \(lorry\)"),
        ({"target_roots": ["CAR:4"]}, r"CAR:4 \(wagon\) is deprecated; use CAR:2 \(lorry\)"),
        ({"source_roots": ["CAR:1"]}, "sourceRoots: 'CAR:1' names nothing in the source"),
        ({"target_prefixes": ["car"]}, "targetPrefixes: .* 'car'; did you mean CAR or CART"),
        ({"target_prefixes": ["MESH"]}, "try own, or shop or CAR or CART"),
        (
            {"target_roots": ["CAR:2"], "exclude": ["CAR:1"]},
            "left in scope by targetRoots and excl",
        ),
    ],
)
def test_what_names_nothing_is_an_error_that_offers_the_near_ones(garage, options, message):
    with pytest.raises(InputError, match=message):
        in_scope(garage, **options)


@pytest.mark.parametrize(
    ("iri", "own"),
    [
        (OBO + "ncbitaxon/subsets/slim.owl", OBO + "NCBITaxon_1"),
        ("https://example.org/shop.owl", SHOP + "a"),
        ("https://example.org/efo/efo.owl", "https://example.org/efo/EFO_1"),
    ],
)
def test_own_terms_are_told_by_the_iri_and_not_by_their_number(iri, own):
    ontology = Builder(iri).entity(own).entity(OBO + "NBO_1").entity(OBO + "NBO_2").build()
    assert [each for each in ontology.iris if each.startswith(own_namespaces(ontology))] == [own]


def test_without_an_iri_the_largest_namespace_is_the_own():
    assert own_namespaces(build("s:").entity("x:oar").build()) == ("s:",)


def test_nothing_out_of_scope_is_offered_anywhere(matcher):
    tree = {"tool": "", "hammer": "tool", "saw": "tool", "fruit": "", "pear": "fruit"}
    found = align(
        matcher, classes("s:", tree), classes("t:", tree), target_roots=["t:tool"], top_k=3
    )
    assert {row.entity2 for row in found} == {"t:tool", "t:hammer", "t:saw"}
    offered = [*found, *found.candidates, *found.left_out]
    named = {row.entity2 for row in offered} | {row.explanation.runner_up for row in offered}
    assert not named & {"t:fruit", "t:pear"}


def test_a_parent_out_of_scope_still_tells_namesakes_apart(matcher):
    def side(prefix, first, second):
        builder = build(prefix, "animal, stamp")
        builder.entity(f"{prefix}1", "seal", parents=[prefix + first])
        return builder.entity(f"{prefix}2", "seal", parents=[prefix + second])

    sides = side("s:", "animal", "stamp"), side("t:", "stamp", "animal")
    assert [row.entity2 for row in align(matcher, *sides, source_roots=["s:1"])] == ["t:2"]


@pytest.mark.parametrize("swapped", [False, True])
def test_an_imported_namesake_does_not_hold_down_the_own_term(matcher, swapped):
    one, two = build("s:", "oar"), build("t:", "paddle|oar").entity("x:oar", "oar")
    if swapped:
        assert pairs(align(matcher, two, one, source_prefixes=["own"])) == {("paddle", "oar")}
    else:
        assert pairs(align(matcher, one, two, target_prefixes=["own"])) == {("oar", "paddle")}


def test_a_term_whose_partner_is_out_of_scope_does_not_fall_to_a_look_alike(matcher):
    target = build("t:", "steam turbine blade").entity("x:1", "steam turbine")
    assert not pairs(align(matcher, build("s:", "steam turbine"), target, target_prefixes=["own"]))


def test_known_rows_out_of_scope_come_back_without_a_conflict(matcher):
    known = Alignment([Correspondence("s:violin", "t:violin")])
    found = align(matcher, build("s:"), build("t:"), known, source_roots=["s:kettle"])
    assert [(row.label1, row.conflict) for row in found] == [("violin", None), ("kettle", None)]


def test_a_review_keeps_to_a_scope_and_says_why(matcher):
    sides = build("s:").build(), build("t:").build()
    found = Review(*sides, align(matcher, *sides)).apply(
        Alignment([]), Options(exclude=["t:kettle"])
    )
    assert len(found) == 5
    assert [(row.label1, row.reason.code) for row in found.left_out] == [("kettle", "out_of_scope")]
    assert (found.coverage["source"].unmatched, found.coverage["target"].unmatched) == (1, 0)


def test_the_summary_counts_by_prefix_and_says_how_to_keep_to_own_terms(matcher):
    target = build("t:", "sledge")
    for number, name in enumerate(["oar", "anvil", "tent"]):
        target.entity(f"{OBO}GO_{number}", name)
    source = build("s:", "oar, anvil, tent, quiver")
    found = align(matcher, source, target, list_unmatched=True)
    assert found.coverage["target"].prefixes == {"t:": 6, "GO": 3}
    assert "imports 3 of its 9 matched terms" in found.coverage["target"].advice
    assert "targetPrefixes=own" in found.coverage["target"].advice
    assert found.coverage["source"].advice is None
    assert found.coverage["source"].unmatched_terms == {"s:quiver": "quiver"}
    for format in alignment.FORMATS:
        assert (
            alignment.read(Document("x", alignment.write(found, format))).coverage == found.coverage
        )


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ([], {("vacuum cleaner", "dam"), ("Zorbix", "Zorbix"), ("Quell", "painkiller")}),
        (["HOOVERS,zorbix"], {("Quell", "painkiller")}),
        (["hoover", "zorbix", "Quell"], {("Quell", "painkiller")}),
        (["hoover", "zorbix", "painkiller"], set()),
    ],
)
def test_an_ignored_name_makes_no_match_but_the_other_names_do(matcher, names, expected):
    source = build("s:", "vacuum cleaner|hoover, Zorbix, Quell|painkiller")
    target = build("t:", "dam|hoover, Zorbix, painkiller")
    assert pairs(align(matcher, source, target, ignore_names=names, threshold=0.25)) == expected


def test_a_name_with_a_comma_is_not_taken_for_a_list(matcher):
    found = align(matcher, build("s:"), build("t:"), ignore_names=["hammer, violin"])
    assert len(found) == 6
    assert found.warnings == ["ignoreNames: no term has 1 of the names, such as 'hammer, violin'"]


@pytest.mark.parametrize(
    ("language", "label"), [("deu", "Geige"), ("de-at", "Fiedel"), ("fi", "violin")]
)
def test_the_label_language_changes_only_what_is_shown(matcher, language, label):
    target = build("t:").name("t:violin", "Geige", Scope.LABEL, "de")
    target.name("t:violin", "Fiedel", Scope.LABEL, "de-AT")
    plain = align(matcher, build("s:"), target)
    found = align(matcher, build("s:"), target, label_language=language)
    assert [row.label2 for row in found][-2:] == ["umbrella", label]
    assert [row.confidence for row in found] == [row.confidence for row in plain]
