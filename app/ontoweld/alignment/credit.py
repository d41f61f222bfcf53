"""A set's header says when, how and with what its rows were made. That is not true of new rows."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import Any, TypeVar

from ontoweld.alignment.model import Correspondence
from ontoweld.alignment.result import Result
from ontoweld.alignment.sssom_format import DATE, MATCH_FIELDS, TOOL, check_copies, header_cell

R = TypeVar("R", bound=Result)
METHOD_SLOTS = (
    *MATCH_FIELDS, "subject_preprocessing", "object_preprocessing", "similarity_measure",
    "curation_rule", "curation_rule_text",
)  # fmt: skip
"""Those in which a header may say how its rows were found."""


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


def with_credit_in_known_rows(result: R) -> R:
    """A match's result, with the input's date and method moved from the header into its rows."""
    slots = [slot for slot in (DATE, *METHOD_SLOTS) if result.metadata.get(slot)]
    if not slots or all(row.known for row in result):
        return result
    given = [*(row for row in result if row.known), *result.asides]
    # SSSOM hands a header's value down only if no row has one of its own.
    moved = {
        slot: header_cell(result.metadata[slot])
        for slot in slots
        if not any(slot in row.metadata for row in given)
    }
    check_copies(moved.values(), len(given))
    return replace(
        result,
        correspondences=[credited(row, moved) if row.known else row for row in result],
        asides=tuple(credited(row, moved) for row in result.asides),
        metadata={slot: value for slot, value in result.metadata.items() if slot not in moved},
    )
