import bz2
import gzip
import lzma

import pytest
import rdflib

from ontoweld.errors import ParseError
from ontoweld.io import compression
from ontoweld.ontology import Link, from_graph
from tests.ontology import generated
from tests.ontology.samples import PREFIXES, content, links, load, zipped

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


@pytest.fixture(scope="module")
def files():
    return generated.every_syntax(generated.make_terms(0))


@pytest.mark.parametrize("seed", range(8))
def test_every_syntax_gives_what_rdflib_holds(seed):
    terms = generated.make_terms(seed)
    expected = from_graph(generated.as_graph(terms), "source")
    label = dict(zip(expected.iris, expected.labels, strict=True))
    assert [label[generated.iri(term.id)] for term in terms] == [term.label for term in terms]
    assert links(expected, Link.PARENT) == {
        (term.id.replace(":", "_"), parent.replace(":", "_"))
        for term in terms
        for parent in term.parents + term.genus
        if parent != term.id
    }
    for syntax, text in generated.every_syntax(terms):
        ontology = load(text)
        assert (ontology.syntax, ontology.warnings) == (syntax, ())
        assert content(ontology) == content(expected), syntax
        assert ontology.iri == "http://purl.obolibrary.org/obo/t.owl"


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("seed", range(4))
def test_a_table_gives_the_same_classes_as_obo(seed, delimiter):
    terms = generated.make_terms(seed, plain=True)
    table = content(load(generated.as_table(terms, delimiter)))
    obo = content(load(generated.as_obo(terms)))
    for key in ("parent", "part_of", "replaced_by", "deprecated"):
        assert table[key] == obo[key]
    assert all(table["names"][f"T_{n}"] == obo["names"][f"T_{n}"] for n in range(len(terms)))


def test_owl_constructs_are_the_same_in_rdf_and_owl_syntaxes():
    graph = rdflib.Graph().parse(
        format="turtle",
        data=PREFIXES
        + """<http://example.org/o> a owl:Ontology .
        :A a owl:Class ; rdfs:label "a"@en, "ä"@de ; owl:disjointWith :B ; owl:equivalentClass :E .
        :B a owl:Class ; owl:equivalentClass [ a owl:Class ; owl:unionOf (:C :D) ] .
        :C a owl:Class ; rdfs:subClassOf [ a owl:Class ; owl:complementOf :E ] ,
          [ a owl:Restriction ; owl:onProperty :p ; owl:onClass :A ;
            owl:minQualifiedCardinality "1"^^xsd:nonNegativeInteger ] .
        :D a owl:Class ; oio:hasExactSynonym "DD" . :E a owl:Class .
        oio:hasExactSynonym a owl:AnnotationProperty . oio:hasSynonymType a owl:AnnotationProperty .
        [ a owl:Axiom ; owl:annotatedSource :D ; owl:annotatedProperty oio:hasExactSynonym ;
          owl:annotatedTarget "DD" ; oio:hasSynonymType obo:OMO_0003000 ] .
        :p a owl:ObjectProperty ; owl:inverseOf :q ; rdfs:range :A ;
          rdfs:domain [ a owl:Class ; owl:unionOf (:C :D) ] .
        :q a owl:ObjectProperty, owl:TransitiveProperty ; rdfs:subPropertyOf :r .
        :r a owl:ObjectProperty .
        :age a owl:DatatypeProperty ; rdfs:domain :A ; rdfs:range xsd:int .
        :i a owl:NamedIndividual, :A ; :age "7" ; :p :j . :j a owl:NamedIndividual, :C .""",
    )
    expected = content(from_graph(graph, "source"))
    assert expected["names"]["D"] == ["LOCAL_NAME D", "ABBREVIATION DD"]
    assert expected["other"] == {("C", "A"), ("i", "j")}
    for syntax, text in generated.serialisations(graph):
        assert content(load(text)) == expected, syntax


@pytest.mark.parametrize(
    "save",
    [
        lambda text: gzip.compress(text.encode()),
        lambda text: bz2.compress(text.encode()),
        lambda text: lzma.compress(text.encode()),
        lambda text: zipped({"folder/anything.txt": text}),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.rstrip(),
        lambda text: "\n\n" + text + "\n\n",
        lambda text: text.replace('encoding="utf-8"', 'encoding="UTF-16"').encode("utf-16"),
    ],
    ids=["gzip", "bzip2", "xz", "zip", "bom", "crlf", "no-last-newline", "blank-lines", "utf-16"],
)
def test_the_way_a_file_is_saved_changes_nothing(files, save):
    expected = content(load(files[0][1]))
    for syntax, text in files:
        assert content(load(save(text))) == expected, syntax


@pytest.mark.parametrize("size", [1021, 1500])
def test_where_chunks_end_changes_nothing(files, monkeypatch, size):
    expected = content(load(files[0][1]))
    monkeypatch.setattr(compression, "CHUNK_BYTES", size)
    for syntax, text in files:
        for shift in range(12):
            padded = " " * shift + "\n" + text.replace("\n", "\r\n")
            assert content(load(padded)) == expected, syntax


def test_a_file_cut_within_a_line_is_an_error(files):
    for syntax, text in files:
        for share in (0.2, 0.35, 0.5):
            cut = text.index("left", int(len(text) * share)) + 2
            with pytest.raises(ParseError, match=r"truncated|broken") as error:
                load(text[:cut])
            assert error.value.field == "source", syntax
            assert error.value.line > 0, syntax


def test_a_file_cut_between_lines_is_an_error_where_the_syntax_has_an_end(files):
    for syntax, text in files:
        if syntax in (
            "RDF/XML",
            "OWL/XML",
            "JSON-LD",
            "OBO Graphs",
            "OWL functional syntax",
            "TriG",
        ):
            with pytest.raises(ParseError, match="truncated"):
                load(text[: text.index("\n", len(text) // 2) + 1])
