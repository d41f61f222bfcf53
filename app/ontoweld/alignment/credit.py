"""A set's header says when and with what its rows were made. That is not true of new rows."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import Any, TypeVar

from ontoweld.alignment.model import Correspondence
from ontoweld.alignment.result import Result
from ontoweld.alignment.sssom_format import DATE, TOOL, check_copies

R = TypeVar("R", bound=Result)


def own_slots(header: Mapping[str, Any]) -> dict[str, str]:
    """What a row that is made now has to say itself, lest this header's values apply to it.

    >>> own_slots({"mapping_tool": "theirs", "license": "urn:cc0"})
    {'mapping_tool': 'ontoweld'}
    """
    ours = {DATE: date.today().isoformat(), "mapping_tool": TOOL}
    if "mapping_tool_version" in header:
        from importlib.metadata import PackageNotFoundError, version

        with suppress(PackageNotFoundError):  # run from a checkout that is not installed
            ours["mapping_tool_version"] = version(TOOL)
    return {slot: value for slot, value in ours.items() if header.get(slot) not in (None, value)}


def credited(row: Correspondence, slots: Mapping[str, str]) -> Correspondence:
    return replace(row, metadata={**slots, **row.metadata}) if slots else row


def with_date_in_known_rows(result: R) -> R:
    """A match's result, with the input alignment's date moved from the header into its rows."""
    when = result.metadata.get(DATE)
    if not isinstance(when, str) or all(row.known for row in result):
        return result
    # SSSOM hands a header's value down only if no row has one of its own.
    if any(DATE in row.metadata for row in (*result, *result.asides)):
        return result
    check_copies([when], len(result) + len(result.asides))

    def dated(rows: Iterable[Correspondence], *, given: bool) -> list[Correspondence]:
        return [credited(row, {DATE: when}) if given or row.known else row for row in rows]

    return replace(
        result,
        correspondences=dated(result, given=False),
        asides=tuple(dated(result.asides, given=True)),
        metadata={slot: value for slot, value in result.metadata.items() if slot != DATE},
    )
