import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from ontoweld.io.markdown import MAX_BYTES, Table, report, text

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [
    *"`|\\<>[]()!*_~#@&$:/.“” \n\r\t-", "``", "a", "www.example.org", "https://example.org",
    "<img src=x>", "</details>", "<!--", "&amp;", "@ann", "#12", "GH-3", ":smile:", "abcdef1",
]  # fmt: skip
# What GitHub makes a mention, a link, an emoji or a formula of, outside code.
ACTIVE = re.compile(r"[@#$/]|www\.\S|:\w|GH-\d|[0-9a-f]{7}")


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
@example("[click](https://example.org) ![](x) a\\|b \\\\| `")
def test_any_text_stays_text_in_its_own_cell(words):
    tokens = PARSER.parse(Table("T", ["A", "B"], [[f"x {words}", "end"]], 1).write(1))
    *_, cell, last = inline = [token for token in tokens if token.type == "inline"]
    assert (len(inline), last.content) == (5, "end")
    assert {child.type for child in cell.children} <= {"text", "code_inline"}
    assert not any(ACTIVE.search(c.content) for c in cell.children if c.type == "text")
    shown = "".join(child.content for child in cell.children)
    assert "".join(shown.split()) == "x" + "".join(words.split())


def test_ordinary_words_are_left_alone():
    words = "The “Sjögren's T-cell” (line 12), and 3 more."
    assert text(words) == words


@pytest.mark.parametrize(
    "cell", ["@" * 5000, "`| " * 2000, "𝒜 " * 5000], ids=["long", "code", "wide"]
)
def test_a_report_fits_into_a_comment_and_keeps_every_count(cell):
    tables = [Table(f"Kind {n}", ["A", "B"], [[cell, cell]] * 30, 5000) for n in range(6)]
    document = report("Heading", "Summary.", tables)
    assert len(document.encode()) <= MAX_BYTES < 65_536
    assert document.count("(5,000)") == document.count("| A | B |") == 6


def test_empty_tables_and_columns_are_left_out():
    tables = [Table("None", ["A"], [], 0), Table("One", ["Line", "B"], [["", "b"]], 1)]
    assert report("H", "S.", tables) == "## H\n\nS.\n\n### One (1)\n\n| B |\n| --- |\n| b |\n"
