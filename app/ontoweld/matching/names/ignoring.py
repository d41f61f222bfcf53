"""Leaving out the names that the caller never wants a match on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from ontoweld.matching.names.encoding import Encoded
from ontoweld.matching.names.normalise import normalise_all, stem
from ontoweld.ontology.arrays import Flags, mask_of


class Ignored:
    """Tells the ignored names, whatever their case, accents, punctuation or number."""

    def __init__(self, given: Sequence[str], *names: Sequence[str]) -> None:
        """`names` are those of each input.

        Names hold commas too ("cancer, lung"), so a value is a list only where no input has it as a
        name, and no space follows its commas.
        """
        present = {key for some in names for key in _keys(some)} if given else set()
        listed = [
            name.strip()
            for value, key in zip(given, _keys(given), strict=True)
            for name in ([value] if key in present or ", " in value else value.split(","))
            if name.strip()
        ]
        self._keys = dict(zip(_keys(listed), listed, strict=True))
        self._absent = {key: name for key, name in self._keys.items() if key not in present}

    def __call__(self, names: Sequence[str]) -> Flags:
        if not self._keys:
            return np.zeros(len(names), bool)
        return np.fromiter(map(self._keys.__contains__, _keys(names)), bool, len(names))

    def warnings(self, *more: str) -> Iterator[str]:
        """`more` are the names of a further input."""
        present = set(_keys(more)) if self._absent else set()
        if absent := [name for key, name in self._absent.items() if key not in present]:
            yield f"ignoreNames: no term has {len(absent)} of the names, such as {absent[0][:80]!r}"

    def removed_from(self, encoded: Encoded) -> Encoded:
        """An entity with no other name keeps its label, as context, but is marked `nameless`."""
        entries, size = encoded.entries, len(encoded.ontology)
        kept = ~self(entries.written)
        if kept.all():
            return encoded
        named = mask_of(entries.entity[kept], size)
        nameless = np.flatnonzero(~named & ~encoded.ontology.deprecated)
        kept[entries.starts[nameless]] = True
        columns = {name: getattr(entries, name)[kept] for name in entries.ROW_ARRAYS}
        entries = replace(
            entries,
            written=list(compress(entries.written, kept)),
            starts=np.searchsorted(columns["entity"], np.arange(size + 1)),
            **columns,
        )
        return replace(encoded, entries=entries, nameless=nameless.tolist())


def without_names(
    source: Encoded, target: Encoded, names: Sequence[str]
) -> tuple[Encoded, Encoded, list[str]]:
    """Both sides without these names, and any warning."""
    ignored = Ignored(names, source.entries.written, target.entries.written)
    return ignored.removed_from(source), ignored.removed_from(target), list(ignored.warnings())


def _keys(names: Sequence[str]) -> list[str]:
    return [" ".join(map(stem, name.split())) for name in normalise_all(names)] if names else []
