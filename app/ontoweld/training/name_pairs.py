"""Pairs of names with the kind of their difference.

The files in `pairs/` are model-written and model-labelled, one for each domain. Under a line that
names a parent term, each row has a kind and two names, with tabs between:

    ## pump
    opposite	suction nozzle	discharge nozzle

Where words are added, the second name has them. A name may end in a language tag: `Rat@de`.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ontoweld.errors import ParseError
from ontoweld.matching.differences.kinds import Difference
from ontoweld.matching.names.normalise import normalise
from ontoweld.training.holdout import Holdout, untagged

PAIRS = Path(__file__).with_name("pairs")

_BRACKETS = re.compile(r" ?\([^()]{3,}\)")


class NamePair(NamedTuple):
    kind: Difference
    name1: str
    name2: str
    parent: str = ""
    language1: str = ""
    language2: str = ""
    definitions: tuple[str, str] = ("", "")
    exact: bool = True
    """Otherwise the kind only says that the meaning changes."""


def labelled_pairs(holdout: Holdout, folder: Path = PAIRS) -> dict[str, list[NamePair]]:
    """Each domain's pairs, without those that figures are reported on."""
    return {
        path.stem: [
            pair
            for pair in _read(path)
            if not holdout.holds([normalise(pair.name1)], [normalise(pair.name2)])
        ]
        for path in sorted(folder.glob("*.tsv"))
    }


def _read(path: Path) -> Iterator[NamePair]:
    parent = ""
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if line.startswith("#"):
            parent = line.lstrip("# ")
        elif line:
            label, *names = line.split("\t")
            if len(names) != 2 or label.upper() not in Difference.__members__:
                raise ParseError("expected a kind and two names", str(path), number)
            (name1, language1), (name2, language2) = map(untagged, names)
            kind = _refined(Difference[label.upper()], name1, name2, bool(language1))
            yield NamePair(kind, name1, name2, parent, language1, language2)


def _refined(kind: Difference, name1: str, name2: str, tagged: bool) -> Difference:
    """The files call every other member of a set a sibling; two sorts of them have own kinds."""
    if kind != Difference.SIBLING or tagged:
        return kind
    if name1.lower() == name2.lower():
        return Difference.CASE
    bare1, bare2 = (_BRACKETS.sub("", name).lower() for name in (name1, name2))
    return Difference.QUALIFIER if bare1 == bare2 else kind
