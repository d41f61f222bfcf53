import gzip

import pytest
import rdflib

from ontoweld import ontology, progress
from ontoweld.errors import CancelledError, FetchError, LimitError, ParseError, RefusedError
from ontoweld.io.documents import Document
from ontoweld.ontology import Link, from_graph, read
from ontoweld.settings import Settings
from tests.ontology.samples import EX, PREFIXES, links, load, rdf_xml, short, zipped


def module(name, body="", imports=()):
    imported = "".join(f"; owl:imports <http://example.org/{other}> " for other in imports)
    return f"{PREFIXES} <http://example.org/{name}> a owl:Ontology {imported}. {body}"


class Web:
    def __init__(self, **files):
        self.files, self.asked = files, []

    def __call__(self, url, field):
        self.asked.append(name := url.rpartition("/")[2])
        if isinstance(self.files[name], Exception):
            raise self.files[name]
        return Document(field, self.files[name].encode(), url)


def test_the_modules_in_a_zip_are_one_ontology():
    ontology = load(
        zipped(
            {
                "o/a.ttl.gz": gzip.compress(module("core", ":A a owl:Class .").encode()),
                "o/main.ttl": module("main", ":B rdfs:subClassOf :A .", ["core"]),
                "o/more.owl": rdf_xml('<owl:Class rdf:ID="C"/>'),
                "o/README.md": '# About\n"An ontology, of sorts',
                "o/catalog-v001.xml": '<?xml version="1.0"?><catalog/>',
                "o/report.csv": "id,label\nX1,x\n",
                "__MACOSX/o/._main.ttl": b"\0\5",
            }
        )
    )
    assert (short(ontology), links(ontology, Link.PARENT)) == (["A", "B", "C"], {("B", "A")})
    assert (ontology.iri, ontology.syntax) == ("http://example.org/main", "Turtle, RDF/XML")
    assert ontology.warnings == (
        "files in the zip that were not read: o/README.md, o/catalog-v001.xml, o/report.csv",
    )


def test_modules_do_not_share_blank_nodes():
    body = PREFIXES + ":{} rdfs:subClassOf _:b . _:b owl:intersectionOf (:{}) ."
    ontology = load(zipped({"1": body.format("A", "B"), "2": body.format("C", "D")}))
    assert links(ontology, Link.PARENT) == {("A", "B"), ("C", "D")}


def test_a_broken_module_is_an_error_that_names_it():
    files = {"good.ttl": module("a", ":A a owl:Class ."), "bad.ttl": module("b", "\n:B a")}
    with pytest.raises(ParseError, match=r"source, line 2: in bad.ttl: broken Turtle"):
        load(zipped(files))


def test_a_zip_without_an_ontology_says_what_it_holds():
    with pytest.raises(ParseError, match=r"holds no ontology, only notes.txt"):
        load(zipped({"notes.txt": "Buy milk."}))


def test_imports_are_listed_and_not_fetched_by_default():
    web = Web()
    ontology = load(module("main", ":A a owl:Class .", ["core"]), fetch=web)
    assert (short(ontology), web.asked) == (["A"], [])
    assert ontology.warnings == (
        "imports that were not read (the option followImports fetches them): "
        "http://example.org/core",
    )


def test_imports_are_followed_once_each_when_asked():
    web = Web(
        a=module("a", ":A a owl:Class .", ["b", "main"]), b=module("b", ":B a owl:Class .", ["a"])
    )
    ontology = load(module("main", imports=["a"]), fetch=web, follow_imports=True)
    assert (short(ontology), web.asked, ontology.warnings) == (["A", "B"], ["a", "b"], ())
    assert ontology.iri == "http://example.org/main"


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (RefusedError("not in ONTOWELD_ALLOWED_HOSTS"), "not in ONTOWELD_ALLOWED_HOSTS"),
        (FetchError("404"), "404"),
        ("<!DOCTYPE html><html></html>", "this is a web page"),
    ],
)
def test_an_import_that_cannot_be_read_is_reported_with_the_cause(answer, cause):
    main = module("main", ":A a owl:Class .", ["a"])
    [warning] = load(main, fetch=Web(a=answer), follow_imports=True).warnings
    assert warning.startswith(f"the import http://example.org/a was not read: {cause}")


def test_an_endless_chain_of_imports_is_refused():
    def endless(url, field):
        number = int(url.rpartition("/")[2])
        return Document(field, module(number, imports=[number + 1]).encode())

    with pytest.raises(LimitError, match="more than 500 imports"):
        load(module(0, imports=[1]), fetch=endless, follow_imports=True)
    with pytest.raises(LimitError, match="ONTOWELD_MAX_EXPANDED_BYTES"):
        settings = Settings(max_expanded_bytes=5000)
        load(module(0, imports=[1]), settings, fetch=endless, follow_imports=True)


def test_warnings_are_bounded():
    names = [f"m{number}" for number in range(50)]
    web = Web(**dict.fromkeys(names, FetchError("404")))
    ontology = load(module("main", ":A a owl:Class .", names), fetch=web, follow_imports=True)
    assert len(ontology.warnings) == 21
    assert ontology.warnings[-1] == "30 more warnings are not listed"


def test_no_path_gets_into_an_iri(tmp_path):
    path = tmp_path / "upload.rdf"
    path.write_text(rdf_xml('<owl:Ontology rdf:about=""/><owl:Class rdf:ID="A"/>', base=None))
    ontology = read(Document("source", path))
    assert (ontology.iris, ontology.iri) == (["#A"], "")
    assert ontology.warnings == ("there is no base IRI, so identifiers are kept as written: #A",)


def test_relative_iris_are_resolved_against_the_url():
    text = "@prefix : <#> . :A a <http://www.w3.org/2002/07/owl#Class> ."
    assert load(text).iris == ["#A"]
    assert load(text, url="https://example.org/o.ttl").iris == ["https://example.org/o.ttl#A"]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_every_graph_of_an_rdflib_dataset_is_read():
    data = PREFIXES + ":g { :A a owl:Class . } :B a owl:Class ."
    dataset = rdflib.Dataset()
    dataset.parse(data=data, format="trig")
    assert from_graph(dataset, "source").iris == [EX + "A", EX + "B"]


def test_reading_stops_when_cancelled():
    with progress.Run() as run, pytest.raises(CancelledError):
        run.cancel()
        load(module("main", ":A a owl:Class ."))


def test_rdf_xml_keeps_its_prefixes(examples):
    found = ontology.read(Document("target", examples / "target.owl"))
    assert found.prefixes["store"] == "https://example.com/store/"


@pytest.mark.parametrize(
    ("text", "versions"),
    [
        ("data-version: releases/2024-05-31\n[Term]\nid: T:1\n", ["releases/2024-05-31"]),
        (
            "@prefix owl: <http://www.w3.org/2002/07/owl#> . <urn:o> a owl:Ontology ;"
            ' owl:versionInfo "2.1" ; owl:versionIRI <http://example.org/2.1> .'
            ' <urn:a> a owl:Class ; owl:versionInfo "of a class" .',
            ["http://example.org/2.1", "2.1"],
        ),
        (
            '{"graphs": [{"meta": {"version": "3"}, "id": "urn:o", "nodes": [{"id": "T:1"}]}]}',
            ["3"],
        ),
    ],
    ids=["OBO", "Turtle", "OBO Graphs"],
)
def test_the_header_gives_the_version(text, versions):
    assert load(text).versions == versions
