from concurrent.futures import ThreadPoolExecutor

import pytest

from ontoweld import alignment, matching, ontology
from ontoweld.alignment.model import Alignment, Correspondence
from ontoweld.alignment.scoring import judge
from ontoweld.inference.worker import Worker
from ontoweld.io.documents import Document
from ontoweld.ontology.builder import Builder
from ontoweld.ontology.model import Kind, Link, Scope
from ontoweld.options import Options
from tests.matching.samples import align, build, pairs


@pytest.fixture(scope="module")
def example(examples):
    return [ontology.read(Document(name, examples / name)) for name in ("source.ttl", "target.owl")]


def test_neighbours_are_the_evidence_only_where_some_are_matched(matcher, example):
    def evidence(*sides):
        result = align(matcher, *sides, top_k=3)
        return {row.explanation.evidence for row in (*result, *result.candidates)}

    flat = (build(p, ", ".join(side.labels)) for p, side in zip(("s:", "t:"), example, strict=True))
    assert ("structure" in evidence(*example), "structure" in evidence(*flat)) == (True, False)


def test_the_example_is_matched_well(matcher, example, examples):
    reference = alignment.read(Document("reference", examples / "reference.sssom.tsv"))
    counts = judge(align(matcher, *example), reference).counts()
    assert counts.precision > 0.9
    assert counts.recall > 0.85


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("harbour colour", "HarborColor"),
        ("door of the garage", "garage doors"),
        ("type II error", "Type 2 error"),
        ("crème brûlée", "creme brulee"),
        ("kidney failure", "renal failure"),
        ("сердце", "Сердце"),
    ],
)
def test_variants_of_a_name_match_without_the_lexicon(matcher, one, other):
    found = align(matcher, build("s:", one), build("t:", other), background=False)
    assert pairs(found) == {(one, other)}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("left ventricle", "right ventricle"),
        ("type 1 diabetes", "type 2 diabetes"),
        ("brake cable", "brake pad"),
        ("steam turbine", "steam turbine blade"),
        ("atrial septal defect|ASD", "autism spectrum disorder|ASD"),
        ("ASD|atrial septal defect", "ASD|autism spectrum disorder"),
        ("ASD", "autism spectrum disorder|ASD"),
        ("atrial septal defect|A.S.D.", "autism|A.S.D."),
        ("atrial septal defect|asd", "autism spectrum disorder|asd"),
    ],
)
def test_look_alikes_do_not_match(matcher, one, other):
    assert pairs(align(matcher, build("s:", one), build("t:", other))) == set()


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("protein S", "protein"),
        ("1.5 mg tablet", "15 mg tablet"),
        ("chromosome 1q21", "chromosome 21q1"),
        ("age < 5", "age > 5"),
    ],
)
def test_a_letter_sign_or_order_of_numbers_makes_another_name(matcher, one, other):
    found = align(matcher, build("s:", f"{one}, {other}"), build("t:", f"{other}, {one}"))
    assert pairs(found) == {(one, one), (other, other)}
    alone = align(matcher, build("s:", one), build("t:", other), threshold=0)
    assert [row.explanation.evidence for row in alone if row.label1 == one] != ["identical"]


def test_two_versions_that_differ_only_in_structure_mirror_too(matcher):
    old, new = build("s:", "pump"), build("s:", "pump").link(Link.PARENT, "s:pump", "s:kettle")
    there, back = align(matcher, old, new), align(matcher, new, old)
    assert [row.confidence for row in there] == [row.confidence for row in back]


def test_an_input_alignment_without_pairs_keeps_its_metadata(matcher):
    found = align(matcher, build("s:"), build("t:"), Alignment([], metadata={"license": "x"}))
    assert found.metadata == {"license": "x"}


def test_swapping_the_inputs_mirrors_the_alignment(matcher, example):
    there = {(r.entity1, r.entity2, r.confidence) for r in align(matcher, *example, threshold=0.01)}
    back = align(matcher, *example[::-1], threshold=0.01)
    assert there == {(r.entity2, r.entity1, r.confidence) for r in back}


