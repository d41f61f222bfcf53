"""The registry of formats: from bytes in any of them to an alignment, and back.

The command line's help lists the formats, so their modules are imported only when they are used.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from ontoweld.alignment.model import Alignment
from ontoweld.alignment.original import TABLE, not_a_table
from ontoweld.alignment.result import Result
from ontoweld.errors import InputError, ParseError
from ontoweld.io.documents import Document

if TYPE_CHECKING:
    from ontoweld.settings import Settings

_HEAD_BYTES = 1 << 16
"""How much of a file decides its format: enough to get past a long licence in comments."""
_IRI = r"<(?![?!])[^<>\r\n]*>"
_RDF_TEXT = (
    r"(?:\s|#[^\r\n]*+)*+(?:@(?:prefix|base|version)|(?i:prefix|base|graph)\s[^\r\n]*<|_:"
    r"|(?:Prefix|Ontology)\s*\(|\[\s*(?:\]\s*)?[<a]|\{\s*(?:<|_:)"
    rf"|{_IRI}\s*(?:a\s|\{{|{_IRI}\s*(?:(?:{_IRI}\s*){{1,2}}(?:[.;,]|_:)|[\"\[]|_:)))"
)
"""How Turtle, N-Triples, N-Quads, TriG and OWL's functional syntax begin."""


@dataclass(frozen=True)
class Format:
    media_type: str
    suffixes: Sequence[str]
    """The endings of file names that choose it. New files get the first."""
    reader: str
    """A module of this package with `read(data, field, warnings) -> Result`.

    That of tables also takes the metadata from a file of its own.
    """
    writer: str
    """One with `write(result) -> str`, and perhaps `caveats(result)` on what it can't hold."""
    start: str | None = None
    """A pattern for how its files begin. A file that matches none is read as a table."""

    @property
    def extensions(self) -> list[str]:
        """Each suffix after its last dot."""
        return [suffix.rpartition(".")[2] for suffix in self.suffixes]


FORMATS = {
    "alignment": Format(
        "application/xml",
        suffixes=(".rdf", ".xml"),
        reader="xml_format",
        writer="xml_format",
        start=rf"(?!{_RDF_TEXT})\s*<(?:[?!]|[\w.-]+(?::[\w.-]+)?(?:\s|/?>(?![ \t]*[,;\t])))",
    ),
    "sssom": Format(
        "text/tab-separated-values",
        suffixes=(".sssom.tsv", ".sssom"),
        reader="table_format",
        writer="sssom_format",
    ),
    "json": Format(
        "application/json",
        suffixes=(".json",),
        reader="json_format",
        writer="json_format",
        start=rf"(?!{_RDF_TEXT})\s*(?://.*\s*|/\*(?s:.*?)\*/\s*)*+(?:\{{|\[\s*[\[{{\"\d]|\[\s*\]\s*$)",
    ),
    "turtle": Format(
        "text/turtle",
        suffixes=(".ttl",),
        reader="rdf_reading",
        writer="turtle_format",
        start=_RDF_TEXT,
    ),
}


def write(alignment: Alignment, format: str = "alignment") -> bytes:
    """The same alignment always gives the same bytes, in UTF-8.

    But an adapted alignment, in the format that it came in, is its own file with the edits made.
    """
    if isinstance(alignment, Result) and (sheet := alignment.as_sheet(format)):
        return sheet
    amended = alignment.amended if isinstance(alignment, Result) else None
    if amended and format in amended.formats and amended.holds(alignment):
        return amended.data
    if format == TABLE:
        raise not_a_table()
    text: str = _writer(format).write(with_caveats(Result.of(alignment), format))
    return text.encode(errors="backslashreplace")


def as_answer(result: Result, format: str) -> Result:
    """A match's result, to be written in `format`. MELT would score a rejection as a claim."""
    rows = [row for row in result if not row.rejected]
    if format != "alignment" or len(rows) == len(result):
        return result
    return replace(result, correspondences=rows).with_warnings(
        f"the {len(result) - len(rows)} rejected pairs of the input alignment are left out, "
        "as MELT would score them; the other formats list them"
    )


def with_caveats(result: Result, format: str) -> Result:
    """The result with a warning for each thing in it that this format can't hold."""
    writer = _writer(format)
    return result.with_warnings(*(writer.caveats(result) if hasattr(writer, "caveats") else ()))


def read(
    document: Document, settings: "Settings | None" = None, *, findings: bool = True
) -> Result:
    """An alignment in any format, recognised from its content, and perhaps compressed.

    Without `findings`, it has only rows, metadata and the warnings of this reading.
    """
    from ontoweld.alignment import sssom_external
    from ontoweld.io import compression
    from ontoweld.settings import Settings

    members = compression.expand(document, settings or Settings())
    data, metadata = sssom_external.split(document, members)
    warnings: list[str] = []
    try:
        format = _recognise(data)
        reader = import_module(f"{__package__}.{format.reader}")
        external = (metadata,) if format is FORMATS["sssom"] else ()
        result: Result = reader.read(data, document.field, warnings, *external)
    except InputError as error:
        error.field = error.field or document.field
        raise
    except ValueError as error:
        raise ParseError(str(error), document.field) from None
    except RecursionError:
        raise ParseError("the values are nested too deeply", document.field) from None
    if original := result.original:
        said = replace(original, rows=(*result, *result.asides), metadata=dict(result.metadata))
        result = replace(result, original=said)
    return (result if findings else Result.without_findings(result)).with_warnings(*warnings)


def _writer(format: str) -> ModuleType:
    if format not in FORMATS:
        raise InputError(f"{format!r} is none of {', '.join(FORMATS)}", "format")
    return import_module(f"{__package__}.{FORMATS[format].writer}")


def _recognise(data: bytes) -> Format:
    # Dropping NULs and other bytes leaves the ASCII of UTF-8, UTF-16 and UTF-32 alike.
    head = data[:_HEAD_BYTES].replace(b"\0", b"").decode("ascii", "ignore")
    if not head.strip() and len(data) < _HEAD_BYTES:
        raise ValueError("the file is empty")
    if re.match(r"\s*<(!doctype\s+)?html\b(?![:.-])", head, re.IGNORECASE):
        raise ValueError("this is an HTML page, not an alignment")
    if head.lstrip().startswith("```"):
        raise ValueError("the file begins with a Markdown fence; remove the lines with ```")
    matching = (each for each in FORMATS.values() if each.start and re.match(each.start, head))
    return next(matching, FORMATS["sssom"])
