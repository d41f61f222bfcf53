"""Compounds as their parts, of which some may be unknown.

The encoder splits only words that consist wholly of known ones. In a term, one known part is worth
finding too: the "helfer" of "Apothekenhelferin".
"""

from collections.abc import Callable

_SHORTEST, _LONGEST = 8, 40  # letters of a word that is split
_JOINTS = ("s", "n", "en", "e")  # Leitung-s-wasser
# The cheapest split is taken. A known part costs 1, and a short one, which fits by chance, more.
_EXTRA_BY_LENGTH = {3: 0.9, 4: 0.35, 5: 0.1}
_JOINT, _UNKNOWN_LETTER = 0.15, 0.25
_SHORTEST_PART, _SHORTEST_UNKNOWN = 3, 4


def parts(word: str, known: Callable[[str], bool]) -> list[str]:
    """The word's likeliest parts; the word alone if it has none. A feminine "-in" is dropped.

    >>> parts("apothekenhelferin", {"helfer"}.__contains__)
    ['apotheken', 'helfer']
    >>> parts("schiffsarzt", {"schiff", "arzt"}.__contains__)
    ['schiff', 'arzt']
    """
    if not _SHORTEST <= len(word) <= _LONGEST or not word.isalpha():
        return [word]
    if word.endswith(("erin", "orin", "eurin", "istin", "entin", "antin")):
        word = word[:-2]
    # For each place at which a known part starts, the cheapest split of the rest of the word.
    best: dict[int, tuple[float, list[str]]] = {len(word): (0, [])}

    def rest(start: int) -> tuple[float, list[str]]:
        """The cheapest split from here, which may begin with an unknown part."""
        options = [best[start]] if start in best else []
        options += [
            (cost + 1 + _UNKNOWN_LETTER * (end - start), [word[start:end], *found])
            for end, (cost, found) in best.items()
            if end - start >= _SHORTEST_UNKNOWN
        ]
        return min(options, default=(float("inf"), []))

    for start in range(len(word) - _SHORTEST_PART - 1, -1, -1):  # a shorter last part is an ending
        if 0 < start < _SHORTEST_PART:
            continue
        for end in range(start + _SHORTEST_PART, len(word) + 1):
            if not known(part := word[start:end]):
                continue
            own = 1 + _EXTRA_BY_LENGTH.get(len(part), 0)
            for joint in ("", *(joint for joint in _JOINTS if word.startswith(joint, end))):
                cost, found = rest(end + len(joint))
                option = cost + own + _JOINT * bool(joint), [part, *found]
                best[start] = min(option, best.get(start, option))
    return rest(0)[1]
