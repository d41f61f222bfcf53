"""What a bag of normalised words loses of a name: punctuation, capitals and word order."""

import re
from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import LCSseq

from ontoweld.matching.names.normalise import LITTLE_WORDS, PREPOSITIONS, normalise, stem
from ontoweld.ontology.arrays import Flags

_PUNCTUATION = (b"([", b",", b">/:|", b"-", b".")
_GROUP = {byte: number for number, group in enumerate(_PUNCTUATION) for byte in group}
_COLUMN = np.array([_GROUP.get(byte, -1) for byte in range(256)], np.int8)
# Mixed case that no house style gives an ordinary word: mW, kPa, Mg, Tp53.
_SYMBOL = re.compile(r"[a-z][A-Z][a-z]?|[A-Z][a-z]|[A-Z][a-z]+[0-9][a-z0-9]*")
_DIRECTED = PREPOSITIONS - {"with"}
_SHORT = 3  # an abbreviation has at most a third of the letters: "kg", but not "m" for "mm"


def marks(names: Sequence[str]) -> Flags:
    """For each name as written: brackets, commas, paths, hyphens, full stops, an acronym.

    >>> marks(["Tea (green), 5 g", "TEA"]).astype(int).tolist()
    [[1, 1, 0, 0, 0, 0], [0, 0, 0, 0, 0, 1]]
    """
    text = np.frombuffer("\0".join(["", *names]).encode("ascii", "replace"), np.uint8)
    owner = np.repeat(np.arange(len(names)), np.fromiter(map(len, names), np.int64) + 1)
    upper = (text >= ord("A")) & (text <= ord("Z"))
    found = np.zeros((len(names), len(_PUNCTUATION) + 1), bool)
    columns = _COLUMN.take(text)
    places = np.flatnonzero(columns >= 0)
    found[owner[places], columns[places]] = found[owner[1:][upper[1:] & upper[:-1]], -1] = True
    return found


def symbol_recased(one: str, other: str) -> bool:
    """Whether two names are the same but for the letter case of one word that may be a symbol.

    >>> [symbol_recased(*n) for n in [("5 mW", "5 MW"), ("Tp53", "TP53"), ("CT Scan", "ct scan")]]
    [True, True, False]
    """
    if one == other or one.lower() != other.lower():
        return False
    words = [(a, b) for a, b in zip(one.split(), other.split(), strict=True) if a != b]
    if len(words) != 1 or not any(map(_SYMBOL.fullmatch, words[0])):
        return False
    if " " in one and one[1:] == other[1:] and one.split()[0].isalpha() and one[1].islower():
        return False  # only the start of a sentence
    return (word := normalise(words[0][0])) not in LITTLE_WORDS and not word.isdigit()


def caseless(name: str) -> str:
    """The name in lower case, but for any word that may be a symbol.

    >>> [caseless(name) for name in ("5 mW Laser", "Tp53", "CT Scan", "Ear Of Corn", "Co")]
    ['5 mW laser', 'Tp53', 'ct scan', 'ear of corn', 'Co']
    """
    return " ".join(
        word if _SYMBOL.fullmatch(word) and word.lower() not in LITTLE_WORDS else word.casefold()
        for word in name.split(" ")
    )


def only_qualifiers_differ(one: str, other: str) -> bool:
    """Whether both names end in a bracket, and are the same without it.

    A bracket that holds a short form of the name, or of the other's bracket, is no qualifier.

    >>> only_qualifiers_differ("Seal (animal)", "Seal (stamp)")
    True
    >>> only_qualifiers_differ("Mass (kg)", "Mass (kilograms)")
    False
    """
    if one[-1:] != ")" or other[-1:] != ")":
        return False
    (name, _, first), (again, _, second) = (t[:-1].lower().rpartition("(") for t in (one, other))
    return name == again and not any(
        short[:1] == long[:1]
        and _SHORT * len(short) <= len(long)
        and LCSseq.similarity(short, long) == len(short)
        for short in (first, second)
        for long in (name, first, second)
    )


def swapped(one: str, other: str) -> bool:
    """Whether, in two normalised names, words change sides both ways around a preposition.

    >>> swapped("road to rail", "rail to road"), swapped("left lobe of lung", "lobe of left lung")
    (True, False)
    """
    if _DIRECTED.isdisjoint(one.split()):
        return False
    first, second = ([stem(word) for word in name.split()] for name in (one, other))
    for word in _DIRECTED.intersection(first, second):
        at1, at2 = first.index(word), second.index(word)
        before1, before2 = set(first[:at1]), set(second[:at2])
        after1, after2 = set(first[at1 + 1 :]), set(second[at2 + 1 :])
        # "Cost of living index" is "index of cost of living": only a whole exchange counts.
        if word == "of" and (before1, after1) != (after2, before2):
            continue
        if (before1 - before2) & after2 and (before2 - before1) & after1:
            return True
    return False
