"""Names reduced to lower-case words, and words to stems."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

# Longer names are descriptions; their start is enough, and bounds the cost of comparing them.
MAX_NAME_CHARACTERS = 400

_ACCENTS = re.compile("[\u0300-\u036f]")
_LETTERS = {"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ı": "i", "’": "'", "′": "'"}
_LETTERS |= {"α": " alpha ", "β": " beta ", "γ": " gamma ", "δ": " delta ", "κ": " kappa "}
# A Greek letter is spelled out only as a symbol, not inside a Greek word.
_SPECIAL = re.compile("[øæœłđı’′]|[αβγδκ](?<![α-ω].)(?![α-ω])")
_IDEOGRAPH = re.compile("[\u3400-\u9fff]")
_HUMP = re.compile(r"[A-Z](?:(?<=[a-z][a-z].)|(?<=[A-Z].)(?=[a-z][a-z]))")
_POSSESSIVE = re.compile(r"'s(?![a-z])")
_DIGITS = re.compile(r"([0-9]+)(?:(?:st|nd|rd|th)\b)?")
# A sign that ends a word is a charge or a marker (Ca2+, CD4-, C++), not punctuation.
_PLUS = re.compile(r"\+(?<=[^\s(].)")
_MINUS = re.compile(r"-(?<=[0-9].)(?=\)|$| (?!and|or|to))", re.MULTILINE)
_ASCII_PUNCTUATION = {c: " " for c in range(128) if not chr(c).isalnum() and c != 10}
_OTHER = re.compile(r"[^\w\x00-\x7f]")

_ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii", "xiii", "xiv"]
_ROMAN += ["xv", "xvi", "xvii", "xviii", "xix", "xx"]
_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"]
_ORDINALS += ["tenth", "eleventh", "twelfth"]
_NUMBERS = {word: str(n) for words in (_ROMAN, _ORDINALS) for n, word in enumerate(words, 1)}
del _NUMBERS["x"]  # far more often a letter: X-linked, X-ray

STOP_WORDS = frozenset({"the", "of", "an", "s"})


def split_names(texts: Sequence[str]) -> list[list[str]]:
    """The words of each name. All names pass each pattern as one string, which is much faster.

    >>> split_names(["Crohn's_Disease", "hasXMLTitle", "Größe (Typ II)", "5th rib", "α-helix"])
    ... # doctest: +NORMALIZE_WHITESPACE
    [['crohn', 'disease'], ['has', 'xml', 'title'], ['grosse', 'typ', '2'], ['5', 'rib'],
     ['alpha', 'helix']]
    """
    if not texts:
        return []
    text = "\n".join([name[:MAX_NAME_CHARACTERS].replace("\n", " ") for name in texts])
    plain = text.isascii()
    if not plain:
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    text = _HUMP.sub(r" \g<0>", text).casefold()
    if not plain:
        text = _IDEOGRAPH.sub(r" \g<0> ", _SPECIAL.sub(lambda m: _LETTERS[m[0]], text))
        # Vowel signs (of Devanagari or Thai, say) belong to their word, though `\w` lacks them.
        text = _OTHER.sub(lambda m: m[0] if unicodedata.category(m[0])[0] == "M" else " ", text)
    text = _MINUS.sub(" minus ", _PLUS.sub(" plus ", _POSSESSIVE.sub("", text)))
    text = _DIGITS.sub(r" \1 ", text).translate(_ASCII_PUNCTUATION)
    number = _NUMBERS.get
    return [[number(word, word) for word in line.split()] for line in text.split("\n")]


def normalise_all(texts: Sequence[str]) -> list[str]:
    return list(map(" ".join, split_names(texts)))


def normalise(text: str) -> str:
    """
    >>> normalise("Type_IV  Collagen")
    'type 4 collagen'
    """
    return normalise_all([text])[0]


_PLURAL = re.compile(r"(?<=..[^aeiou])ies$|(?<=ss|ch|sh)es$|(?<=..x)es$|(?<=..[^sui])s$")
_BRITISH = re.compile(r"[ao]e(?=[a-z]{3})|(?<=[a-z]{3})our$|is(?=ation$|ed$|ing$)|(?<=..[tb])re$")
_AMERICAN = {"ies": "y", "ae": "e", "oe": "e", "our": "or", "is": "iz", "re": "er"}


def _respell(found: re.Match[str]) -> str:
    return _AMERICAN.get(found[0], "")


@lru_cache(maxsize=1 << 17)
def stem(word: str) -> str:
    """One form for a word's plural and its British spelling; empty for a stop word.

    >>> [stem(word) for word in ("arteries", "tumours", "oesophagus", "fibres", "the")]
    ['artery', 'tumor', 'esophagus', 'fiber', '']
    """
    if word in STOP_WORDS:
        return ""
    return _BRITISH.sub(_respell, _PLURAL.sub(_respell, word))


def key(name: str) -> str:
    """What normalised names share if they differ only in word order, stop words or inflection.

    >>> key("arteries of the leg") == key("leg artery")
    True
    """
    return " ".join(sorted(filter(None, map(stem, name.split())))) or name
