import json
import subprocess
import sys

import pytest
from rdflib import Graph

import ontoweld
from ontoweld.alignment.scoring import judge

WORKSHOP, STORE = "https://example.org/workshop#", "https://example.com/store/"


@pytest.fixture
def pair(examples):
    return examples / "source.ttl", examples / "target.owl"


def test_importing_the_package_imports_nothing_else():
    code = "import ontoweld, sys; print({'numpy', 'torch', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"set()"


def test_the_examples_are_matched_well(pair, examples):
    reference = ontoweld.read_alignment(examples / "reference.sssom.tsv")
    assert judge(ontoweld.match(*pair), reference).counts().f1 > 0.8


def test_paths_urls_bytes_and_graphs_give_the_same_alignment(pair):
    source, target = pair
    expected = list(ontoweld.match(source, target))
    assert list(ontoweld.match(str(source), target.as_uri())) == expected
    assert list(ontoweld.match(source.read_bytes(), Graph().parse(target))) == expected


def test_keywords_win_over_parameters(pair):
    assert ontoweld.match(*pair, parameters={"threshold": 0.2}, threshold=0.9).threshold == 0.9


def test_a_misspelt_keyword_is_an_error(pair):
    with pytest.raises(TypeError, match="'treshold' is none of method, threshold"):
        ontoweld.match(*pair, treshold=0.9)


def test_bad_input_names_its_argument(pair):
    with pytest.raises(ontoweld.InputError, match=r"^target: "):
        ontoweld.match(pair[0], b"")
    with pytest.raises(TypeError, match="source can't be of type int"):
        ontoweld.match(7, pair[1])


def test_known_pairs_the_wrong_way_round_are_turned_and_kept(pair):
    given = ontoweld.Alignment([ontoweld.Correspondence(STORE + "C1055", WORKSHOP + "Dynamo")])
    found = ontoweld.match(*pair, input_alignment=given)
    assert [(r.entity1, r.entity2) for r in found if r.known] == [
        (WORKSHOP + "Dynamo", STORE + "C1055")
    ]
    assert found.warnings[-1].startswith("inputAlignment: 1 of the 1 given correspondences went")


def test_sssom_uses_the_ontologies_prefixes(pair):
    assert b"\nws:Bell\tbell\tskos:exactMatch\tstore:C1049\t" in ontoweld.write_alignment(
        ontoweld.match(*pair), "sssom"
    )


def test_details_and_candidates_let_a_page_show_the_unmatched(pair):
    found = ontoweld.match(*pair, details=True, top_k=2)
    answer = json.loads(ontoweld.write_alignment(found, "json"))
    unmatched = {entity["iri"] for entity in answer["entities"]["source"]} - {
        row["entity1"] for row in answer["correspondences"]
    }
    assert [len(answer["entities"][side]) for side in ("source", "target")] == [61, 63]
    offered = {row["entity1"] for row in answer["candidates"]}
    assert {WORKSHOP + "Dynamo", WORKSHOP + "SteelFrame"} <= unmatched & offered


def test_changes_are_predicted_from_a_match_and_a_graph(pair, examples):
    release = Graph().parse(examples / "source-v2.ttl")
    report = ontoweld.predict_changes(*pair, ontoweld.match(*pair), new_source=release)
    assert ("remove", WORKSHOP + "Bell") in {(p.action, p.entity1) for p in report.proposals}


def test_an_alignment_that_was_read_from_a_file_is_adapted_in_that_files_text(pair, examples):
    file = examples / "reference.sssom.tsv"
    report = ontoweld.predict_changes(*pair, ontoweld.read_alignment(file), new_source=pair[0])
    assert ontoweld.write_alignment(report.adapted, "sssom") == file.read_bytes()


def test_changes_need_a_new_release(pair, examples):
    with pytest.raises(ontoweld.InputError, match="newSource or newTarget"):
        ontoweld.predict_changes(*pair, examples / "reference.sssom.tsv")


def test_a_list_of_sources_is_not_taken_for_its_first(pair):
    with pytest.raises(ontoweld.InputError, match="source: given more than once"):
        ontoweld.match(list(pair), pair[1])


def test_an_input_alignments_empty_columns_are_written_again(pair):
    given = f"subject_id,object_id,comment\n{WORKSHOP}Bell,{STORE}C1049,\n".encode()
    found = ontoweld.match(*pair, input_alignment=given)
    assert b"\tcomment" in ontoweld.write_alignment(found, "sssom")
