"""Unknown words as known ones: German compounds, names run together, odd endings."""

from collections.abc import Container

from ontoweld.matching.names.normalise import stem

_SHORTEST = 4  # shorter pieces fit by chance
_LONGEST_WORD = 40  # longer ones are sequences or formulas, and slow to split
_JOINTS = ("", "s", "n", "en", "e")  # Altertum-s-kunde


def pieces(word: str, known: Container[str], most: int = 3) -> list[str]:
    """Known words that make up `word`, the last as long as can be; none if there are none.

    >>> pieces("fruhbronzezeit", {"fruh", "bronze", "zeit"}), pieces("monography", {"monograph"})
    (['fruh', 'bronze', 'zeit'], ['monograph'])
    """
    if not _SHORTEST < len(word) <= _LONGEST_WORD:
        return []
    if len(word) > _SHORTEST + 1 and word[:-1] in known:
        return [word[:-1]]
    for parts in range(2, most + 1):
        if found := _split(word, known, parts):
            return found
    return [word[:-2]] if len(word) > _SHORTEST + 3 and word[:-2] in known else []


def _split(word: str, known: Container[str], parts: int) -> list[str]:
    if parts == 1:
        for joint in _JOINTS:
            if not word.endswith(joint):
                continue
            if len(bare := word.removesuffix(joint)) >= _SHORTEST and (bare := stem(bare)) in known:
                return [bare]
        return []
    for cut in range(_SHORTEST * (parts - 1), len(word) - _SHORTEST + 1):
        if word[cut:] in known and (start := _split(word[:cut], known, parts - 1)):
            return [*start, word[cut:]]
    return []
