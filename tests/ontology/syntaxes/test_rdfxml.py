import pytest

from ontoweld.errors import ParseError
from ontoweld.ontology import Link
from tests.ontology.samples import EX, content, links, load, names, rdf_xml, short

LABELLED = '<owl:Class rdf:about="#A"><rdfs:label>cœur é</rdfs:label></owl:Class>'


@pytest.mark.parametrize(
    ("declared", "codec"),
    [
        ("utf8", "utf-8"),
        ("UTF-16", "utf-16"),
        ("ISO-8859-15", "iso8859-15"),
        ("windows-1252", "cp1252"),
    ],
)
def test_a_declared_encoding_is_used(declared, codec):
    text = rdf_xml(LABELLED, f'<?xml version="1.0" encoding="{declared}"?>')
    assert load(text.encode(codec)).labels == ["cœur é"]


def test_declared_latin_1_is_used():
    text = rdf_xml(LABELLED.replace("œ", "oe"), "<?xml version='1.0' encoding='iso-8859-1'?>")
    assert load(text.encode("latin-1")).labels == ["coeur é"]


@pytest.mark.parametrize(
    "entities",
    [f'<!ENTITY o "{EX}">', "<!ENTITY site 'http://example.org/'> <!ENTITY o '&site;o#'>"],
)
def test_doctype_entities_are_expanded(entities):
    text = rdf_xml('<owl:Class rdf:about="&o;A"/>', f"<!DOCTYPE rdf:RDF [{entities}]>")
    assert load(text).iris == [EX + "A"]


def test_external_entities_are_never_loaded(tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("hidden")
    doctype = f'<!DOCTYPE rdf:RDF [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'
    with pytest.raises(ParseError, match="external entities are never loaded"):
        load(rdf_xml(LABELLED.replace("é", "&x;"), doctype))


def test_an_external_dtd_is_never_loaded(tmp_path):
    dtd = tmp_path / "names.dtd"
    dtd.write_text('<!ENTITY x "hidden">')
    with pytest.raises(ParseError, match="external entities are never loaded"):
        load(rdf_xml(LABELLED.replace("é", "&x;"), f'<!DOCTYPE rdf:RDF SYSTEM "{dtd.as_uri()}">'))


def test_slips_that_editors_accept_are_read():
    ontology = load(
        rdf_xml("""
        <owl:Class rdf:ID="A"/>
        <owl:Class rdf:ID="A"><rdfs:label xml:lang="en_US">a</rdfs:label></owl:Class>
        <owl:Class rdf:ID="3D model"><rdfs:subClassOf rdf:nodeID="1"/></owl:Class>
        <owl:Class rdf:nodeID="1"><rdfs:subClassOf resource="#A"/></owl:Class>
        <owl:Class about="#B"/>""")
    )
    assert short(ontology) == ["3D model", "A", "B"]
    assert names(ontology, "A") == ["LABEL a@en-us"]
    assert links(ontology, Link.PARENT) == {("3D model", "A")}


@pytest.mark.parametrize(
    "iri", ["http://Example.org/a b|c", "http://example.org/a/../é%zz#x#y", "urn:x:%41", "HP:1"]
)
def test_iris_come_out_as_they_went_in(iri):
    assert load(rdf_xml(f'<owl:Class rdf:about="{iri}"/>')).iris == [iri]
    assert load(f"<{iri}> a <http://www.w3.org/2002/07/owl#Class> .").iris == [iri]


def test_markup_in_a_label_is_dropped():
    body = '<owl:Class rdf:ID="A"><rdfs:label rdf:parseType="Literal">H<sub>2</sub>O</rdfs:label>'
    assert load(rdf_xml(body + "</owl:Class>")).labels == ["H2O"]


def test_classes_nested_hundreds_deep_are_read():
    opening = "".join(f'<owl:Class rdf:ID="C{n}"><rdfs:subClassOf>' for n in range(900))
    body = opening + '<owl:Class rdf:ID="Top"/>' + "</rdfs:subClassOf></owl:Class>" * 900
    text = rdf_xml(body, '<?xml version="1.0" encoding="ISO-8859-1"?>')
    assert load(text).links[Link.PARENT].nnz == 900


def test_a_file_read_in_batches_keeps_its_blank_nodes():
    uses = '<owl:Class rdf:ID="C{0}"><rdfs:subClassOf rdf:nodeID="n-{0}"/></owl:Class>\n'
    nodes = '<owl:Class rdf:nodeID="n-{0}"><rdfs:subClassOf rdf:resource="#Top"/></owl:Class>\n'
    body = "".join(template.format(n) for template in (uses, nodes) for n in range(4000))
    batched = load(rdf_xml(body, '<?xml version="1.0" encoding="ISO-8859-1"?>'))
    assert links(batched, Link.PARENT) == {(f"C{n}", "Top") for n in range(4000)}


def test_line_ends_in_a_label_are_the_same_on_every_system():
    text = rdf_xml(LABELLED.replace("cœur ", "cœur\n"))
    assert content(load(text.replace("\n", "\r\n"))) == content(load(text))


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("<owl:Class></owl:Thing>", "broken XML"),
        ('<owl:Class rdf:about="#A & B"/>', "broken XML"),
        ('<owl:Class rdf:ID="A" rdf:nodeID="b"/>', "broken RDF/XML"),
    ],
)
def test_an_error_has_its_line(body, cause):
    with pytest.raises(ParseError, match=f"source, line 4: {cause}"):
        load(rdf_xml(f"{LABELLED}\n\n{body}"))
