"""Editing an alignment, and its own file with it: the original bytes plus the edits."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ontoweld.alignment import cardinality, table_amending, xml_amending
from ontoweld.alignment.model import Correspondence
from ontoweld.alignment.orientation import other_side, reverse, stated_relation
from ontoweld.alignment.original import NO_ROW, File, RowEdit, UneditableError
from ontoweld.alignment.records import is_aside
from ontoweld.alignment.result import Result

Changed = Mapping[int, Correspondence | None]


def amend(
    alignment: Result,
    changed: Changed,
    added: Sequence[Correspondence],
    slots: Mapping[str, str],
    needed: Sequence[str] = (),
) -> Result:
    """The alignment with edits made, and with each `mapping_cardinality` that they alter made true.

    `changed` gives the new row, or None, by the old one's place among the correspondences and then
    the asides. `slots` are new values for the header; an empty one takes a table's slot out.
    `needed` are the slots in which new rows overrule the header, and for which a table gains a
    column. If the alignment has its `original`, the result has the `amended` file, which `write`
    prefers. Its warnings are about the writing.
    """
    before = [*alignment, *alignment.asides]
    after = [*(changed.get(place, row) for place, row in enumerate(before)), *added]
    if changed or added:
        after = cardinality.updated(before, after)
    pairs, asides = after[: len(alignment)], after[len(alignment) : len(before)]
    result = Result(
        [row for row in (*pairs, *after[len(before) :]) if row],
        prefixes=alignment.prefixes,
        metadata={k: v for k, v in {**alignment.metadata, **slots}.items() if slots.get(k) != ""},
        asides=tuple(row for row in asides if row),
        columns=alignment.columns,
    )
    if (original := alignment.original) is None:
        return result

    warnings: list[str] = []
    after[len(before) :] = [row for row in after[len(before) :] if row and _fits(row, original)]
    if lost := sum(not _fits(row, original) for row in added):
        warnings.append(
            f"the rejected additions ({lost}) are listed only in the other formats: your own"
            " file has no place for them, such as a column predicate_modifier"
        )
    try:
        edits = list(_edits(before, after, original))
        data = _write(alignment, original, edits, slots, needed, warnings)
    except UneditableError as error:
        return result.with_warnings(f"the alignment is written anew, since {error}")
    amended = File(data, original.formats, None, (*result, *result.asides), dict(result.metadata))
    return replace(result, original=original, amended=amended, warnings=tuple(warnings))


def _fits(row: Correspondence, original: File) -> bool:
    """Whether the file can state a new row. Else it would assert what the row rejects."""
    if not row.rejected:
        return True
    if original.layout is None:
        return row.relation == "="
    return "predicate_modifier" in original.layout.columns


def _write(
    alignment: Result,
    original: File,
    edits: Sequence[RowEdit],
    slots: Mapping[str, str],
    needed: Sequence[str],
    warnings: list[str],
) -> bytes:
    if original.layout and original.layout.external:
        warnings.append("the alignment's .sssom.yml is not written; keep it beside the table")
    if not (edits or slots):
        return original.data
    spelt = other_side if original.backwards else str
    values = {spelt(slot): (str(alignment.metadata[slot]), new) for slot, new in slots.items()}
    lacking = [slot for slot in needed if any(_gains(edit, slot) for edit in edits)]
    if original.layout is None:
        if lacking:
            raise UneditableError(f"it has no place for a new row's own {lacking[0]}")
        return xml_amending.amend(original.data, edits, values)
    table = table_amending.TableText(original.data, original.layout, alignment.prefixes)
    for slot in lacking:
        if original.layout.heading_line and slot not in original.layout.columns:
            table.add_column(slot)
            warnings.append(
                f"the header's {slot} is not true of the new rows, so they have their own in a new"
                " column; SSSOM tools will no longer hand the header's down to the other rows"
            )
    return table.amend(edits, values, warnings)


def _gains(edit: RowEdit, slot: str) -> bool:
    return edit.new is not None and slot in edit.new.metadata.keys() - edit.old.metadata.keys()


def _edits(
    before: Sequence[Correspondence], after: Sequence[Correspondence | None], original: File
) -> Iterator[RowEdit]:
    def edit(place: int, new: Correspondence | None, added: bool = False) -> RowEdit:
        if place in original.turned:
            return RowEdit(place, reverse(before[place]), new and reverse(new), added)
        return RowEdit(place, before[place], new, added)

    for place, (old, new) in enumerate(zip(before, after, strict=False)):
        if new is not old and new != old:
            yield edit(place, new)
    if added := [row for row in after[len(before) :] if row]:
        # A new row is modelled on one with its predicate, so that it is spelt as the others are.
        models = {
            stated_relation(row): place
            for place, row in enumerate(before)
            if not (row.rejected or is_aside(row))
        }
        if models:
            last = max(models.values())
            yield from (edit(models.get(stated_relation(r), last), r, True) for r in added)
        elif original.layout and "sssom" in original.formats:  # which says how rows are spelt
            turned = map(reverse, added) if original.backwards else added
            yield from (RowEdit(len(before), NO_ROW, row, True) for row in turned)
        else:
            raise UneditableError("it has no row to model a new one on")
