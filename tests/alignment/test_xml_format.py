import html
import json
import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from ontoweld import alignment
from ontoweld.alignment.model import Alignment, Correspondence
from ontoweld.alignment.result import Result
from ontoweld.errors import LimitError, ParseError
from tests.alignment.samples import FULL, SKOS, A, B, cells, read

ALIGN = "http://knowledgeweb.semanticweb.org/heterogeneity/alignment"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
ENDS = f"<entity1 rdf:resource='{A}Hub'/><entity2 rdf:resource='{B}C1'/>"


def document(cell=ENDS, namespace=ALIGN, head="", prolog=""):
    return (
        f"{prolog}<rdf:RDF xmlns='{namespace}' xmlns:rdf='{RDF}' xmlns:e='http://example.org/e#'>"
        f"\n<Alignment>{head}\n<map><Cell>{cell}</Cell></map></Alignment></rdf:RDF>"
    )


def test_the_xml_is_what_melts_parser_needs():
    written = alignment.write(FULL)
    root = ElementTree.fromstring(written)
    assert written.startswith(b"<?xml")
    assert written.count(b"<entity1 rdf:resource=") == 8
    assert [node.tag for node in root.iter() if RDF in node.tag] == [f"{{{RDF}}}RDF"]
    measures = root.iterfind(f"{{{ALIGN}#}}Alignment//{{{ALIGN}#}}measure")
    assert [float(node.text) for node in measures] == [0.9731, 1e-05, 1, 1, 1, 1, 1, 1]
    extensions = [node for node in root.iter() if not node.tag.startswith(("{" + ALIGN, "{" + RDF))]
    assert {(node.tag.partition("}")[0], len(node)) for node in extensions} == {
        ("{urn:ontoweld:alignment#", 0),
        ("{urn:ontoweld:column#", 0),
    }


def test_no_rejection_or_loose_link_looks_like_a_match():
    relations = ElementTree.fromstring(alignment.write(FULL)).iterfind(".//{*}Cell/{*}relation")
    assert [node.text for node in relations] == ["=", "=", "%", "<", ">", "?", "?", "?"]


def test_candidates_are_not_cells():
    written = alignment.write(Result([], candidates=[Correspondence(A + "Hub", B + "C1")]))
    assert ElementTree.fromstring(written).find(".//{*}Cell") is None


def test_a_control_character_does_not_break_the_xml():
    written = alignment.write(Alignment([Correspondence("a:1", "b:1", label1="bell\x07")]))
    assert read(written).correspondences[0].label1 == "bell\ufffd"


@pytest.mark.parametrize(
    "content",
    [
        document(namespace=ALIGN + "#"),
        document(namespace=""),
        document().replace("rdf:", "ns0:").replace("xmlns:rdf", "xmlns:ns0"),
        document(f"<entity1> {A}Hub </entity1><entity2>{B}C1</entity2><relation>\n= </relation>"),
        document(ENDS.replace(A, "&a;"), prolog=f"<!DOCTYPE rdf:RDF [<!ENTITY a '{A}'>]>"),
        document(
            ENDS.replace(f" rdf:resource='{A}Hub'/>", f"><e:Class rdf:about='{A}Hub'/></entity1>")
        ),
        document(ENDS + "<relation>fr.inrialpes.exmo.align.impl.rel.EquivRelation</relation>"),
        document(ENDS + "<measure/>", prolog="\n\n<?xml version='1.0'?>"),
        document().replace("<map>", "").replace("</map>", ""),
        document().encode("utf-8-sig"),
        document().encode("utf-16"),
    ],
    ids=range(11),
)
def test_xml_is_read_as_tools_write_it(content):
    assert read(content).correspondences == [Correspondence(A + "Hub", B + "C1")]


