"""The lines of an OBO file, and the text in their values."""

import io
import re
from collections.abc import Iterator

from ontoweld.io.compression import Member
from ontoweld.ontology.graph import RdfGraph
from ontoweld.ontology.syntaxes.text import MAX_TOKEN, text_chunks, too_long

IDENTIFIERS = re.compile(r"\s*+([^\s!{]++)(?:\s++([^\s!{]++))?")
_ESCAPES = {"n": "\n", "t": "\t", "W": " "}
_ESCAPE = re.compile(r"\\(.)")
_QUOTED = re.compile(r'\s*+"((?:[^"\\]++|\\.)*+)"(?=\s*+(?:$|[\[{!@]|[A-Z]{5,7}\b|\w++:))(.*)')
# Chemical names hold braces too, but no `name=` follows those.
_TRAILER = re.compile(r"(?<=\s)(?:!\s.*|!$|\{[\w:/#.-]++\s*+=[^{}]*+\}\s*+(?:!.*)?$)")


def lines(member: Member, graph: RdfGraph) -> Iterator[list[str]]:
    """Lines in batches. The very last is empty if the file ends with a line break."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    rest = ""
    for text in text_chunks(member, graph):
        *complete, rest = (rest + newlines.decode(text)).split("\n")
        if len(rest) > MAX_TOKEN:
            raise too_long("a line", graph.field)
        yield complete
    yield (rest + newlines.decode("", final=True)).split("\n")


def unescape(text: str) -> str:
    if "\\" not in text:
        return text
    return _ESCAPE.sub(lambda match: _ESCAPES.get(match[1], match[1]), text)


def unquoted(value: str) -> str:
    """A value without its trailing qualifiers and comment.

    >>> unquoted(' heart {source="FMA"} ! the organ')
    'heart'
    """
    if "!" in value or "{" in value:
        value = _TRAILER.sub("", value, count=1)
    return unescape(value.strip()) if "\\" in value else value.strip()


def quoted(value: str) -> tuple[str, str] | None:
    """The quoted text at the start of a value, and what follows it.

    >>> quoted(' "the "left" heart" EXACT []')
    ('the "left" heart', ' EXACT []')
    """
    if "\\" not in value and len(parts := value.split('"')) == 3:
        return parts[1], parts[2]
    if match := _QUOTED.match(value):
        return unescape(match[1]), match[2]
    # Quotation marks inside the text were not escaped.
    start, end = value.find('"'), value.rfind('"', 0, value.rfind("[") % (len(value) + 1))
    if 0 <= start < end and value[end - 1] != "\\":
        return unescape(value[start + 1 : end]), value[end + 1 :]
    return None


def breaks_off(line: str) -> bool:
    """Whether a last line, with no line break after it, is visibly incomplete."""
    tag, _, value = line.strip().partition(":")
    if not tag or tag[0] in "!#\x1a":
        return False
    if tag in ("def", "synonym"):
        found = quoted(value)
        return not found or found[1].count("[") > found[1].count("]")
    return not value
