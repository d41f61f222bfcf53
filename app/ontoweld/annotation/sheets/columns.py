"""The places in a file where the terms may be, for a user to choose from."""

from contextlib import suppress
from functools import partial
from typing import Any

from ontoweld.annotation.sheets import headings
from ontoweld.annotation.sheets.layout import Layout, find_column, find_layout, layout_of
from ontoweld.errors import InputError
from ontoweld.io import sheets
from ontoweld.options import Options

_SAMPLES = 4


def choices(data: bytes, field: str, options: Options) -> list[dict[str, Any]]:
    """Each sheet's `name`, whether it has a `header`, and its `columns`.

    A column has a `letter`, a `heading`, its first `cells`, and the `option` that names it. The one
    that annotating with these options would take, if there is one, is `found`.
    """
    found = sheets.read(data, field, partial(headings.strength, named=options.column), _ignore)
    chosen = None
    with suppress(InputError):  # It could be any of several, which is why the user is asked.
        layout = find_layout(found, options, field, _ignore)
        chosen = layout.sheet.name, find_column(layout, options.column, field)
    return [_sheet(layout_of(sheet, options), chosen) for sheet in found]


def _sheet(layout: Layout, chosen: tuple[str, int] | None) -> dict[str, Any]:
    columns = [
        {
            "letter": sheets.column_letters(column),
            "option": _option(layout, column),
            "heading": layout.headings.get(column, ""),
            "cells": layout.samples.get(column, [])[:_SAMPLES],
            "found": chosen == (layout.sheet.name, column),
        }
        for column in layout.own_columns
    ]
    return {"name": layout.sheet.name, "header": layout.header is not None, "columns": columns}


def _option(layout: Layout, column: int) -> str:
    """The column's letter, unless that is another column's heading."""
    letter = sheets.column_letters(column)
    is_taken = any(headings.is_named(text, letter) for text in layout.headings.values())
    return str(column + 1) if is_taken else letter


def _ignore(warning: str) -> None:
    """Annotating gives the same warnings."""
