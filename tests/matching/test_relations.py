"""`relations=all`, with the bundled networks and with chances that a test sets."""

import numpy as np
import pytest

import ontoweld
from ontoweld import alignment, matching
from ontoweld.alignment.model import Alignment, Correspondence
from ontoweld.alignment.predicates import CLOSE_MATCH
from ontoweld.errors import InputError
from ontoweld.inference import weights
from ontoweld.matching.decide.constraints import Constraints
from ontoweld.matching.decide.pairs import ScoredPairs, as_arrays
from ontoweld.matching.decide.relating import Chooser, Related, incoherent_rows
from ontoweld.matching.relations.features import Candidates
from ontoweld.matching.relations.hierarchy import Hierarchy
from ontoweld.matching.relations.setting import Setting
from ontoweld.ontology.builder import Builder
from ontoweld.ontology.model import Link
from ontoweld.options import Options
from tests.matching.samples import classes

A, B = "https://example.org/a#", "https://example.org/b#"
SHOP = {
    "product": "tool, vehicle, furniture",
    "tool": "hammer, saw, drill, chisel, wrench",
    "vehicle": "bicycle, truck, tractor, bus",
    "furniture": "chair, table, wardrobe, bed",
    "chair": "office chair, rocking chair",
}


def shop(prefix, without=(), **more):
    """`more` gives further children of a parent, whose name has underscores for spaces."""
    builder = Builder().entity(prefix + "product", "product")
    for parent, children in (*SHOP.items(), *more.items()):
        for child in set(children.split(", ")) - set(without):
            builder.entity(prefix + child.replace(" ", "_"), child, parents=[prefix + parent])
    return builder


def related(source, target, known=None, **options):
    found = ontoweld.match(
        source.build(), target.build(), input_alignment=known, relations="all", **options
    )
    return [row for row in found if row.relation != "=" and not row.known]


def stated(rows):
    return [(row.label1, row.relation, row.label2) for row in rows]


def test_a_term_without_an_equivalent_gets_its_nearest_broader_term_and_a_reason():
    rows = related(shop(A, tool="pliers", chair="folding chair"), shop(B))
    assert stated(rows) == [("folding chair", "<", "chair"), ("pliers", "<", "tool")]
    assert [row.explanation.because for row in rows] == [
        "'folding chair' is 'chair' with a modifier",
        "'pliers' is under 'tool', which matches 'tool'",
    ]
    assert all(0.6 < row.confidence <= 1 for row in rows)


def test_the_default_gives_the_same_equivalences_and_nothing_else():
    sides = shop(A, tool="pliers").build(), shop(B).build()
    default, everything = ontoweld.match(*sides), ontoweld.match(*sides, relations="all")
    assert list(default) == [row for row in everything if row.label1 != "pliers"]
    assert {row.relation for row in default} == {"="}


def test_a_leaf_of_the_target_can_be_the_broader_term():
    rows = related(shop(A, bicycle="tandem, mountain bicycle"), shop(B))
    assert stated(rows) == [("mountain bicycle", "<", "bicycle"), ("tandem", "<", "bicycle")]


def test_a_term_that_the_target_splits_gets_the_narrower_terms_too():
    target = shop(B, without=["saw"], tool="hand saw, circular saw")
    assert set(stated(related(shop(A), target))) == {
        ("saw", "<", "tool"), ("saw", ">", "hand saw"), ("saw", ">", "circular saw"),
    }  # fmt: skip


def test_a_narrower_term_is_explained_by_its_words():
    target = shop(B, without=["saw"], tool="saw type A, saw type B")
    reasons = [row.explanation.because for row in related(shop(A), target) if row.relation == ">"]
    assert "'saw type A' has all the words of 'saw'" in reasons


def test_an_imported_term_that_is_just_a_number_is_nobodys_broader_term():
    bare, tools = "http://purl.obolibrary.org/obo/BFO_0000002", SHOP["tool"].split(", ")
    target = shop(B, without=tools).entity(bare)
    for name in tools:
        target.entity(B + name, name, parents=[bare])
    assert stated(related(shop(A, tool="pliers"), target)) == [("pliers", "<", "tool")]


def test_a_term_of_another_field_gets_nothing():
    source = shop(A).entity(A + "w", "weather").entity(A + "t", "thunderstorm", parents=[A + "w"])
    assert related(source, shop(B)) == []


