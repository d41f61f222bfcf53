"""A table from integer keys to rows, for many keys at once."""

import numpy as np

from ontoweld.ontology.arrays import Ints, ranges


class Lookup:
    def __init__(self, keys: Ints, rows: Ints) -> None:
        order = np.argsort(keys, kind="stable")
        self._keys, self._rows = keys[order], rows[order]

    def __call__(self, keys: Ints, most: int) -> tuple[Ints, Ints]:
        """Places in `keys`, and for each the first `most` of the rows that have that key."""
        first = self._keys.searchsorted(keys)
        count = self._keys.searchsorted(keys, "right") - first
        owner, places = ranges(first, np.minimum(count, most))
        return owner, self._rows[places]
