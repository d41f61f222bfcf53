"""Making edits in the text of Alignment XML, so that only their elements change."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ontoweld.alignment import records, xml_format
from ontoweld.alignment.model import Correspondence
from ontoweld.alignment.original import RowEdit, UneditableError
from ontoweld.alignment.predicates import OWN, REJECTION
from ontoweld.io.texts import exact_codec
from ontoweld.io.xmlsafe import Element, parse
from ontoweld.progress import checked

_QUOTED = r""""[^"]*+"|'[^']*+'"""
_SKIPPED = r"<!--.*?-->|<\?.*?\?>"
_MARKUP = re.compile(
    rf"{_SKIPPED}|<!\[CDATA\[.*?]]>"
    rf"|<!DOCTYPE(?:{_QUOTED}|\[(?:{_SKIPPED}|{_QUOTED}|[^]])*+]|[^>])*+>"
    rf"|(?P<tag><(?:[^>\"']++|{_QUOTED})++>)",
    re.DOTALL,
)
"""Each piece of markup of a document that is known to be well-formed."""
_IRI = re.compile(rf"[\s:](?:resource|about)\s*=\s*({_QUOTED})")
_ATTRIBUTE = re.compile(rf"\s+([^\s=]+)\s*=\s*(?:{_QUOTED})")
_COMMENT = re.compile(r"(?<!\s)\s*+<!--.*?-->", re.DOTALL)


class _Span(NamedTuple):
    """Where an element begins, where its content begins and ends, and where it ends."""

    start: int
    opened: int
    closing: int
    end: int


Splice = tuple[int, int, str]
"""The text to put between two positions."""


def amend(data: bytes, edits: Sequence[RowEdit], slots: Mapping[str, tuple[str, str]]) -> bytes:
    """The edited file. `slots` has the old and the new value of those that change."""
    root = parse(data, "alignment")
    try:
        codec = exact_codec(data, root.getroottree().docinfo.encoding or "utf-8")
        document = _Document(data.decode(codec), root)
    except (LookupError, UnicodeDecodeError):
        raise UneditableError("its encoding can't be written") from None
    cells = [cell for cell in checked(root.iter("{*}Cell")) if xml_format.read_cell(cell)]
    splices = list(document.header(slots))
    for edit in checked(edits):
        if edit.place >= len(cells):
            raise UneditableError("an edit concerns a row in its header")
        cell = cells[edit.place]
        if edit.new is None:
            splices.append((*document.extent(_whole(cell)), ""))
        elif edit.added:
            _, end = document.extent(_whole(cells[-1]))
            splices.append((end, end, document.copy(cell, edit.old, edit.new)))
        else:
            splices += document.changes(cell, edit.old, edit.new)
    return _spliced(document.text, splices).encode(codec, "xmlcharrefreplace")


