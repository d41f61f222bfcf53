import shutil

import pytest

from ontoweld.alignment.model import Alignment, Correspondence
from ontoweld.alignment.scoring import Counts
from ontoweld.engine.core import Engine
from ontoweld.evaluation.tracks import by_relation, evaluate_cases, find_cases, score
from ontoweld.ontology.builder import Builder
from ontoweld.ontology.model import Kind
from ontoweld.settings import Settings

BELLS = "https://example.org/workshop#Bell,https://example.com/store/C1049\n"
TYRES = "https://example.org/workshop#Tyre,https://example.com/store/C1026\n"


def test_scores_are_split_by_kind_and_by_triviality():
    source = Builder().entity("a:1", "FrontWheel").entity("a:2", "tyre").entity("a:3", "mudguard")
    source.entity("a:p", "colour", kind=Kind.DATA_PROPERTY)
    target = Builder().entity("b:1", "Wheel, front").entity("b:2", "tire").entity("b:3", "fender")
    target.entity("b:i", "Acme", kind=Kind.INDIVIDUAL)
    found, reference = (
        Alignment([Correspondence(f"a:{end}", f"b:{end}") for end in ends])
        for ends in ("12i", "123p")
    )
    scores = score(found, reference, source.build(), target.build())
    assert scores.counts == Counts(correct=2, wrong=1, missed=2)
    assert scores.non_trivial.recall == pytest.approx(1 / 3)
    assert scores.kinds == {
        "classes": Counts(2, 0, 1),
        "properties": Counts(0, 0, 1),
        "instances": Counts(0, 1, 0),
    }


@pytest.fixture
def case(tmp_path, examples):
    shutil.copytree(examples, folder := tmp_path / "track" / "case")
    (folder / "reference.sssom.tsv").write_text(BELLS)
    return folder


def counts_of(case):
    with Engine(Settings()) as engine:
        return evaluate_cases(find_cases(case.parent), engine).micro.counts


def test_a_partial_track_judges_only_pairs_that_touch_the_reference(case):
    assert counts_of(case).wrong > 30
    (case.parent / "PARTIAL").touch()
    assert counts_of(case) == Counts(correct=1)


def test_a_cases_own_parameters_input_and_exclusions_apply(case):
    (case.parent / "PARTIAL").touch()
    (case / "parameters.rdf").write_text("http://oaei.ontologymatching.org/matchingClasses: false")
    assert counts_of(case) == Counts(missed=1)
    (case / "input.rdf").write_text(BELLS)
    assert counts_of(case) == Counts(correct=1)
    (case / "evaluationexclusion.rdf").write_text(BELLS)
    assert counts_of(case) == Counts(missed=1)


def test_an_excluded_cell_is_not_wrong_and_other_relations_exclude_nothing(case):
    (case / "reference.sssom.tsv").write_text(TYRES)
    wrong = counts_of(case).wrong
    (case / "evaluationexclusion.rdf").write_text(BELLS.replace(",", ",<,"))
    assert counts_of(case).wrong == wrong
    (case / "evaluationexclusion.rdf").write_text(BELLS)
    assert counts_of(case).wrong == wrong - 1


@pytest.mark.parametrize(
    ("reference", "correct", "warning"),
    [
        ("store:C1049,ws:Bell", 1, "1 of the 1 given correspondences went from the target"),
        ("ws:Bell,store:C1049", 1, "no curie_map declares the prefixes store, ws"),
        ("shop:Bell,mall:C1049", 0, "names no entity of either ontology"),
        ("ws:Bell,mall:C1049", 0, "names no entity of the target; its first there is mall:C1049"),
    ],
)
def test_a_reference_is_fitted_to_the_ontologies_or_warned_of(case, reference, correct, warning):
    (case / "reference.sssom.tsv").write_text(f"subject_id,object_id\n{reference}\n")
    with Engine(Settings()) as engine:
        (found,) = evaluate_cases(find_cases(case), engine).to_dict()["cases"]
    assert found["correct"] == correct
    assert found["warnings"][-1].startswith("reference: ")
    assert warning in found["warnings"][-1]


def test_with_all_relations_each_of_the_references_is_scored_apart():
    def rows(*cells):
        return Alignment([Correspondence(f"a:{a}", f"b:{b}", relation) for a, relation, b in cells])

    found, reference = rows("1=1", "2<1", "3<1", "4>2", "5~5"), rows("1=1", "2<1", "4<2", "6>6")
    assert by_relation(found, reference, partial=False) == {
        "equivalent": Counts(1, 0, 0),
        "broader": Counts(1, 1, 1),
        "narrower": Counts(0, 1, 1),
    }
    assert by_relation(found, reference, partial=True)["broader"] == Counts(1, 0, 1)


def test_only_all_relations_adds_them_to_the_figures(case):
    with Engine(Settings()) as engine:
        default, everything = (
            evaluate_cases(find_cases(case), engine, options).micro.to_dict()
            for options in ({}, {"relations": "all"})
        )
    assert "relations" not in default
    assert everything["relations"]["equivalent"]["correct"] == 1
