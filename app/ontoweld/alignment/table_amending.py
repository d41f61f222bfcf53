"""Making edits in the text of a table, SSSOM or plainer, so that only their cells change."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ontoweld.alignment import sssom_format
from ontoweld.alignment.curies import Abbreviator
from ontoweld.alignment.model import Correspondence
from ontoweld.alignment.original import NO_ROW, Layout, RowEdit
from ontoweld.alignment.predicates import BUILT_IN_PREFIXES
from ontoweld.alignment.result import Result
from ontoweld.alignment.table_columns import ENTITIES
from ontoweld.io import tables
from ontoweld.io.texts import exact_codec
from ontoweld.ontology.identifiers import OBO, namespace
from ontoweld.progress import checked

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_LINE_BREAK = re.compile(r"\r\n?|\n|\Z")
_CURIE = re.compile(r"\w+:\w+")
_CURIE_MAP = re.compile(r"#\s*curie_map\s*:\s*")
_PREFIX_ENTRY = re.compile(r"#(\s*)[\w.-]+\s*:[ ]+([\"']?)\w+:\S+\s*")
_PLAIN_YAML = re.compile(r"\w(?:[\w./+~%=&?()-]|:(?=\S)|(?<=\S)#| (?=\w))*")
"""Text that means the same in YAML with or without quotation marks."""


class TableText:
    """A table's lines with their line breaks. `prefixes` are those that it declares."""

    def __init__(self, data: bytes, layout: Layout, prefixes: Mapping[str, str]) -> None:
        # Where all is ASCII, the first other letter makes it UTF-8.
        is_ascii = data.isascii() and b"\0" not in data
        encoding = "utf-8" if is_ascii else tables.encoding_of(data, "alignment")
        self._codec = exact_codec(data, encoding)
        text = data.decode(self._codec)
        self._mark = "\ufeff" * text.startswith("\ufeff")
        self._lines: list[str] = _LINE.findall(text, len(self._mark))
        self._break = _ending(self._lines[0]) or "\n"
        self._layout = layout
        self._declared = {**prefixes, **BUILT_IN_PREFIXES}
        self._short = Abbreviator(prefixes)
        self._last_prefix = self._find_last_prefix()
        delimiter = re.escape(layout.delimiter)
        quoted = r' *"(?:[^"]|"")*+"|' * layout.quoted
        self._cell = re.compile(rf"{quoted}[^{delimiter}\r\n]*")
        self._needs_quotes = re.compile(
            r'^"|[\t\r\n]' if layout.delimiter == "\t" else rf'["\r\n{delimiter}]'
        )
        self._text, self._starts = text, [len(self._mark)]
        for line in self._lines:
            self._starts.append(self._starts[-1] + len(line))

    def add_column(self, name: str) -> None:
        """A last column, which only the rows that are edited afterwards get a cell in."""
        layout = self._layout
        assert layout.heading_line is not None
        cells, _, count = self._row_at(layout.heading_line - 1)
        last = layout.heading_line + count - 2
        line, columns = self._lines[last], [*layout.columns]
        columns += [""] * (len(cells) - len(columns))
        self._lines[last] = line.rstrip("\r\n") + layout.delimiter + name + _ending(line)
        self._layout = replace(layout, columns=[*columns, name])

    def amend(
        self,
        edits: Sequence[RowEdit],
        slots: Mapping[str, tuple[str, str]],
        warnings: list[str],
    ) -> bytes:
        """The edited file. `slots` has the old and the new value of those that change."""
        lines, added = self._lines, []
        for edit in checked(edits):
            if edit.old is NO_ROW and edit.new:
                added.append(self._unmodelled(edit.new))
                continue
            assert edit.old.line is not None
            first = edit.old.line - 1
            cells, ending, count = self._row_at(first)
            row = self._edited(cells, edit.old, edit.new) if edit.new else ""
            if edit.added:
                added.append(row)
            else:
                lines[first : first + count] = [row and row + ending, *[""] * (count - 1)]
        for slot, (old, new) in slots.items():
            if not new:
                self._drop_slot(slot)
            elif not self._set_slot(slot, old, new):
                warnings.append(f"the alignment's {slot} could not be updated; set it to {new}")
        self._declare_prefixes()
        text = "".join(lines)
        if added:
            body = text.rstrip("\r\n")
            tail = text[len(body) :]
            last_break = tail.splitlines(keepends=True)[0] if tail else self._break
            text = last_break.join([body, *added]) + tail
        try:
            return (self._mark + text).encode(self._codec)
        except UnicodeEncodeError:
            warnings.append(f"the alignment is now in UTF-8, as {self._codec} can't hold an edit")
            return text.encode("utf-8-sig", "backslashreplace")

    def _row_at(self, line: int) -> tuple[list[str], str, int]:
        """The cells as written of the row that begins on a line, its line break, and its lines."""
        text, cells = self._text, []
        position = start = self._starts[line]
        while found := self._cell.match(text, position):
            cells.append(found[0])
            position = found.end() + 1
            if not text.startswith(self._layout.delimiter, found.end()):
                break
        ending = _LINE_BREAK.search(text, position - 1)
        assert ending is not None
        return cells, ending[0], len(_LINE.findall(text, start, ending.end()))

    def _edited(self, cells: list[str], old: Correspondence, new: Correspondence) -> str:
        """The row's text, with the cells in which `new` differs from `old` written again."""
        before, after = (sssom_format.cells_of(row, str, Result([])) for row in (old, new))
        for column, name in enumerate(self._layout.columns):
            if (value := after.get(name, "")) == before.get(name, ""):
                continue
            cells += [""] * (column + 1 - len(cells))
            if name in ENTITIES:
                value = self._spelt(value, before[name], self._unquoted(cells[column]))
            elif name == "predicate_id":
                value = self._short(value)
            elif name == "confidence" and value:
                written = self._unquoted(cells[column]) + "%" * self._layout.percentages
                value = _number_like(float(value), written)
            cells[column] = self._in_place_of(cells[column], value)
        return self._layout.delimiter.join(cells)

    def _unmodelled(self, row: Correspondence) -> str:
        cells = sssom_format.cells_of(row, self._curie, Result([]))
        values = (cells.get(name, "") for name in self._layout.columns)
        return self._layout.delimiter.join(self._in_place_of("", value) for value in values)

    def _is_quoted(self, cell: str) -> bool:
        return self._layout.quoted and cell.lstrip(" ").startswith('"')

    def _unquoted(self, cell: str) -> str:
        text = cell.strip()
        return text[1:-1].replace('""', '"').strip() if self._is_quoted(cell) else text

    def _in_place_of(self, cell: str, value: str) -> str:
        """A value, indented and quoted as the cell was, or as it needs to be."""
        indent = " " * (len(cell) - len(cell.lstrip(" ")))
        if not self._layout.quoted:
            return indent + re.sub(r"[\t\r\n]+", " ", value)
        if self._is_quoted(cell) or self._needs_quotes.search(value):
            value = '"' + value.replace('"', '""') + '"'
        return indent + value

    def _spelt(self, iri: str, other: str, written: str) -> str:
        """An IRI in the way in which `other` is `written`: whole, as a CURIE, or as a bare name."""
        if iri.startswith(OBO) and _CURIE.fullmatch(other):  # of a prefix that nothing declares
            return self._curie(iri, among_obo=True)
        if written in (other, f"<{other}>"):
            return written.replace(other, iri)
        prefix, colon, local = written.partition(":") if ":" in written else ("", "", written)
        space = other.removesuffix(local)
        if iri.startswith(space) and (namespace(iri) == namespace(other) or space == ""):
            return prefix + colon + iri.removeprefix(space)
        return self._curie(iri, among_obo=other.startswith(OBO))

    def _curie(self, iri: str, *, among_obo: bool = False) -> str:
        """The whole IRI if its prefix is not known, and can't be declared."""
        curie = self._short(iri)
        prefix = curie.partition(":")[0]
        by_convention = self._short.prefixes[prefix] == f"{OBO}{prefix}_" and among_obo
        is_known = prefix in self._declared or (by_convention and not self._layout.external)
        return curie if is_known or self._last_prefix is not None else iri

    def _find_last_prefix(self) -> int | None:
        """The line of the last entry of a `curie_map` that has one on each line."""
        above = self._lines[: self._layout.lines_above]
        top = next((at for at, line in enumerate(above) if _CURIE_MAP.fullmatch(line)), len(above))
        last, indents = None, set()
        for at in range(top + 1, len(above)):
            if not (entry := _PREFIX_ENTRY.fullmatch(above[at])):
                break
            indents.add(entry[1])
            if len(indents) > 1 or len(entry[1]) <= above[top].index("c") - 1:
                break
            last = at
        return last

    def _declare_prefixes(self) -> None:
        if (at := self._last_prefix) is None:
            return
        entry = _PREFIX_ENTRY.fullmatch(self._lines[at])
        assert entry is not None
        for prefix in sorted(self._short.used - self._declared.keys()):
            space = self._short.prefixes[prefix]
            is_plain = _PLAIN_YAML.fullmatch(space)
            value = f"{entry[2]}{space}{entry[2]}" if is_plain else json.dumps(space)
            self._lines[at] += f"#{entry[1]}{prefix}: {value}{self._break}"

    def _drop_slot(self, slot: str) -> None:
        """Take a slot out of the embedded metadata, with the further lines of its value."""
        start, rest = re.compile(rf'"?#( *){slot}\s*:'), None
        for at, line in enumerate(self._lines[: self._layout.lines_above]):
            if found := start.match(line):
                rest = re.compile(rf'"?#{found[1]}[ -]')
            elif not (rest and rest.match(line)):
                rest = None
                continue
            self._lines[at] = ""

    def _set_slot(self, slot: str, old: str, new: str) -> bool:
        """Change a value in the embedded metadata, and say whether that could be done."""
        pattern = re.compile(rf"(\"?#\s*{slot}\s*:\s+[\"']*){re.escape(old)}(?=[\s\"',;])")
        for at in range(self._layout.lines_above):
            if (found := pattern.match(self._lines[at])) and _PLAIN_YAML.fullmatch(new):
                self._lines[at] = found[1] + new + self._lines[at][found.end() :]
                return True
        return False


def _number_like(confidence: float, written: str) -> str:
    """A confidence in the way in which another is `written`: a percentage, with a decimal comma.

    >>> _number_like(0.875, "0,5"), _number_like(0.875, "50%")
    ('0,875', '87.5%')
    """
    text = f"{100 * confidence:g}%" if "%" in written else f"{confidence:g}"
    return text.replace(".", ",") if "," in written else text


def _ending(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]