@pytest.mark.parametrize("format", ["alignment", "json", "sssom", "turtle"])
def test_every_format_keeps_the_direction_and_the_reason(format):
    target = shop(B, without=["saw"], tool="hand saw, circular saw")
    rows = related(shop(A), target)
    written = alignment.write(alignment.Result(rows), format)
    assert list(ontoweld.read_alignment(written)) == rows
    text = written.decode()
    if format == "sssom":
        predicates = {line.split("\t")[4]: line.split("\t")[2] for line in text.splitlines()[-3:]}
        assert (predicates["tool"], predicates["hand saw"]) == (
            "skos:broadMatch",
            "skos:narrowMatch",
        )
    if format == "turtle":
        subclass = "<http://www.w3.org/2000/01/rdf-schema#subClassOf>"
        assert f"<{A}saw> {subclass} <{B}tool> ." in text
        assert f"<{B}hand_saw> {subclass} <{A}saw> ." in text


def test_only_new_rows_follow_a_reversed_input_alignment():
    known = (
        f"#curie_map:\n#  a: {A}\n#  b: {B}\n"
        "subject_id\tpredicate_id\tobject_id\tmapping_justification\n"
        "b:tool\tskos:exactMatch\ta:tool\tsemapv:ManualMappingCuration\n"
    )
    sides = shop(A, tool="pliers").build(), shop(B).build()
    found = ontoweld.match(*sides, input_alignment=known.encode(), relations="all", only_new=True)
    assert "b:tool\tskos:narrowMatch\ta:pliers\t" in alignment.write(found, "sssom").decode()


def test_the_scope_holds_and_what_is_outside_it_is_context():
    sides = shop(A, tool="pliers", vehicle="scooter"), shop(B)
    assert stated(related(*sides, source_roots=[A + "pliers"])) == [("pliers", "<", "tool")]
    assert stated(related(*sides, target_roots=[B + "vehicle"])) == [("scooter", "<", "vehicle")]


@pytest.mark.parametrize(
    ("known", "is_offered"),
    [
        (Correspondence(A + "pliers", B + "tool", "<", rejected=True), False),
        (Correspondence(A + "pliers", B + "tool", "=", rejected=True), True),
        (Correspondence(A + "pliers", B + "product", "<"), False),
        (Correspondence(A + "pliers", B + "unreleased"), False),
    ],
)
def test_what_a_curator_has_decided_is_not_proposed(known, is_offered):
    rows = related(shop(A, tool="pliers"), shop(B), Alignment([known]))
    assert (("pliers", "<", "tool") in stated(rows)) == is_offered


def test_a_doubtful_equivalence_is_a_close_match():
    sides = shop(A, tool="gear cable"), shop(B, tool="gear lever")
    (row,) = (r for r in related(*sides, threshold=0) if r.label2 == "gear lever")
    assert (row.label1, row.relation, row.predicate) == ("gear cable", "~", CLOSE_MATCH)


def test_the_papers_method_has_no_other_relations():
    with pytest.raises(InputError, match="only equivalences"):
        related(shop(A), shop(B), method="bento2020")


@pytest.mark.parametrize("empty", [{"matching_classes": False}, {"ignore_names": ["pliers"]}])
def test_a_term_that_takes_no_part_is_not_placed(empty):
    assert related(shop(A, tool="pliers"), shop(B), **empty) == []


def test_ancestors_end_in_a_cycle_and_in_a_very_deep_chain():
    cycle = Hierarchy(classes(A, {"a": "b", "b": "c", "c": "a"}).build())
    assert cycle.nearness.toarray().tolist() == [[0, 1, 0.5], [0.5, 0, 1], [1, 0.5, 0]]
    chain = classes(A, {f"n{level}": f"n{level + 1}" for level in range(500)}).build()
    assert np.diff(Hierarchy(chain).ancestors.indptr).max() == 64


OURS = {"top": "", "term": "top", "child": "term"}
THEIRS = {"root": "", "upper": "root", "lower": "upper", "other": "root", "leaf": "lower"}


def bundled_features():
    return weights.header("relations", None)["second"]["features"]


