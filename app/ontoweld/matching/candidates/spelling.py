"""Candidates that the names' vectors miss: typos, abbreviations and names with a code."""

import re
from itertools import chain

import numpy as np
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cpdist

from ontoweld.matching.candidates.sources import CROWD
from ontoweld.matching.names.normalise import LITTLE_WORDS
from ontoweld.matching.names.vocabulary import Vocabulary
from ontoweld.ontology.arrays import Ints, distinct, find, join, number, slices

_SHORTEST, _LONGEST = 4, 24  # letters of a word in which a typo is looked for
_SHORTEST_BY_SOUND = 6  # shorter words have too few consonants to go by
_BASE = np.uint64(0x9E3779B97F4A7C15)  # any odd number that mixes bits well
_FEW = 3  # labels on each side that may have the same initials, or differ only in a code
_SHORTENED = 0.8  # the most that an abbreviation keeps of a name's letters
_CAPITALS = re.compile(r"[A-Z](?<![^\W_].)[A-Z]{1,5}(?=s?(?![^\W_]))")
_WORDS_AT_ONCE = 2048  # whose letters' hashes fit a processor's cache


def misspelt(vocabulary: Vocabulary, rows: tuple[Ints, Ints]) -> tuple[Ints, Ints]:
    """Among these rows of each side's entries, the names that are equal but for one typo."""
    wrong, right = _near_spellings(vocabulary)
    found = []
    for end in (0, 1):
        own, other = vocabulary.sides[end], vocabulary.sides[1 - end]
        place, word = vocabulary.words_of(end, own.entries.name[rows[end]])
        rare = ~vocabulary.common[word]
        token, edit = join(word[rare], wrong, len(word))
        entries = rows[end][place[rare][token]]
        change = vocabulary.hashes[right[edit]] - vocabulary.hashes[wrong[edit]]
        mine, theirs = join(
            own.signatures[entries] + change, other.signatures[rows[1 - end]], CROWD
        )
        found.append((entries[mine], rows[1 - end][theirs]))
    return np.r_[found[0][0], found[1][1]], np.r_[found[0][1], found[1][0]]


def _near_spellings(vocabulary: Vocabulary) -> tuple[Ints, Ints]:
    """Rare words, and those that each equals but for a letter on each side, or for its vowels."""
    words = np.flatnonzero((vocabulary.lengths >= _SHORTEST - 1) & (vocabulary.lengths <= _LONGEST))
    pieces = [_shortened(vocabulary, words[rows]) for rows in slices(len(words), _WORDS_AT_ONCE)]
    keys, word = map(np.concatenate, zip(*pieces, strict=True))
    long = words[vocabulary.lengths[words] >= _SHORTEST_BY_SOUND]
    keys = np.concatenate([keys, vocabulary.consonants[long]])
    word = np.concatenate([word, long])
    ordered = np.sort(keys)
    shared = find(distinct(ordered[1:][ordered[1:] == ordered[:-1]]), keys) >= 0  # most are not
    keys, word = keys[shared], word[shared]
    doubtful = ~vocabulary.common[word] & ~vocabulary.digits[word]
    doubtful &= vocabulary.lengths[word] >= _SHORTEST
    first, second = join(keys[doubtful], keys, CROWD)
    edits = distinct(word[doubtful][first] * len(vocabulary) + word[second])
    wrong, right = np.divmod(edits, max(len(vocabulary), 1))
    return wrong[wrong != right], right[wrong != right]


def _shortened(vocabulary: Vocabulary, words: Ints) -> tuple[Ints, Ints]:
    """A hash of each word, whole and without each of its letters, and the word that it is of."""
    letters = vocabulary.spelling[words].astype(f"U{_LONGEST + 1}").view(np.uint32)
    terms = letters.reshape(-1, _LONGEST + 1) * np.cumprod(np.full(_LONGEST + 1, _BASE))
    # A polynomial hash of the word without its n-th letter; past its end, of the whole word.
    upto = np.cumsum(terms, axis=1)
    hashes = _BASE * (upto - terms) + upto[:, -1:] - upto
    owner, place = np.nonzero(np.arange(_LONGEST + 1) <= vocabulary.lengths[words, None])
    return hashes[owner, place].view(np.int64), words[owner]


