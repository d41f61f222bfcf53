import json

import pytest

from ontoweld.engine.core import Engine
from ontoweld.engine.operations import RESUME, REVIEW
from ontoweld.engine.request import Request
from ontoweld.errors import InputError
from ontoweld.io.documents import Document
from ontoweld.options import Options
from ontoweld.settings import Settings

OWL = "@prefix owl: <http://www.w3.org/2002/07/owl#> ."
FILES = {
    "source": f"{OWL} <urn:s:bell> a owl:Class .",
    "target": f"{OWL} <urn:t:bell> a owl:Class .",
    "result": json.dumps(
        {"threshold": 0.5, "correspondences": [{"entity1": "urn:s:bell", "entity2": "urn:t:bell"}]}
    ),
}


@pytest.fixture
def engine(tmp_path):
    with Engine(Settings(cache_bytes=1 << 20, file_roots=[tmp_path])) as engine:
        yield engine


def review(engine, fields, **options):
    inputs = [(name, Document(name, text.encode())) for name, text in fields.items()]
    return engine.run(Request(REVIEW, inputs, Options(**options)))


def test_all_that_a_result_holds_counts_against_the_cache(engine):
    result = json.dumps({"correspondences": [], "metadata": {"comment": "x" * (2 << 20)}})
    basis = review(engine, FILES | {"result": result}).basis
    with pytest.raises(InputError, match="not in this process's cache"):
        review(engine, {"basis": basis})


def test_files_that_are_sent_again_have_their_imports_read_again(engine, tmp_path):
    (module := tmp_path / "module.ttl").write_text(f"{OWL} <urn:s:horn> a owl:Class .")
    source = f"{OWL} <urn:s> a owl:Ontology ; owl:imports <{module.as_uri()}> ."
    files = FILES | {"source": source}
    assert len(review(engine, files, follow_imports=True).result) == 0
    module.write_text(FILES["source"])
    again = review(engine, files, follow_imports=True)
    assert len(again.result) == len(review(engine, {"basis": again.basis}).result) == 1


def test_an_ontology_beside_a_basis_is_refused_rather_than_ignored(engine):
    basis = review(engine, FILES).basis
    with pytest.raises(InputError) as caught:
        review(engine, {"basis": basis, "target": FILES["source"]})
    assert caught.value.field == "source"


def test_what_was_done_to_the_decisions_is_told_but_not_an_earlier_runs_warnings(engine):
    backwards = {"entity1": "urn:t:bell", "entity2": "urn:s:bell"}
    decisions = json.dumps({"correspondences": [backwards], "warnings": ["old"], "threshold": 0.9})
    result = review(engine, FILES | {"decisions": decisions}).result
    (warning,) = result.warnings
    assert warning.startswith("decisions: 1 of the 1 given correspondences went from the target")
    assert result.threshold == 0.9


def test_resuming_refuses_a_format_before_it_reads_or_matches(engine):
    inputs = [(name, Document(name, b"")) for name in ("source", "target", "inputAlignment")]
    with pytest.raises(InputError) as caught:
        engine.run(Request(RESUME, inputs, format="sssom"))
    assert caught.value.field == "format"