def chosen(matcher, chances, matched=(), grounded=True, options=None, known=None, **features):
    """`chances` are (nearest, higher, narrower, same) of `term`'s candidates, by their names."""
    source, target = classes(A, OURS).build(), classes(B, THEIRS).build()
    pairs = as_arrays([(source.index[A + a], target.index[B + b]) for a, b in matched])
    term = np.full(len(chances), source.index[A + "term"])
    sides = [matching.encode(side, matcher) for side in (source, target)]
    setting = Setting(*sides, term[:1], matcher, [], ScoredPairs(*pairs, np.ones(len(matched))))
    constraints = Constraints.from_alignment(known, source, target, options or Options())
    choose = Chooser(setting, constraints, 0.4)
    entity = np.array([target.index[B + name] for name in chances])
    given = dict.fromkeys(["within", "siblings", "best_had", "best_labels"], grounded) | features
    given = dict.fromkeys(bundled_features(), 0.0) | given
    columns = {name: np.full(len(term), value) for name, value in given.items()}
    found = Candidates(term, entity, columns | {"ancestor": np.isin(entity, pairs[1])})
    rows = choose(found, np.array([[1 - sum(own), *own] for own in chances.values()]))
    return [(row.relation, target.labels[row.entity]) for row in rows]


def test_no_broader_term_is_above_another(matcher):
    chances = {"root": (0.1, 0.9, 0, 0), "lower": (0.6, 0.1, 0, 0), "other": (0.3, 0.2, 0, 0)}
    assert chosen(matcher, chances) == [("<", "lower"), ("<", "other")]


def test_no_broader_term_is_above_the_partner_of_the_terms_own_parent(matcher):
    chances = {"upper": (0.6, 0.3, 0, 0), "lower": (0.4, 0.1, 0, 0)}
    assert chosen(matcher, chances) == [("<", "upper")]
    assert chosen(matcher, chances, [("top", "lower")]) == [("<", "lower")]


def test_the_top_class_and_a_narrower_term_need_more_than_a_likeness(matcher):
    chances = {"root": (0.9, 0, 0, 0), "leaf": (0, 0, 0.9, 0)}
    assert chosen(matcher, chances) == [("<", "root"), (">", "leaf")]
    assert chosen(matcher, chances, grounded=False) == []


def test_a_parents_partner_is_trusted_where_the_hierarchies_agree(matcher):
    chances, matched = {"upper": (0.3, 0.4, 0, 0), "lower": (0.2, 0.1, 0, 0)}, [("top", "lower")]
    assert chosen(matcher, chances, matched, agree_any_here=0.9) == [("<", "lower")]
    assert chosen(matcher, chances, matched, agree_any_here=0.5) == [("<", "upper")]


def test_no_row_is_above_what_a_curator_has_matched_with_the_parent(matcher):
    chances = {"upper": (0.3, 0.6, 0, 0), "lower": (0.1, 0.1, 0, 0)}
    known = Alignment([Correspondence(A + "top", B + "lower")])
    assert chosen(matcher, chances, [("top", "lower")], known=known) == [("<", "lower")]


def test_a_parents_partner_with_the_terms_name_is_broader_and_not_close(matcher):
    assert chosen(matcher, {"lower": (0, 0, 0, 0.9)}, [("top", "lower")]) == [("<", "lower")]


def test_a_word_of_the_name_gives_the_top_class_only_if_the_parents_agree(matcher):
    chances, named = {"root": (0.9, 0, 0, 0)}, {"grounded": False, "within": 1}
    assert chosen(matcher, chances, **named) == [("<", "root")]
    assert chosen(matcher, chances, **named, term_parents=1) == []
    assert chosen(matcher, chances, **named, term_parents=1, parent_name=1) == [("<", "root")]


def test_a_likeness_is_not_enough_when_the_ancestors_are_matched_elsewhere(matcher):
    chances, placed = {"other": (0.9, 0, 0, 0)}, {"grounded": False, "matched": [("top", "upper")]}
    assert chosen(matcher, chances, grounded=False) == [("<", "other")]
    assert chosen(matcher, chances, **placed) == []
    assert chosen(matcher, {"lower": (0.9, 0, 0, 0)}, **placed) == [("<", "lower")]
    assert chosen(matcher, chances, **placed, best_head=1) == [("<", "other")]


def test_a_name_that_is_only_a_modifier_in_the_terms_is_not_enough(matcher):
    chances = {"lower": (0.9, 0, 0, 0)}
    placed = {"grounded": False, "matched": [("top", "upper")], "ancestor_best": 1, "within": 1}
    assert chosen(matcher, chances, **placed) == []
    assert chosen(matcher, chances, **placed, best_head=1) == [("<", "lower")]


