"""A name's words as a glossary lists them, and their spelling in Latin letters."""

import re
from collections.abc import Sequence
from functools import lru_cache

from ontoweld.matching.names.normalise import by_sound, normalise_all

# Arabic is written with or without its vowel marks, and some of its letters in two ways.
_ARABIC = str.maketrans("ةى", "هي", "".join(map(chr, [0x640, *range(0x64B, 0x656)])))
_CYRILLIC = str.maketrans(
    dict(zip("абвгдезиклмнопрстуфыэ", "abvgdeziklmnoprstufie", strict=True))
    | {"ж": "j", "х": "ch", "ц": "c", "ч": "ch", "ш": "sh", "щ": "sh", "ю": "u", "я": "ia"}
    | {"ъ": "", "ь": ""}
)
# Without their accents these are other words: à is "to" and a is "has"; è is "is" and e is "and".
_DISTINCT = {"à": "aa", "è": "ee", "é": "ee"}
_ACCENTED = re.compile(r"(?<![^\W_])[àèé](?![^\W_])", re.I)
_DOUBLED = re.compile(r"(.)\1")


def words_of(names: Sequence[str]) -> list[list[str]]:
    """Each name's normalised words; in Chinese, its characters. "v" and "ten" are no numbers.

    >>> words_of(["účast v řízení", "hatGeburtsDatum", "作者"])
    [['ucast', 'v', 'rizeni'], ['hat', 'geburts', 'datum'], ['作', '者']]
    """
    names = [_ACCENTED.sub(lambda found: _DISTINCT[found[0].lower()], name) for name in names]
    return [name.translate(_ARABIC).split() for name in normalise_all(names, numbers=False)]


@lru_cache(maxsize=1 << 16)
def as_heard(word: str) -> str:
    """A spelling in which loanwords of different languages and scripts are alike.

    >>> as_heard("синтаксис"), as_heard("syntax"), as_heard("sintassi")
    ('sintacsis', 'sintacs', 'sintasi')
    """
    return _DOUBLED.sub(r"\1", by_sound(word.translate(_CYRILLIC).replace("x", "ks")))
