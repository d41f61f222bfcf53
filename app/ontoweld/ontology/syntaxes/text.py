"""A file as a stream of text."""

import codecs
import json
from collections.abc import Iterator

from ontoweld.errors import LimitError
from ontoweld.io.compression import Member
from ontoweld.ontology.graph import RdfGraph

MAX_TOKEN = 16 << 20
"""The characters in one line, literal or JSON node: all that a reader holds of a file at once."""
MAX_NESTING = 200  # far deeper than real class expressions, and well within Python's stack


def encoding(head: bytes) -> str:
    """UTF-8, or the UTF-16 or UTF-32 that a byte order mark announces."""
    return json.detect_encoding(head[:4])


def text_chunks(member: Member, graph: RdfGraph) -> Iterator[str]:
    decoder = codecs.getincrementaldecoder(encoding(member.head))("replace")
    previous = b""
    for chunk in member.chunks():
        text = decoder.decode(chunk)
        # The replacement character may also be in the file, as valid UTF-8.
        if "\ufffd" in text and text.count("\ufffd") > (previous + chunk).count(b"\xef\xbf\xbd"):
            graph.warn("some bytes are not valid UTF-8, and were read as \ufffd")
        previous = chunk[-2:]
        graph.check_size()
        yield text
    yield decoder.decode(b"", final=True)


def too_long(what: str, field: str, line: int | None = None) -> LimitError:
    return LimitError(f"{what} is longer than {MAX_TOKEN >> 20} MB", field, line)


def too_deep(field: str) -> LimitError:
    return LimitError(f"the content is nested more than {MAX_NESTING} deep", field)