@pytest.mark.parametrize(
    ("written", "relation", "rejected", "predicate"),
    [
        ("&lt;", "<", False, None),
        ("%", "=", True, None),
        ("?", "?", False, None),
        ("PartOf", "~", False, None),
        ("skos:narrowMatch", ">", False, SKOS + "narrowMatch"),
    ],
)
def test_not_every_cell_is_an_equivalence(written, relation, rejected, predicate):
    (row,) = read(document(f"{ENDS}<relation>{written}</relation>"))
    assert (row.relation, row.rejected, row.predicate) == (relation, rejected, predicate)


def test_other_tools_relations_and_extensions_are_written_back():
    cell = f"{ENDS}<relation>PartOf</relation><e:note>a &amp; b</e:note>"
    found = read(document(cell, head=f"<onto1>{A}</onto1><e:method>by eye</e:method>"))
    assert found.metadata == {"subject_source": A, "http://example.org/e#method": "by eye"}
    root = ElementTree.fromstring(alignment.write(found))
    assert root.findtext(".//{*}Cell/{*}relation") == "PartOf"
    assert root.findtext(".//{*}Cell/{http://example.org/e#}note") == "a & b"
    assert root.findtext(".//{*}onto1//{*}location") == A


def test_a_measure_above_one_is_clipped_with_a_warning():
    found = read(document(ENDS + "<measure> 1.5e1 </measure>"))
    assert [(row.confidence, row.metadata) for row in found] == [(1, {"ext_measure": "1.5e1"})]
    assert "1 measures outside 0 to 1" in found.warnings[0]


def test_complex_cells_are_left_out_with_a_warning():
    found = read(document(f"<entity1><e:Class><e:and/></e:Class></entity1><entity2>{B}</entity2>"))
    assert cells(found) == []
    assert found.warnings == ("1 cells between EDOAL expressions were left out",)


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        (ENDS + "<measure>nan</measure>", "the confidence 'nan' is not a number"),
        (f"<entity1 rdf:resource='{A}'/>", "a correspondence has no entity2"),
        ("a & b", "broken XML"),
    ],
)
def test_a_bad_cell_is_named_by_its_line(cell, cause):
    with pytest.raises(ParseError, match=f"alignment, line 3: {cause}"):
        read(document(cell))


def test_an_entity_bomb_is_refused():
    entities = "".join(f"<!ENTITY e{n} '{f'&e{n - 1};' * 10}'>" for n in range(1, 12))
    with pytest.raises(LimitError):
        read(document("&e11;", prolog=f"<!DOCTYPE r [<!ENTITY e0 'x'>{entities}]>"))


def test_the_header_of_another_tool_is_kept():
    given = read(
        "<Alignment><type>11</type><method>theirs</method>"
        '<dc:creator xmlns:dc="http://purl.org/dc/elements/1.1/">a lab</dc:creator></Alignment>'
    )
    written = alignment.write(given, "alignment")
    assert b'<x:creator xmlns:x="http://purl.org/dc/elements/1.1/">a lab</x:creator>' in written
    assert list(read(written).metadata.values()) == ["theirs", "a lab"]


def as_melt_master_writes(xml):
    """Each extension's text as JSON, with Gson's escape for an equals sign."""

    def quoted(found):
        text = json.dumps(html.unescape(found[2])).replace("=", "\\u003d")
        return found[1] + html.escape(text) + "</"

    return re.sub(r"(<(?:ow|column|x):[^>]*>)([^<]*)</", quoted, xml)


def test_extensions_that_melt_wrote_as_json_lose_their_quotes():
    row = Correspondence(A + "Hub", B + "C9", metadata={"http://example.org/tool#note": "a = b"})
    given = replace(FULL, correspondences=[*FULL, row])
    assert read(as_melt_master_writes(alignment.write(given).decode())) == given


@pytest.mark.parametrize(
    "text", ['"hub"', ' "hub"', '"a" or "b"', '["a", "b"]', "1.10", '"\\ud800"']
)
def test_text_that_looks_like_json_is_kept(text):
    row = Correspondence(A + "Hub", B + "C1", label1=text, metadata={"comment": text})
    assert list(read(alignment.write(Alignment([row])))) == [row]
