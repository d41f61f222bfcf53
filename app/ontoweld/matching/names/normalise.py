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
_POSSESSIVE = re.compile(r"'s(?![a-z])|\(s\)(?<=[a-z]...)|_s(?=_)(?<=[a-z]{3}..)")
_COMPARISONS = {"<=": " most ", ">=": " least ", "<": " under ", ">": " over "}
_COMPARISON = re.compile(r"[<>]=?(?= ?[0-9])")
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

STOP_WORDS = frozenset({"the", "of", "an"})


def _fold(text: str) -> str:
    """Without accents, ligatures and the punctuation of other scripts."""
    text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    text = text.replace("≤", "<=").replace("≥", ">=")
    text = _HUMP.sub(r" \g<0>", text).casefold()
    text = _IDEOGRAPH.sub(r" \g<0> ", _SPECIAL.sub(lambda m: _LETTERS[m[0]], text))
    # Vowel signs (of Devanagari or Thai, say) belong to their word, though `\w` lacks them.
    return _OTHER.sub(lambda m: m[0] if unicodedata.category(m[0])[0] == "M" else " ", text)


def normalise_all(texts: Sequence[str]) -> list[str]:
    """Lower-case words with one space between. All names pass each pattern at once, for speed.

    >>> normalise_all(["Crohn's_Disease", "hasXMLTitle", "Größe (Typ II)", "5th rib", "α-helix"])
    ['crohn disease', 'has xml title', 'grosse typ 2', '5 rib', 'alpha helix']
    """
    if not texts:
        return []
    cut = [name[:MAX_NAME_CHARACTERS].replace("\n", " ") for name in texts]
    if foreign := [place for place, name in enumerate(cut) if not name.isascii()]:
        folded = _fold("\n".join([cut[place] for place in foreign])).split("\n")
        for place, name in zip(foreign, folded, strict=True):
            cut[place] = name
    text = "\n".join(cut)
    text = _HUMP.sub(lambda found: " " + found[0], text).lower()
    text = _MINUS.sub(" minus ", _PLUS.sub(" plus ", _POSSESSIVE.sub("", text)))
    text = _COMPARISON.sub(lambda found: _COMPARISONS[found[0]], text)
    text = " ".join(_DIGITS.split(text)).translate(_ASCII_PUNCTUATION)
    plain_words = _NUMBERS.keys().isdisjoint
    return [
        " ".join(words if plain_words(words) else map(_NUMBERS.get, words, words))
        for words in map(str.split, text.split("\n"))
    ]


def normalise(text: str) -> str:
    """
    >>> normalise("Type_IV  Collagen")
    'type 4 collagen'
    """
    return normalise_all([text])[0]


_PLURAL = re.compile(r"(?<=..[^aeiou])ies$|(?<=ss|ch|sh)es$|(?<=..x)es$|(?<=..[^sui])s$")
_BRITISH = re.compile(r"[ao]e(?=[a-z]{3})|(?<=[a-z]{3})our$|is(?=ation$|ed$|ing$)|(?<=..[tb])re$")
_NOT_PLURAL = frozenset({"news", "aids", "lens", "means", "arms", "goods", "does"})
_AMERICAN = {"ies": "y", "ae": "e", "oe": "e", "our": "or", "is": "iz", "re": "er"}


def _respell(found: re.Match[str]) -> str:
    return _AMERICAN.get(found[0], "")


@lru_cache(maxsize=1 << 17)
def stem(word: str) -> str:
    """One form for a word's plural and its British spelling.

    >>> [stem(word) for word in ("arteries", "tumours", "oesophagus", "fibres", "news")]
    ['artery', 'tumor', 'esophagus', 'fiber', 'news']
    """
    if word in _NOT_PLURAL:
        return word
    return _BRITISH.sub(_respell, _PLURAL.sub(_respell, word))


def key(name: str) -> str:
    """What normalised names share if they differ only in word order, stop words or inflection.

    >>> key("arteries of the leg") == key("leg artery")
    True
    """
    return " ".join(sorted(stem(word) for word in name.split() if word not in STOP_WORDS)) or name