class _Document:
    def __init__(self, text: str, root: Element) -> None:
        self.text, self._root = text, root
        spans, elements = _spans(text), list(root.iter("{*}*"))
        if len(spans) != len(elements):
            raise UneditableError("some of its elements come from XML entities")
        self._spans = dict(zip(elements, spans, strict=True))

    def extent(self, element: Element) -> tuple[int, int]:
        """From the white space before an element to its end."""
        start, _, _, end = self._spans[element]
        while start and self.text[start - 1].isspace():
            start -= 1
        return start, end

    def header(self, slots: Mapping[str, tuple[str, str]]) -> Iterator[Splice]:
        """Only our own extension holds SSSOM's slots."""
        if slots and (element := next(self._root.iter(f"{{{OWN}}}metadata"), None)) is not None:
            metadata = records.from_json(element.text or "{}")
            metadata |= {slot: new for slot, (_, new) in slots.items()}
            yield self._content(element, xml_format.json_text(metadata))

    def copy(self, cell: Element, old: Correspondence, new: Correspondence) -> str:
        """The text of a further cell, which is written like `cell` but says `new`."""
        start, end = self.extent(_whole(cell))
        splices = self.changes(cell, old, new)
        return _spliced(self.text[start:end], [(a - start, b - start, s) for a, b, s in splices])

    def changes(self, cell: Element, old: Correspondence, new: Correspondence) -> Iterator[Splice]:
        """What turns the cell of `old` into one of `new`. It gains no element.

        A cell for another pair also loses all that was not read, which may be about the curator.
        """
        if is_new := (old.entity1, old.entity2) != (new.entity1, new.entity2):
            yield from self._remarks(cell)
        before, after = records.to_record(old), records.to_record(new)
        rejecting = _symbol(cell) if new.rejected and not old.rejected else None
        for child in cell.iterchildren("{*}*"):
            if child is rejecting:
                yield self._content(child, REJECTION)
                continue
            part, name = xml_format.role_of(child, cell)
            if part == "metadata":
                was, value = old.metadata.get(name), new.metadata.get(name)
            elif name == "measure":
                was, value = None if is_new else str(old.confidence), str(new.confidence)
            else:
                key = {"meaning": "relation", "rated": "confidence"}.get(name, name)
                was, value = before.get(key), after.get(key)
            is_unread = was is None and part != "own"
            if value == was and not (is_new and is_unread):
                continue
            if value is None or name in ("meaning", "rated"):
                yield *self.extent(child), ""
            elif part == "alignment" and name.startswith("entity"):
                yield self._entity(child, value)
            else:
                yield self._content(child, xml_format.extension_text(records.to_text(value)))

    def _remarks(self, cell: Element) -> Iterator[Splice]:
        """What takes out a cell's name and other attributes, and the comments in it or its map."""
        span = self._spans[cell]
        for found in _ATTRIBUTE.finditer(self.text, span.start, span.opened):
            if not found[1].startswith("xml"):
                yield *found.span(), ""
        for element in {cell, _whole(cell)}:
            outer = self._spans[element]
            inner = [self._spans[child] for child in element.iterchildren("{*}*")]
            starts = [outer.opened, *(each.end for each in inner)]
            ends = [*(each.start for each in inner), outer.closing]
            for start, end in zip(starts, ends, strict=True):
                yield from ((*each.span(), "") for each in _COMMENT.finditer(self.text, start, end))

    def _entity(self, element: Element, iri: str) -> Splice:
        escaped = xml_format.escape(iri)
        for node in (element, *element.iterchildren("{*}*")):
            span = self._spans[node]
            if found := _IRI.search(self.text, span.start, span.opened):
                if found[1][0] == "'":
                    escaped = escaped.replace("'", "&apos;")
                return found.start(1) + 1, found.end(1) - 1, escaped
        return self._content(element, escaped)

    def _content(self, element: Element, escaped: str) -> Splice:
        span = self._spans[element]
        if span.opened < span.end:
            return span.opened, span.closing, escaped
        name = re.split(r"[\s/]", self.text[span.start + 1 : span.end])[0]
        return span.end - len("/>"), span.end, f">{escaped}</{name}>"


def _symbol(cell: Element) -> Element:
    """The element whose text is the cell's relation."""
    for child in cell.iterchildren("{*}relation"):
        if xml_format.role_of(child, cell)[0] == "alignment" and (child.text or "").strip():
            return child
    raise UneditableError("its cells state no relation, which a rejection needs")


def _whole(cell: Element) -> Element:
    """A cell's `map`, if that holds nothing else."""
    parent = cell.getparent()
    is_map = parent is not None and str(parent.tag).rpartition("}")[2] == "map"
    return parent if parent is not None and is_map and len(parent) == 1 else cell


def _spans(text: str) -> list[_Span]:
    """One for each element, in the order in which they begin."""
    spans: list[_Span] = []
    unclosed: list[int] = []
    for found in checked(_MARKUP.finditer(text)):
        if not (tag := found["tag"]):
            continue
        if tag[1] == "/":
            at = unclosed.pop()
            spans[at] = spans[at]._replace(closing=found.start(), end=found.end())
            continue
        if tag[-2] != "/":
            unclosed.append(len(spans))
        spans.append(_Span(found.start(), found.end(), found.end(), found.end()))
    return spans


def _spliced(text: str, splices: Sequence[Splice]) -> str:
    parts: list[str] = []
    position = 0
    for start, end, new in sorted(splices, key=lambda splice: splice[:2]):
        parts += text[position:start], new
        position = end
    return "".join([*parts, text[position:]])
