"""Reading SSSOM TSV, and plainer tables with a pair of identifiers in each row."""

from dataclasses import replace
from typing import Any

from ontoweld.alignment import sssom_format as sssom
from ontoweld.alignment import sssom_reading, table_columns, table_guessing, table_relations
from ontoweld.alignment.original import TABLE, File, Layout
from ontoweld.alignment.result import Result
from ontoweld.errors import LimitError, ParseError
from ontoweld.io import tables, yamlsafe


def read(
    data: bytes, field: str, warnings: list[str], external: dict[str, Any] | None = None
) -> Result:
    """`external` is metadata from a file of its own, which the table's own overrides."""
    table = tables.read(data, field, table_columns.is_header, warnings.append)
    metadata = (external or {}) | _metadata(table.above, field, warnings)
    if any(row and len(row.cells) > sssom.MAX_COLUMNS for row in (table.header, *table.rows)):
        raise LimitError(f"the table has more than {sssom.MAX_COLUMNS} columns", field)
    # Literal mappings begin with free text, such as "#1 seed".
    text_first = table.header and table.header.cells[0].endswith("_label")
    comments = [r for r in table.rows if tables.is_comment(r) and not (text_first and r.cells[1:])]
    if skipped := {row.line for row in comments}:
        warnings.append(
            f"{len(skipped)} rows that begin with # were left out, the first on line {min(skipped)}"
        )
        table = replace(table, rows=[row for row in table.rows if row.line not in skipped])

    if table.header:
        rows = table.body(field)
        columns = table_columns.name_columns(table.header, rows, field)
    elif not table.rows and metadata.keys() & {"curie_map", "mapping_set_id"}:
        warnings.append("the file holds the metadata of a mapping set, but no mappings")
        columns, rows = [], []
    else:
        columns, rows = table_guessing.guess_columns(table, field)
    percentages = False
    for column, name in enumerate(columns):
        if name in table_columns.ENTITIES:
            tables.check_identifiers(rows, column, field)
        elif name == "predicate_id":
            rows = table_relations.spell_out(rows, column, warnings)
        elif name == "confidence":
            if table.delimiter == ",":
                _check_decimal_commas(rows, column, field)
            # If none is above 1, they are a workbook's fractions, whatever the heading says.
            heading = table.header.cell(column) if table.header else ""
            if percentages := "%" in heading and not table_columns.holds_confidences(rows, column):
                rows = _with_percent_signs(rows, column)
    result = sssom_reading.read_set(metadata, columns, rows, field, warnings)
    if not table.delimiter:
        return result
    above, heading_line = len(table.above), table.header.line if table.header else None
    layout = Layout(
        columns, table.delimiter, table.quoted, above, bool(external), percentages, heading_line
    )
    headings = table.header.cells if table.header else []
    is_sssom = table.delimiter == "\t" and set(sssom.TRIPLE_SLOTS) <= set(headings)
    return replace(result, original=File(data, [TABLE, *["sssom"] * is_sssom], layout))


def _metadata(lines: list[str], field: str, warnings: list[str]) -> dict[str, Any]:
    """The YAML in the comments above the header."""
    text = "\n".join(line[1:] if line[:1] == "#" else "" for line in lines)
    try:
        metadata = yamlsafe.load(text, field, "broken SSSOM metadata", typed=False)
    except ParseError:
        if "curie_map" in text:
            raise
        metadata = text
    if metadata and not isinstance(metadata, dict):
        warnings.append("the comment above the table is not SSSOM metadata, and was left out")
    return metadata if isinstance(metadata, dict) else {}


def _with_percent_signs(rows: list[tables.Row], column: int) -> list[tables.Row]:
    """Under "Score (%)", 75 is 75%."""
    return [
        r.with_cell(column, f"{c}%") if (c := r.cell(column))[-1:].isdigit() else r for r in rows
    ]


def _check_decimal_commas(rows: list[tables.Row], column: int, field: str) -> None:
    """Between commas, an unquoted 0,75 is a confidence of 0, and 75 in the next column."""
    split = (row for row in rows if row.cell(column) == "0" and row.cell(column + 1).isdigit())
    if (row := next(split, None)) and not any("." in each.cell(column) for each in rows):
        cause = (
            f"the confidence in column {column + 1} may be 0 or 0,{row.cell(column + 1):.20}; "
            "write it with a decimal point"
        )
        raise ParseError(cause, field, row.line)
