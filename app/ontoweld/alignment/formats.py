"""From bytes in any format to an `Alignment`, and back."""

import re
from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from types import ModuleType
from typing import Literal

from ontoweld.alignment.model import Alignment
from ontoweld.alignment.result import Result
from ontoweld.errors import InputError, ParseError
from ontoweld.io import compression, tables
from ontoweld.io.documents import Document
from ontoweld.settings import Settings

Format = Literal["alignment", "sssom", "json", "turtle"]

MEDIA_TYPES: dict[str, str] = {
    "alignment": "application/xml",
    "sssom": "text/tab-separated-values",
    "json": "application/json",
    "turtle": "text/turtle",
}
_MODULES = {"alignment": "xml", "sssom": "sssom", "json": "json", "turtle": "turtle"}

_XML = re.compile(r"\s*<(?:[?!]|[\w.-]+(?::[\w.-]+)?(?:\s|/?>(?![ \t]*[,;\t])))")
_JSON = re.compile(r"\s*(?:\{|\[\s*[\[{\"\d]|\[\s*\]\s*$)")
_TURTLE = re.compile(
    r"(?:\s|#[^\n]*+)*+(?:@prefix|@base|(?i:prefix|base) [^\n]*<|\[|_:"
    r"|<[^>\n]*>\s+(?:a\s|<[^>\n]*>\s+(?:<[^>\n]*>\s*[.;,]|[\"_])))"
)


def write(alignment: Alignment, format: Format = "alignment") -> bytes:
    """The same alignment always gives the same bytes, in UTF-8."""
    result = Result.of(alignment)
    text: str = _module(format).write(replace(result, warnings=warnings_in(result, format)))
    return text.encode(errors="backslashreplace")


def as_answer(alignment: Result, format: str) -> Result:
    """A match's result, to be written in `format`. MELT would score a rejection as a claim."""
    rows = [row for row in alignment if not row.rejected]
    if format != "alignment" or len(rows) == len(alignment):
        return alignment
    warning = (
        f"the {len(alignment) - len(rows)} rejected pairs of the input alignment are left out, "
        "as MELT would score them; the other formats list them"
    )
    return replace(alignment, correspondences=rows).with_warnings(warning)


def warnings_in(alignment: Result, format: str) -> Sequence[str]:
    """The alignment's warnings, and those about what this format can't hold."""
    module = _module(format)
    caveats = module.caveats(alignment) if hasattr(module, "caveats") else ()
    return alignment.with_warnings(*caveats).warnings


def _module(format: str) -> ModuleType:
    if format not in _MODULES:
        raise InputError(f"{format!r} is none of {', '.join(_MODULES)}", "format")
    return import_module(f"{__package__}.{_MODULES[format]}_format")


def read(document: Document, settings: Settings | None = None, *, report: bool = True) -> Result:
    """An alignment in any format, recognised from its content, and perhaps compressed.

    Without `report`, its warnings are only those of this reading; see `Result.without_findings`.
    """
    members = compression.expand(document, settings or Settings())
    data = next(members).read()
    if next(members, None):
        raise ParseError("the zip file must hold one alignment and nothing else", document.field)
    warnings: list[str] = []
    try:
        alignment = _parse(data, document.field, warnings)
    except InputError:
        raise
    except ValueError as error:
        raise ParseError(str(error), document.field) from None
    except RecursionError:
        raise ParseError("the values are nested too deeply", document.field) from None
    if not report:
        alignment = Result.without_findings(alignment)
    return alignment.with_warnings(*warnings)


def _parse(data: bytes, field: str, warnings: list[str]) -> Result:
    # Only to see which format it is: this leaves the ASCII of UTF-8, UTF-16 and UTF-32 alike.
    head = data[: 1 << 16].replace(b"\0", b"").decode("ascii", "ignore")
    if not head.strip() and len(data) < 1 << 16:
        raise ValueError("the file is empty")
    if _XML.match(head):
        from ontoweld.alignment import xml_format
        from ontoweld.io import xmlsafe

        if re.match(r"\s*<(!doctype\s+)?html", head, re.IGNORECASE):
            raise ValueError("this is an HTML page, not an alignment")
        return xml_format.read(xmlsafe.parse(data, field), field, warnings)
    if _JSON.match(head):
        from ontoweld.alignment import json_format

        return json_format.read(data, field)
    if _TURTLE.match(head):
        from ontoweld.alignment import turtle_format

        return turtle_format.read(data, field)
    from ontoweld.alignment import table_format

    return table_format.read(tables.decode(data, field), field, warnings)
