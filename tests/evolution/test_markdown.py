import re

import ontoweld
from tests.checking.samples import obo, table

KEPT = "S:1|bell", "S:9|spoke"
OLD = obo(
    "s", *KEPT, "S:2|seat", "S:3|dynamo", "S:4|lamp", "S:5|spur|is_obsolete: true", "S:6|rack"
)
NEW = obo(
    "s",
    *KEPT,
    "S:2|seat|is_obsolete: true|replaced_by: S:12",
    "S:12|saddle",
    "S:3|dynamo|is_obsolete: true|consider: S:1|consider: X:7",
    "S:14|lamp",
    "S:5|spur|is_obsolete: true",
    "S:6|rack <b>@all</b>",
    "S:17|kickstand",
    header="data-version: 2.0",
)
LABELS = "bell", "saddle", "dynamo", "lamp", "spur", "rack", "kickstand"
TARGET = obo("t", *(f"T:{n}|{label}" for n, label in enumerate(LABELS, 1)))
ROWS = (f"S:{n} exact T:{n} {'rack' if n == 6 else '-'} who:{n}" for n in range(1, 7))
ALIGNMENT = b"#subject_source_version: '1.0'\n" + table(
    *ROWS, columns=["subject_label", "author_id"]
)


def sections(new=NEW, **options):
    """The heading, and the rows of each table by its title."""
    report = ontoweld.predict_changes(OLD, TARGET, ALIGNMENT, new_source=new, **options)
    head, *parts = re.split("### |<details><summary>", report.to_markdown())
    titles = (part.split(" (")[0] for part in parts)
    rows = ([line for line in part.splitlines() if line[:1] == "|"][2:] for part in parts)
    return head, dict(zip(titles, rows, strict=True))


def test_edits_decisions_and_suggestions_are_kept_apart():
    head, tables = sections()
    assert head.startswith("## New release: 1 edited, 2 to decide\n\nThe release breaks 3 of the 6")
    assert tables["Edited, as the release dictates"] == [
        "| 4 | `S:2` “seat” → `T:2` “saddle” | Now `S:12` “saddle” "
        "| “seat” was deprecated and is replaced by “saddle” (`S:12`). | `author_id`: `who:2` |"
    ]
    considered, guessed = tables["Needs a decision"]
    assert "consider “bell” (`S:1`) and `X:7`" in considered
    assert guessed.endswith("| Use `S:14` “lamp” |")
    assert tables["Broken before this release"][0].startswith("| 7 | `S:5` “spur”")
    assert tables["Suggested additions"][0].startswith("| `S:17` “kickstand” → `T:7` “kickstand” |")


def test_the_other_lines_of_the_diff_are_explained_and_their_text_stays_text():
    assert sections()[1]["Labels and versions updated"] == [
        "|  | `subject_source_version` | `1.0` | `2.0` |",
        "| 8 | `S:6` | rack | rack `<b>@all</b>` |",
    ]


def test_applied_guesses_are_not_passed_off_as_dictated():
    head, tables = sections(apply_guesses=True)
    assert head.startswith("## New release: 3 edited, 1 to decide")
    assert len(tables["Edited, as the release dictates"]) == 1
    assert [row.split(" | ")[2] for row in tables["Edited on a guess"]] == [
        "Now `S:14` “lamp”",
        "Added",
    ]
    assert "Suggested additions" not in tables


def test_an_unchanged_release_asks_for_nothing():
    head, tables = sections(OLD)
    assert head.startswith("## New release: 0 edited, 0 to decide")
    assert tables.keys() <= {"Broken before this release", "Warnings"}


def test_a_conflict_names_the_other_row_as_the_file_has_it():
    _, tables = sections(NEW.replace(b"replaced_by: S:12", b"replaced_by: S:1"))
    assert "That other pair is `S:1` and `T:1`, on line 3." in tables["Needs a decision"][0]