def test_requests_batched_together_get_the_answer_they_get_alone(matcher, example):
    tasks = [example, [build("s:", "kidney failure").build(), build("t:", "renal failure").build()]]
    alone = [align(matcher, *task, top_k=3) for task in tasks]
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(lambda task: align(matcher, *task, top_k=3), tasks * 8))
    assert together == alone * 8


@pytest.mark.cuda
def test_gpu_and_cpu_give_the_same_alignment(matcher, example):
    on_gpu = align(matching.Matcher.load(Worker("cuda")), *example)
    on_cpu = align(matcher, *example)
    assert pairs(on_gpu) == pairs(on_cpu)
    assert [r.confidence for r in on_gpu] == pytest.approx([r.confidence for r in on_cpu], abs=2e-3)


def test_namesakes_are_told_apart_by_their_superclasses(matcher):
    source, target = build("s:", "bird, machine"), build("t:", "bird, machine")
    source.entity("s:1", "crane", parents=["s:bird"]).entity("s:2", "crane", parents=["s:machine"])
    target.entity("t:1", "crane", parents=["t:machine"]).entity("t:2", "crane", parents=["t:bird"])
    found = {(row.entity1, row.entity2) for row in align(matcher, source, target)}
    assert found >= {("s:1", "t:2"), ("s:2", "t:1")}


def test_deprecated_entities_are_never_matched(matcher):
    source = build("s:").entity("s:old", "anvil", deprecated=True)
    assert pairs(align(matcher, source, build("t:", "anvil"))) == set()


@pytest.mark.parametrize(
    ("kind1", "kind2", "matches"),
    [
        (Kind.CLASS, Kind.CONCEPT, True),
        (Kind.DATA_PROPERTY, Kind.RDF_PROPERTY, True),
        (Kind.INDIVIDUAL, Kind.INDIVIDUAL, True),
        (Kind.DATA_PROPERTY, Kind.OBJECT_PROPERTY, False),
        (Kind.CLASS, Kind.OBJECT_PROPERTY, False),
        (Kind.CLASS, Kind.INDIVIDUAL, False),
    ],
)
def test_kinds_are_kept_apart(matcher, kind1, kind2, matches):
    source = build("s:").entity("s:x", "serial number", kind=kind1)
    target = build("t:").entity("t:x", "serial number", kind=kind2)
    assert bool(pairs(align(matcher, source, target))) == matches


def test_properties_score_the_same_when_classes_are_not_wanted(matcher, example):
    everything = [row for row in align(matcher, *example) if row.kind != Kind.CLASS]
    assert len(everything) >= 3
    assert list(align(matcher, *example, matching_classes=False)) == everything


def test_a_property_is_not_its_inverse(matcher):
    source, target = build("s:"), build("t:")
    for builder, prefix, names in (
        (source, "s:", ["hasOwner", "isOwnerOf"]),
        (target, "t:", ["owner", "owner of"]),
    ):
        for name in names:
            builder.entity(prefix + name, name, kind=Kind.OBJECT_PROPERTY)
    assert pairs(align(matcher, source, target)) == {
        ("hasOwner", "owner"),
        ("isOwnerOf", "owner of"),
    }


def individuals(prefix):
    builder = build(prefix).entity(prefix + "racer", "racer", parents=[prefix + "bicycle"])
    for name, kind in (("Silver Arrow", "racer"), ("Lady Blunt", "violin")):
        builder.entity(prefix + name, name, kind=Kind.INDIVIDUAL)
        builder.link(Link.TYPE, prefix + name, prefix + kind)
    return builder


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, {"Silver Arrow", "Lady Blunt"}),
        ({"matching_instances": False}, set()),
        ({"matching_instance_types": ["s:bicycle", "t:bicycle"]}, {"Silver Arrow"}),
        ({"non_matching_instance_types": ["s:bicycle"]}, {"Lady Blunt"}),
    ],
)
def test_melts_parameters_choose_the_individuals(matcher, options, expected):
    found = align(matcher, individuals("s:"), individuals("t:"), matching_classes=False, **options)
    assert {row.label1 for row in found} == expected


