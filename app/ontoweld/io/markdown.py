"""Reports in GitHub's Markdown, in which users' text stays text and that fit into a comment."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

MAX_BYTES = 60_000
"""GitHub takes 65,536 characters in a comment. The rest is for what a CI job adds."""
MOST_ROWS = 25  # of a table: about a screen
_LONGEST_TEXT = 1000  # characters of one cell, so that a single row can't fill the report

_INVISIBLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]+")
# A word of these characters means nothing to Markdown. Seven hex digits could name a commit.
_PLAIN = re.compile(r"(?!.*(?:[0-9a-fA-F]{7}|[gG][hH]-[0-9]))(?:[^\W_]|[-'’,;?%=+…→])*")


def text(words: str) -> str:
    """Text for a paragraph or a cell, with each word that could be more than text set as code.

    GitHub finds mentions, issue numbers, emoji and bare URLs even in escaped text, but not in code.

    >>> text("Ask @ann about “left | right” (see #1).")
    'Ask `@ann` about “left `\\\\|` right” (see `#1`).'
    """
    words = _INVISIBLE.sub(" ", words).strip()
    if len(words) > _LONGEST_TEXT:
        words = words[:_LONGEST_TEXT] + "…"
    return " ".join(map(_word, words.split(" ")))


def _word(word: str) -> str:
    """Quotation marks, brackets and punctuation around a word stay outside its code."""
    core = word.lstrip("“(").rstrip("”).,;:?!")
    if _PLAIN.fullmatch(core):
        return word
    before, _, after = word.partition(core)
    fence = "`" * (max(map(len, re.findall("`+", core)), default=0) + 1)
    # A table is split into cells before its code is read, and parsers differ on a backslash there.
    core = re.sub(r"(\\?)\|", lambda bar: "\\ \\|" if bar[1] else "\\|", core)
    padding = " " * (len(fence) > 1)
    return f"{before}{fence}{padding}{core}{padding}{fence}{after}"


@dataclass(frozen=True)
class Table:
    """A section of a report. Its title, note and columns are Markdown; its cells are any text."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    """The first `MOST_ROWS` are enough."""
    total: int
    note: str = ""
    folded: bool = False
    """Shown only on a click."""

    @cached_property
    def _cells(self) -> list[list[str]]:
        return [list(map(text, row)) for row in self.rows[:MOST_ROWS]]

    def write(self, most_rows: int) -> str:
        rows = self._cells[:most_rows]
        used = [n for n in range(len(self.columns)) if any(row[n] for row in rows)]
        lines = [self.columns, ["---"] * len(self.columns), *rows] if rows else []
        parts = [self.note, "\n".join(f"| {' | '.join(line[n] for n in used)} |" for line in lines)]
        if self.total > len(rows):
            parts.append(f"The JSON report has {self.total - len(rows):,} more.")
        body, title = "\n\n".join(filter(None, parts)), f"{self.title} ({self.total:,})"
        if self.folded:
            return f"<details><summary>{title}</summary>\n\n{body}\n\n</details>"
        return f"### {title}\n\n{body}"


def warnings_table(warnings: Sequence[str]) -> Table:
    return Table("Warnings", ["Warning"], [[each] for each in warnings], len(warnings))


def report(heading: str, summary: str, tables: Sequence[Table]) -> str:
    """A heading and a summary in Markdown, then the tables that have rows, cut to fit."""
    for most_rows in range(MOST_ROWS, -1, -1):
        sections = [table.write(most_rows) for table in tables if table.total]
        document = "\n\n".join([f"## {heading}", summary, *sections]) + "\n"
        if len(document.encode()) <= MAX_BYTES:
            break
    return document