def coded(vocabulary: Vocabulary, rows: tuple[Ints, Ints]) -> tuple[Ints, Ints]:
    """Among these rows, the names that are equal once one loses its numbers and single letters."""
    whole, bare, marked = [], [], []
    for end, (side, own) in enumerate(zip(vocabulary.sides, rows, strict=True)):
        place, word = vocabulary.words_of(end, side.entries.name[own])
        hashes = np.zeros(len(own), np.int64)
        np.add.at(hashes, place, vocabulary.hashes[word] * ~vocabulary.marker[word])
        whole.append(side.signatures[own])
        marked.append(np.flatnonzero((hashes != whole[end]) & (hashes != 0)))
        marked[end] = marked[end][_few(hashes[marked[end]])]
        bare.append(hashes[marked[end]])
    forward, backward = join(bare[0], whole[1], _FEW), join(whole[0], bare[1], _FEW)
    first = np.concatenate([marked[0][forward[0]], backward[0]])
    second = np.concatenate([forward[1], marked[1][backward[1]]])
    return rows[0][first], rows[1][second]


def _few(keys: Ints) -> Ints:
    """The places of the keys that at most a few others equal."""
    _, same, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return np.flatnonzero(counts[same] <= _FEW)


def abbreviated(vocabulary: Vocabulary, rows: tuple[Ints, Ints]) -> tuple[Ints, Ints]:
    """Among these rows, the names with the same initials of which one is short for the other.

    Each capital of an acronym is an initial: "GPS unit" has those of "global positioning system
    unit", as "max. temp." has those of "maximum temperature".
    """
    texts, owners, keys = [], [], []
    for side, numbers, own in zip(vocabulary.sides, vocabulary.numbers, rows, strict=True):
        names = list(map(side.entries.texts.__getitem__, side.entries.name[own].tolist()))
        written = map(side.entries.written.__getitem__, own.tolist())
        heads = numbers[side.words.heads[side.entries.name[own]]]
        found = list(map(_initials, names, written, vocabulary.common[heads].tolist()))
        texts.append(np.array(names, object))
        owners.append(np.repeat(np.arange(len(own)), np.fromiter(map(len, found), np.int64)))
        keys.append(list(chain.from_iterable(found)))
    keys1, keys2 = np.split(number(keys[0] + keys[1])[1], [len(keys[0])])
    few = _few(keys1), _few(keys2)
    places = join(keys1[few[0]], keys2[few[1]], _FEW)
    first, second = (owners[end][few[end][places[end]]] for end in (0, 1))
    names1, names2 = (
        [name.replace(" ", "") for name in side] for side in (texts[0][first], texts[1][second])
    )
    lengths = np.array([list(map(len, names1)), list(map(len, names2))], np.int64)
    short = cpdist(names1, names2, scorer=LCSseq.similarity) == lengths.min(0)
    short &= lengths.min(0) <= _SHORTENED * lengths.max(0)
    return rows[0][first[short]], rows[1][second[short]]


def _initials(name: str, written: str, common: bool = False) -> set[str]:
    """The distinct ways to read a name's initials. A `common` word is an acronym only in capitals.

    >>> sorted(_initials("unit of gps", "Unit of GPS")), sorted(_initials("leds", "LEDs"))
    (['ug', 'ugps', 'uog'], ['l', 'led', 'leds'])
    """
    words = name.split()
    found = {"".join([word[0] for word in words])}
    if not LITTLE_WORDS.isdisjoint(words):
        words = [word for word in words if word not in LITTLE_WORDS]
        found.add("".join([word[0] for word in words]))
    if len(name) <= _SHORTEST + 2 and " " not in name and not (common and written[1:].islower()):
        found |= {name, name.removesuffix("s")}
    elif capitals := _CAPITALS.findall(written):
        acronyms = set(map(str.lower, capitals))
        found.add("".join([word if word in acronyms else word[0] for word in words]))
    return found
