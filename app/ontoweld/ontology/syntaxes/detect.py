"""Which syntax a file is in, from its first bytes."""

import re

from ontoweld.errors import ParseError
from ontoweld.io import compression, xmlsafe
from ontoweld.io.compression import Member
from ontoweld.ontology.identifiers import OWL, RDF
from ontoweld.ontology.syntaxes.text import encoding

RDF_XML, OWL_XML, FUNCTIONAL = "RDF/XML", "OWL/XML", "OWL functional syntax"
TURTLE, JSON_LD, OBO_GRAPHS, OBO, TABLE = "Turtle", "JSON-LD", "OBO Graphs", "OBO", "term table"

_COMMENTS = re.compile(r"(?:\s++|[#!][^\r\n]*+)*+")
_HTML = re.compile(r"<(?:!doctype\s+html|(?:html|head|body|title|meta|script|div|h1)[\s>])", re.I)
# An IRI has no white space, so Turtle can't begin with one of these.
_MARKUP = re.compile(
    r"<!--|<[?!][^\s>]+\s|<[\w.:-]+\s+(?:[\w.:-]+\s*=|/?>)|<html>\s*<(?:head|body)\b", re.I
)
_TAG = re.compile(r"<[\w.:-]+/?>")
_LAST_TAG = re.compile(r"</[\w.:-]+>|<[\w.:-]+\s*/>")
_JSON = re.compile(r'\{\s*["}]|\[\s*\{|\[\s*\]\s*$')
_FUNCTIONAL = re.compile(r"(?:Prefix|Ontology)\s*\(")
_MANCHESTER = re.compile(r"Prefix:\s+[\w.-]*:\s*<|Ontology:\s*(?:<|$)|Class:\s", re.M)
_TURTLE = re.compile(
    r"@(?:prefix|base|version|keywords|forAll|forSome)\b|(?i:prefix\s+[^\s:]*:\s*<|base\s*<)"
    r"|(?i:graph\s+<|version\s+[\"'])|<[^<>\r\n]*>\s*(?:[<{#]|a\b)|_:\S+\s|\[\s*[]<a]|\{\s*<|<<"
)
_OBO = re.compile(r"(?:^|\r)[ \t]*(?:\[(?:Term|Typedef|Instance)\]|format-version:)", re.M | re.I)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
SUPPORTED = (
    "RDF/XML, Turtle, N3, N-Triples, N-Quads, TriG, JSON-LD, OWL/XML, OWL functional syntax, OBO, "
    "OBO Graphs JSON, or a table with the columns id and label"
)


class NotAnOntologyError(ParseError):
    """The file is not broken but something else, which in a zip is passed over."""


def detect(member: Member) -> str:
    field = member.field
    if compression.is_zip(member.head):
        return TABLE  # a workbook, since other zips are unpacked
    text = member.head.decode(encoding(member.head), "replace")
    comments = _COMMENTS.match(text)
    start = comments.end() if comments else 0
    if not text.strip():
        raise NotAnOntologyError("the file is empty", field)
    if member.head[257:262] == b"ustar":
        raise NotAnOntologyError("this is a tar archive; unpack it, or send a zip", field)
    if _is_markup(text[start:]):
        if _HTML.match(text, start):
            raise _web_page(field)
        return _xml_syntax(member, text)
    if _JSON.match(text, start):
        return _json_syntax(text, field)
    if _FUNCTIONAL.match(text, start):
        return FUNCTIONAL
    if _MANCHESTER.match(text, start):
        raise ParseError(
            "this is Manchester syntax, which is not read; convert it with `robot convert -i "
            "in.omn -o out.owl`, or with Protégé's File > Save as > RDF/XML",
            field,
        )
    if _TURTLE.match(text, start):
        return TURTLE
    if _OBO.search(text):
        return OBO
    if text.startswith("version https://git-lfs"):
        raise ParseError("this is a Git LFS pointer; `git lfs pull` gets the file itself", field)
    if _CONTROL.search(text, 0, 1024) or text.startswith("%PDF"):
        raise NotAnOntologyError(f"this is a binary file; expected {SUPPORTED}", field)
    return TABLE


def _is_markup(text: str) -> bool:
    """`<head>` may be a tag or a relative IRI, but Turtle never ends with a closing tag."""
    if _MARKUP.match(text):
        return True
    last = text.rstrip()[text.rfind("<") :]
    return bool(_TAG.match(text) and _LAST_TAG.fullmatch(last))


def _web_page(field: str) -> ParseError:
    cause = "this is a web page (HTML), not an ontology; use the link to the raw file or download"
    return NotAnOntologyError(cause, field)


def _xml_syntax(member: Member, text: str) -> str:
    first = re.search(r"<(?:!doctype\s+|(?![?!]))([\w.:-]+)", text, re.I)
    if first and first[1].lower() == "html":
        raise _web_page(member.field)
    root = xmlsafe.root(member.chunks(), member.field)
    if root.tag == f"{{{RDF}}}RDF":
        return RDF_XML
    # RDF/XML may leave out rdf:RDF around a single node, which may be an owl:Ontology.
    if any(str(name).startswith(f"{{{RDF}}}") for name in root.attrib):
        return RDF_XML
    if root.tag in (f"{{{OWL}}}Ontology", "{http://www.w3.org/2006/12/owl2-xml#}Ontology"):
        return OWL_XML
    name = root.tag.rpartition("}")[2][:100]
    cause = f"this XML is neither RDF/XML nor OWL/XML: its root element is <{name}>"
    raise NotAnOntologyError(cause, member.field)


def _json_syntax(text: str, field: str) -> str:
    if re.search(r'"graphs"\s*:\s*\[', text) and not re.search(r'"@(?:graph|id)"\s*:\s*\[', text):
        return OBO_GRAPHS
    if re.search(r'"@(?:context|graph|id|type)"\s*:', text):
        return JSON_LD
    if re.search(r'"(?:nodes|edges)"\s*:\s*\[', text):
        return OBO_GRAPHS
    raise NotAnOntologyError("this JSON is neither JSON-LD nor OBO Graphs", field)