def test_individuals_with_one_name_are_told_apart_by_their_values(matcher):
    source, target = Builder(), Builder()
    for builder, prefix, codes in ((source, "s:", "A17 B52 C03"), (target, "t:", "C03 A17 B52")):
        for number, code in enumerate(codes.split()):
            builder.entity(f"{prefix}{number}", "main pump", kind=Kind.INDIVIDUAL, values=[code])
    found = {(row.entity1, row.entity2) for row in align(matcher, source, target, threshold=0.05)}
    assert found == {("s:0", "t:1"), ("s:1", "t:2"), ("s:2", "t:0")}


def test_any_shared_language_is_used(matcher):
    source = build("s:").entity("s:x").name("s:x", "Feuerstelle", Scope.LABEL, "de")
    target = build("t:", "hearth").name("t:hearth", "Feuerstelle", Scope.LABEL, "de")
    assert pairs(align(matcher, source, target)) == {("Feuerstelle", "hearth")}


def test_the_language_parameter_prefers_names_in_that_language(matcher):
    source = build("s:").entity("s:x", "Gift")
    target = build("t:").entity("t:1").entity("t:2")
    target.name("t:1", "Gift", Scope.LABEL, "en").name("t:2", "Gift", Scope.LABEL, "de")
    for language, expected in (("eng", "t:1"), ("ger", "t:2")):
        found = align(matcher, source, target, source_language=language, threshold=0.05)
        assert [row.entity2 for row in found if row.entity1 == "s:x"] == [expected]


def test_a_users_background_ontology_links_unlike_names(matcher):
    source, target = build("s:", "flux gate"), build("t:", "magnetic sensor head")
    background = [build("b:", "flux gate|magnetic sensor head").build()]
    options = {"threshold": 0.1, "background": background}
    assert pairs(align(matcher, source, target, threshold=0.1)) == set()
    (row,) = (r for r in align(matcher, source, target, **options) if r.label1 == "flux gate")
    assert (row.label2, row.explanation.evidence) == ("magnetic sensor head", "background")


def test_a_correspondence_names_its_evidence_and_its_runner_up(matcher):
    source, target = build("s:", "lorry|heavy truck"), build("t:", "heavy truck, heavy truck tyre")
    (why,) = (row.explanation for row in align(matcher, source, target) if row.label1 == "lorry")
    assert (why.evidence, why.name1, why.name2) == ("synonym", "heavy truck", "heavy truck")
    assert why.runner_up_label in ("heavy truck tyre", None)
    assert why.runner_up is None or why.runner_up_confidence < 0.4


def test_many_to_many_keeps_equally_good_partners(matcher):
    source, target = build("s:", "anvil"), build("t:", "anvil").entity("t:second", "anvil")
    target.link(Link.PARENT, "t:second", "t:anvil")  # or they would be duplicates, which may share
    found = align(matcher, source, target, many_to_many=True)
    assert {row.entity2 for row in found if row.label1 == "anvil"} == {"t:anvil", "t:second"}
    assert sum(row.label1 == "anvil" for row in align(matcher, source, target)) == 1


def test_top_k_lists_candidates_for_every_entity_and_leaves_the_alignment_alone(matcher, example):
    plain, listed = align(matcher, *example), align(matcher, *example, top_k=2)
    assert listed.correspondences == plain.correspondences
    chosen = {(row.entity1, row.entity2) for row in plain}
    assert not chosen & {(row.entity1, row.entity2) for row in listed.candidates}
    classes = {
        iri for iri, kind in zip(example[0].iris, example[0].kinds, strict=True) if kind == 0
    }
    assert classes <= {row.entity1 for row in listed.candidates}


def test_given_pairs_stay_and_rejected_ones_are_not_proposed(matcher):
    known = Alignment(
        [
            Correspondence("s:anvil", "t:forge"),
            Correspondence("s:oar", "t:oar", rejected=True),
            Correspondence("s:gone", "t:oar"),
        ]
    )
    found = align(matcher, build("s:", "anvil, oar"), build("t:", "anvil, forge, oar"), known)
    assert pairs(found) == set()
    assert [(r.entity1, r.rejected, r.conflict and r.conflict[:37]) for r in found if r.known] == [
        ("s:anvil", False, "the matcher prefers 'anvil' = 'anvil'"),
        ("s:oar", True, None),
        ("s:gone", False, "the source has no such entity"),
    ]