def test_a_likeness_adds_no_second_broader_term_to_a_curators(matcher):
    chances, matched = {"lower": (0.8, 0.1, 0, 0), "other": (0.5, 0, 0, 0)}, [("top", "lower")]
    alike = {"grounded": False, "best_head": 1}
    known = Alignment([Correspondence(A + "top", B + "lower")])
    assert chosen(matcher, chances, matched, **alike) == [("<", "lower"), ("<", "other")]
    assert chosen(matcher, chances, matched, known=known, **alike) == [("<", "lower")]
    assert len(chosen(matcher, chances, matched, known=known, siblings=1, **alike)) == 2


def test_a_close_match_needs_more_than_two_synonyms(matcher):
    chances = {"other": (0, 0, 0, 0.5)}
    assert chosen(matcher, chances, best_labels=1) == [("~", "other")]
    assert chosen(matcher, chances, best_labels=0) == []


def test_a_narrower_term_is_in_the_branch_of_the_parents_partner(matcher):
    chances = {"leaf": (0, 0, 0.9, 0)}
    assert chosen(matcher, chances, [("top", "upper")]) == [(">", "leaf")]
    assert chosen(matcher, chances, [("top", "other")]) == []


def test_a_parents_partner_in_another_branch_is_a_second_broader_term(matcher):
    chances, matched = {"lower": (0.8, 0.1, 0, 0), "other": (0.05, 0, 0, 0)}, [("top", "other")]
    assert chosen(matcher, chances, matched, agree_any_here=0.6) == [("<", "lower"), ("<", "other")]
    assert chosen(matcher, chances, matched, agree_any_here=0.3) == [("<", "lower")]


def test_the_top_class_of_the_scope_is_given_only_for_want_of_another(matcher):
    chances = {"upper": (0.9, 0, 0, 0), "other": (0.5, 0, 0, 0)}
    assert chosen(matcher, chances) == [("<", "upper"), ("<", "other")]
    scope = Options(target_roots=[B + "upper", B + "other"])
    assert chosen(matcher, chances, options=scope) == [("<", "other")]


def test_no_row_contradicts_or_merely_follows_from_the_equivalences(matcher):
    broader, narrower = {"leaf": (0.9, 0, 0, 0)}, {"leaf": (0, 0, 0.9, 0)}
    assert chosen(matcher, broader) == [("<", "leaf")]
    assert chosen(matcher, narrower) == [(">", "leaf")]
    assert chosen(matcher, broader, [("child", "lower")]) == []
    assert chosen(matcher, narrower, [("child", "lower")]) == []
    assert chosen(matcher, narrower, [("top", "leaf")]) == []


def test_repair_drops_a_subsumption_only_in_the_direction_that_does_harm():
    source = classes(A, {"plant": "", "fern": "plant", "life": "", "moss": "life plant"}).build()
    parents = {"plant": "", "animal": "", "dog": "animal"}
    target = classes(B, parents, [("plant", "animal")]).build()
    constraints = Constraints.from_alignment(None, source, target, Options())
    equivalent = [(source.index[A + "plant"], target.index[B + "plant"])]

    def reasons(*rows):
        rows = [Related(source.index[A + a], target.index[B + b], r, 0.9, 0) for a, r, b in rows]
        return [reason.text for reason in incoherent_rows(rows, equivalent, constraints).values()]

    harm = "together with 'plant' = 'plant' it makes {!r} unsatisfiable"
    assert reasons(("fern", "<", "dog")) == [harm.format("fern")]
    assert reasons(("life", "<", "dog")) == [harm.format("moss")]
    assert reasons(("life", ">", "dog"), ("fern", "~", "dog")) == []


def test_repair_respects_a_known_subsumption():
    source = shop(A).link(Link.DISJOINT, A + "tool", A + "vehicle").build()
    known = Alignment([Correspondence(A + "vehicle", B + "drill", ">")])
    found = ontoweld.match(source, shop(B).build(), input_alignment=known, relations="all")
    assert ("drill", "=", "drill") not in stated(found)
    reasons = [row.reason.text for row in found.left_out if row.label1 == "drill"]
    assert "together with 'vehicle' > 'drill' it makes 'drill' unsatisfiable" in reasons
