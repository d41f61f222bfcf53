"""Prefixes that turn a word's meaning round."""

from collections.abc import Container, Sequence

PRIVATIVE = ("a", "an", "un", "in", "im", "ir", "il", "anti", "dis")
CONTRARY = (
    "", *PRIVATIVE, "non", "de", "dys", "hypo", "hyper", "micro", "macro", "inter", "intra",
    "endo", "exo", "ecto", "ab", "ad", "ex", "pre", "post", "sub", "supra",
)  # fmt: skip
_SHORTEST_REST = 5  # letters after such a prefix; "intake" does not deny "take"


def affirmed(word: str, known: Container[str]) -> str:
    """The known word that this one would deny, if its start is a negative prefix.

    >>> affirmed("afebrile", {"febrile"}), affirmed("anemia", {"febrile"})
    ('febrile', '')
    """
    if not word.startswith(PRIVATIVE):
        return ""
    return next((rest for rest in _rests(word, PRIVATIVE) if rest in known), "")


def contrary(word: str, other: str) -> bool:
    """Whether two words differ only in prefixes of the sort that turns a meaning round.

    >>> contrary("hypokalemic", "hyperkalemic"), contrary("anuclear", "nuclear")
    (True, True)
    """
    return word != other and not set(_rests(word, CONTRARY)).isdisjoint(_rests(other, CONTRARY))


def _rests(word: str, prefixes: Sequence[str]) -> list[str]:
    rests = (word[len(prefix) :] for prefix in prefixes if word.startswith(prefix))
    return [rest for rest in rests if len(rest) >= _SHORTEST_REST]
