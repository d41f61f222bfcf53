"""A table from integer keys to rows, for many keys at once."""

import numpy as np

from ontoweld.ontology.arrays import Ints, find, members, stable_order, starts_of


class Lookup:
    def __init__(self, keys: Ints, rows: Ints) -> None:
        self._keys, counts = np.unique(keys, return_counts=True)
        self._starts, self._rows = starts_of(counts), rows[stable_order(keys)]

    def __call__(self, keys: Ints, most: int) -> tuple[Ints, Ints]:
        """Places in `keys`, and for each the first `most` of the rows that have that key."""
        group = find(self._keys, keys)
        known = np.flatnonzero(group >= 0)
        owner, places = members(self._starts, group[known], most)
        return known[owner], self._rows[places]
