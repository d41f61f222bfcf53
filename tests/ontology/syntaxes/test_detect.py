import io
import tarfile

import pytest

from ontoweld.errors import ParseError
from tests.ontology.samples import EX, PREFIXES, XMLNS, load, short, zipped

CLASS = "<http://www.w3.org/2002/07/owl#Class>"
OWL_XML = f"""<Ontology xmlns="http://www.w3.org/2002/07/owl#" {XMLNS}>
    <Declaration><Class IRI="{EX}A"/></Declaration></Ontology>"""


def tar():
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("a.owl"))
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("text", "syntax"),
    [
        (OWL_XML, "OWL/XML"),
        (f"<?xml version='1.0'?><!-- <rdf:RDF> <html> -->{OWL_XML}", "OWL/XML"),
        (f'<owl:Class {XMLNS} rdf:about="{EX}A"/>', "RDF/XML"),
        (f"# [Term] Ontology(\nPREFIX : <{EX}>\n:A a {CLASS} .", "Turtle"),
        (f"#{'-' * 3000}\n@prefix : <{EX}> . :A a {CLASS} .", "Turtle"),
        (f"<{EX}A> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> {CLASS} .", "N-Triples"),
        (f"{PREFIXES} :A a owl:Class . {{ :B a owl:Class }} => {{ :C a owl:Class }} .", "N3"),
        (f"# comment\nOntology(Declaration(Class(<{EX}A>)))", "OWL functional syntax"),
        (f"! comment\n[Term]\nid: {EX}A\n", "OBO"),
        (f'{{"nodes": [{{"id": "{EX}A"}}]}}', "OBO Graphs"),
        (
            f'{{"@context": {{"o": "{EX}"}}, "graphs": [{{"nodes": [{{"id": "o:A"}}]}}]}}',
            "OBO Graphs",
        ),
        (f"# Terms\nid\tlabel\n{EX}A\ta\n", "term table"),
    ],
    ids=lambda value: value[:20],
)
def test_the_syntax_is_recognised_from_content(text, syntax):
    ontology = load(text)
    assert (ontology.syntax, short(ontology)) == (syntax, ["A"])


@pytest.mark.parametrize("name", ["kettle", "head", "body", "html", "a/", "?x", "!x", "urn:x"])
@pytest.mark.parametrize(
    "start", ["<~> <order> 1 .", "<~><order>true.", "<~> # first\n<order> (1) .", "<~> a<Thing>."]
)
def test_turtle_may_begin_with_an_iri_that_looks_like_a_tag(name, start):
    assert name in load(f"{start}\n<~> a {CLASS} .\n".replace("~", name)).iris


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "the file is empty"),
        ("\ufeff \n", "the file is empty"),
        ("\n<!DOCTYPE html>\n<html><meta charset=utf-8>", "web page"),
        ("<!-- served by nginx -->\n<html lang=en>", "web page"),
        ('<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"/>', "web page"),
        (f"Prefix: : <{EX}>\nOntology: <{EX}>\nClass: A", "Manchester syntax.*robot convert"),
        ("<Error><Code>AccessDenied</Code></Error>", "its root element is <Error>"),
        ('{"message": "Not Found"}', "neither JSON-LD nor OBO Graphs"),
        ("404: Not Found", "not recognised .the file begins '404: Not Found'"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:1", "Git LFS pointer"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary file"),
        (zipped({"xl/workbook.xml": "<workbook/>"}), "broken workbook"),
        (zipped({"content.xml": "<document/>"}), "save it as .xlsx or CSV"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "an .xls file, or a workbook with a password"),
        ("<h1>Not Found</h1>\n<p>Try again.</p>\n", "web page"),
        ("<html><head><title>Moved", "web page"),
        ("<empty/>", "its root element is <empty>"),
        (tar(), "tar archive"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_other_content_is_named(content, cause):
    with pytest.raises(ParseError, match=f"source: .*{cause}"):
        load(content)