def test_an_entity_known_to_have_no_partner_gets_none(matcher):
    known = Alignment([], asides=[Correspondence("s:oar", "https://w3id.org/sssom/NoTermFound")])
    assert pairs(align(matcher, build("s:", "oar"), build("t:", "oar"), known)) == set()


@pytest.mark.parametrize(
    ("own", "first", "second"),
    [
        ("zone", "north", "south"),
        ("p1", "q1", "q2"),
    ],
)
def test_a_given_pair_guides_its_neighbours(matcher, own, first, second):
    source, target = build("s:", own), build("t:", f"{first}, {second}")
    source.entity("s:x", "valve", parents=[f"s:{own}"])
    target.entity("t:1", "valve", parents=[f"t:{first}"])
    target.entity("t:2", "valve", parents=[f"t:{second}"])
    for parent, expected in ((first, "t:1"), (second, "t:2")):
        known = Alignment([Correspondence(f"s:{own}", f"t:{parent}")])
        found = align(matcher, source, target, known, threshold=0.1)
        assert [row.entity2 for row in found if row.entity1 == "s:x"] == [expected]


def whales():
    source, target = build("s:", "fish, mammal"), build("t:", "fish")
    source.entity("s:whale", "whale", parents=["s:mammal"]).link(
        Link.DISJOINT, "s:fish", "s:mammal"
    )
    return source, target.entity("t:whale", "whale", parents=["t:fish"])


def test_repair_drops_one_of_two_pairs_that_cannot_both_hold(matcher):
    assert len(pairs(align(matcher, *whales(), repair=False))) == 2
    assert len(pairs(align(matcher, *whales()))) == 1


def test_a_pair_that_repair_drops_names_the_pair_that_it_is_at_odds_with(matcher):
    found = align(matcher, *whales(), top_k=1)
    (kept,) = (row for row in found if row.label1 in ("fish", "whale"))
    (dropped,) = (row for row in found.left_out if row.label1 == row.label2)
    reason = dropped.reason
    assert (reason.code, reason.entity1, reason.entity2) == (
        "incoherent",
        kept.entity1,
        kept.entity2,
    )
    assert {row.reason.code for row in found.candidates} == {"incoherent", "below_threshold"}
    assert [row.reason for row in found] == [None] * 7


def test_given_pairs_that_cannot_both_hold_are_kept_and_flagged(matcher):
    known = Alignment([Correspondence(f"s:{name}", f"t:{name}") for name in ("fish", "whale")])
    conflicts = [row.conflict for row in align(matcher, *whales(), known) if row.known]
    assert conflicts == [None, "together with 'fish' = 'fish' it makes 'whale' unsatisfiable"]


def test_a_reused_entity_needs_no_correspondence(matcher):
    source, target = (build(prefix).entity("foaf:Person", "person") for prefix in ("s:", "t:"))
    found = align(matcher, source, target)
    assert pairs(found) == set()
    assert "1 entity has the same IRI" in found.warnings[0]


def test_an_ontology_matches_itself(matcher, example):
    found = align(matcher, example[0], example[0])
    assert {row.entity1 for row in found if row.entity1 == row.entity2} == set(example[0].iris)


@pytest.mark.parametrize(
    ("target", "options", "why"),
    [
        (build("t:", "zzz", ""), {}, "no names of the two are alike"),
        (build("t:"), {"matching_classes": False}, "no kind of entity in common"),
        (build("t:", "kettle lid", ""), {"threshold": 0.99}, "below the threshold 0.99"),
        (Builder().entity("t:x", "kettle", deprecated=True), {}, "no kind of entity in common"),
    ],
)
def test_an_empty_alignment_says_why(matcher, target, options, why):
    found = align(matcher, build("s:"), target, **options)
    assert len(found) == 0
    assert why in found.warnings[0]


def test_crowds_of_names_synonyms_and_children_stay_linear(matcher):
    sides = []
    for prefix in ("s:", "t:"):
        builder = build(prefix).entity(
            prefix + "hub", "hub", synonyms=[f"hub {n}" for n in range(3000)]
        )
        for number in range(3000):
            builder.entity(f"{prefix}{number}", "part", parents=[prefix + "hub"])
        sides.append(matching.encode(builder.build(), matcher))
    assert len(matching.score(*sides, matcher, Options()).source) < 10 * 3000
