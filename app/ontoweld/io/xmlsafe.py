"""XML through libxml2: any declared encoding, bounded entities, and nothing external."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from lxml import etree

from ontoweld.errors import LimitError, ParseError

Element = etree._Element

# huge_tree raises the depth from 256, which Protégé's nested classes pass, to 2,048. libxml2
# bounds the expansion of entities with or without it. collect_ids must stay on: turning it off
# makes libxml2 load external DTDs, whatever load_dtd says.
MAX_DEPTH = 2048
_OPTIONS: dict[str, Any] = {
    "resolve_entities": "internal",
    "load_dtd": False,
    "no_network": True,
    "huge_tree": True,
    "remove_comments": True,
    "remove_pis": True,
}
_PROBE_BYTES = 2048


def parse(data: bytes, field: str) -> Element:
    """The root element of a whole document, without comments and processing instructions."""
    with _reported(field):
        return etree.fromstring(b"".join(_trimmed([data])), etree.XMLParser(**_OPTIONS))


def root(chunks: Iterable[bytes], field: str) -> Element:
    """The root element's tag, attributes and namespaces, reading as little as possible."""
    parser = etree.XMLPullParser(events=("start",), **_OPTIONS)
    with _reported(field):
        for chunk in _trimmed(chunks):
            for start in range(0, len(chunk), _PROBE_BYTES):
                try:
                    parser.feed(chunk[start : start + _PROBE_BYTES])
                except etree.XMLSyntaxError:
                    if (element := _started(parser)) is None:
                        raise
                    return element
                if (element := _started(parser)) is not None:
                    return element
        return parser.close()


def batches(chunks: Iterable[bytes], tag: str, field: str) -> Iterator[Element]:
    """Stream a document whose root has this tag, as copies of the root with some children each."""
    parser = etree.XMLPullParser(events=("start",), tag=tag, **_OPTIONS)
    top = None
    with _reported(field):
        for chunk in _trimmed(chunks):
            parser.feed(chunk)
            if top is None:
                top = _started(parser)
            elif len(top) > 1:
                batch = empty_copy(top)
                batch.extend(list(top)[:-1])  # the parser is still writing to the last child
                yield batch
        yield parser.close()


def elements(data: bytes, tag: str) -> Any:
    """lxml's `iterparse` over the elements with this tag, each as it ends."""
    return etree.iterparse(io.BytesIO(data), tag=tag, **_OPTIONS)


def empty_copy(element: Any) -> Element:
    return etree.Element(element.tag, element.attrib, nsmap=element.nsmap)


def _started(parser: Any) -> Element | None:
    return next((element for _, element in parser.read_events()), None)


def _trimmed(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Without the blank lines that pasting leaves before the XML declaration."""
    rest = iter(chunks)
    first = next(rest, b"")
    yield first.lstrip() if first.lstrip().startswith(b"<?xml") else first
    yield from rest


@contextmanager
def _reported(field: str) -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        cause = re.sub(r",? line \d+, column \d+.*", "", str(error.msg), flags=re.S).strip()[:200]
        line = error.lineno or None
        if re.search("amplification|entity nesting|entity reference loop", cause):
            raise LimitError("the XML entities expand too far", field, line) from None
        if "Excessive depth" in cause:
            raise LimitError(f"XML is nested more than {MAX_DEPTH:,} deep", field, line) from None
        if cause.startswith("Premature end"):
            cause = f"the file is truncated ({cause})"
        elif re.match("Entity .* not defined", cause):
            cause += " (external entities are never loaded)"
        raise ParseError(f"broken XML: {cause}", field, line) from None
