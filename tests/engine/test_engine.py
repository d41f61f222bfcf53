from concurrent.futures import ThreadPoolExecutor

import pytest

from ontoweld.alignment import write
from ontoweld.engine.core import Engine
from ontoweld.engine.operations import MATCH
from ontoweld.engine.request import Request
from ontoweld.errors import ModelError, ParseError
from ontoweld.io.documents import Document
from ontoweld.io.fetch import Fetcher
from ontoweld.options import Options
from ontoweld.settings import Settings

OWL = "@prefix owl: <http://www.w3.org/2002/07/owl#> ."
BELL = f"{OWL} <#Bell> a owl:Class ; <urn:x:name> 'ringer' .".encode()


@pytest.fixture
def engine(tmp_path):
    with Engine(Settings(file_roots=[tmp_path])) as engine:
        yield engine


def match(engine, source, target=BELL, url=None, **options):
    with Fetcher(engine.settings) as fetcher:
        inputs = ("source", Document("source", source, url)), ("target", Document("target", target))
        return engine.run(Request(MATCH, inputs, Options(**options)), fetcher)


def test_a_cached_answer_equals_the_uncached_one(engine, examples):
    pair = examples / "source.ttl", examples / "target.owl"
    with Engine(Settings(cache_bytes=0)) as uncached:
        expected = write(match(uncached, *pair), "json")
    match(engine, *reversed(pair), source_language="de", matching_classes=False)
    assert write(match(engine, *pair), "json") == expected
    assert (engine.cache.hits, engine.cache.misses) == (4, 4)


def test_concurrent_requests_read_and_encode_each_ontology_once(engine, examples):
    pair = examples / "source.ttl", examples / "target.owl"
    with ThreadPoolExecutor(4) as pool:
        answers = set(pool.map(lambda _: write(match(engine, *pair)), range(4)))
    assert (len(answers), engine.cache.misses) == (1, 4)


def test_the_cache_knows_content_not_paths(engine, tmp_path):
    (path := tmp_path / "a.ttl").write_bytes(BELL)
    assert match(engine, path).source.counts == {"class": 1}
    path.write_bytes(BELL + b"<#Horn> a owl:Class .")
    assert match(engine, path).source.counts == {"class": 2}


def test_the_cache_tells_apart_base_urls_and_reading_options(engine):
    def entity(**options):
        ontology = match(engine, BELL, details=True, **options).ontologies[0]
        return ontology.iris[0], "ringer" in ontology.names.text

    assert entity() == ("#Bell", False)
    assert entity(url="https://example.org/a") == ("https://example.org/a#Bell", False)
    assert entity(label_properties=["urn:x:name"]) == ("#Bell", True)


def test_a_followed_import_does_not_go_stale(engine, tmp_path):
    module = tmp_path / "module.ttl"
    source = BELL + f"<urn:x:a> a owl:Ontology ; owl:imports <{module.as_uri()}> .".encode()
    for count in (1, 2):
        module.write_text(OWL + "".join(f"<urn:x:c{n}> a owl:Class ." for n in range(count)))
        assert match(engine, source, follow_imports=True).source.counts == {"class": 1 + count}


def test_matching_loads_only_the_matcher_and_reports_its_batches(engine):
    batches = []
    engine.on_batch = batches.append
    assert engine.describe() == {"device": None, "gpu_problem": None, "models": {}}
    match(engine, BELL)
    assert list(engine.describe()["models"]) == ["matcher"]
    assert sum(batches) > 0


def test_input_errors_come_before_the_models_are_needed(tmp_path):
    (tmp_path / "encoder.safetensors").write_bytes(b"not weights")
    with Engine(Settings(models=tmp_path)) as engine:
        with pytest.raises(ParseError):
            match(engine, b"")
        with pytest.raises(ModelError, match="not an Ontoweld weights file"):
            engine.check()
