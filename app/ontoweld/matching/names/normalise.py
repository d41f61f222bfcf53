"""Names reduced to lower-case words, and words to stems."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

# Longer names are descriptions; their start is enough, and bounds the cost of comparing them.
MAX_NAME_CHARACTERS = 400

# Patterns start with a plain character or set where they can: `re` finds those far faster.
_ACCENTS = re.compile("[\u0300-\u036f]")
_LETTERS = {"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ı": "i", "’": "'", "′": "'"}
_LETTERS |= {"α": " alpha ", "β": " beta ", "γ": " gamma ", "δ": " delta ", "κ": " kappa "}
# A Greek letter is spelled out only as a symbol, not inside a Greek word.
_SPECIAL = re.compile("[øæœłđı’′]|[αβγδκ](?<![α-ω].)(?![α-ω])")
_IDEOGRAPH = re.compile("[\u3400-\u9fff]")
# Where camel case starts a word: not in mRNA or NaCl, but in XMLFile and dateOfBirth.
_HUMP = re.compile(
    r"[A-Z](?:(?<=[a-z][a-z].)|(?<=[A-Z].|(?<=O)[fnr].|(?<=I)[dns].|(?<=A)[nst].|(?<=T)o.|(?<=B)y.)"
    r"(?=[a-z][a-z]))"
)
_POSSESSIVE = re.compile(r"'s(?![a-z])|\(s\)(?<=[a-z]...)|_s(?=_)(?<=[a-z]{3}..)")
_SYMBOLS = {"<=": " most ", ">=": " least ", "<": " under ", ">": " over "}
_SYMBOLS |= {"%": " percent ", "&": " and "}
_SYMBOL = re.compile(r"[<>%&](?:(?<=[%&])|=?(?= ?[0-9]))")
_PADDING = re.compile(r"0(?<![0-9.,:].)0*(?=[0-9])")  # somite 03, but not 1.03 or 1,000
_DIGITS = re.compile(r"([0-9][0-9]*)(?:(?:st|nd|rd|th)\b)?")
# Signs that are no punctuation: Ca2+, CD4-, C++, blood group A-, (-)-limonene, -5 degrees.
_PLUS = re.compile(r"\+(?:(?<=[^\s(].)|(?=[)/]))")
_MINUS = re.compile(
    r"-(?:(?<=[0-9].)(?=\)|$| (?!and|or|to))|(?<=[a-z(/].)(?=\)|$)|(?<![^\s(].)(?=[0-9]))", re.M
)
_PUNCTUATION = bytes(c for c in range(128) if not chr(c).isalnum() and c != 10)
_PUNCTUATION_TO_SPACES = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))
_OTHER = re.compile(r"[^\w\x00-\x7f]")

_ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii", "xiii", "xiv"]
_ROMAN += ["xv", "xvi", "xvii", "xviii", "xix", "xx"]
_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"]
_ORDINALS += ["tenth", "eleventh", "twelfth"]
_CARDINALS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_CARDINALS += ["eleven", "twelve"]
_NUMBERS = {
    word: str(n) for words in (_ROMAN, _ORDINALS, _CARDINALS) for n, word in enumerate(words, 1)
}
del _NUMBERS["one"]  # also the ending of a ketone's name: propan-2-one
del _NUMBERS["x"]  # far more often a letter: X-linked, X-ray

STOP_WORDS = frozenset({"the", "of", "an"})
PREPOSITIONS = frozenset("of in on at to for from by with per into after during".split())  # noqa: SIM905
CONJUNCTIONS = frozenset({"and", "or"})
LITTLE_WORDS = STOP_WORDS | PREPOSITIONS | CONJUNCTIONS


def _fold(text: str) -> str:
    """Without accents, ligatures and the punctuation of other scripts."""
    text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    text = text.replace("≤", "<=").replace("≥", ">=").replace("−", "-").replace("±", "+/-")
    text = _HUMP.sub(r" \g<0>", text).casefold()
    text = _IDEOGRAPH.sub(r" \g<0> ", _SPECIAL.sub(lambda m: _LETTERS[m[0]], text))
    # Vowel signs (of Devanagari or Thai, say) belong to their word, though `\w` lacks them.
    return _OTHER.sub(lambda m: m[0] if unicodedata.category(m[0])[0] == "M" else " ", text)


def normalise_all(texts: Sequence[str], *, numbers: bool = True) -> list[str]:
    """Lower-case words with one space between. All names pass each pattern at once, for speed.

    With `numbers`, English number words and Roman numerals become digits.

    >>> normalise_all(["Crohn's_Disease", "hasXMLTitle", "Größe (Typ II)", "5th rib", "α-helix"])
    ['crohn disease', 'has xml title', 'grosse typ 2', '5 rib', 'alpha helix']
    >>> normalise_all(["dateOfBirth", "isInBuilding", "NaCl", "somite 03", "1.03"])
    ['date of birth', 'is in building', 'nacl', 'somite 3', '1 03']
    >>> normalise_all(["(+)-carvone", "(−)-carvone", "group O-", "-5 to 5", "two-way", "R&D"])
    ['plus carvone', 'minus carvone', 'group o minus', 'minus 5 to 5', '2 way', 'r and d']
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
    text = _SYMBOL.sub(lambda found: _SYMBOLS[found[0]], text)
    text = " ".join(_DIGITS.split(_PADDING.sub("", text)))
    text = text.encode().translate(_PUNCTUATION_TO_SPACES).decode()  # as bytes, far faster
    plain_words = _NUMBERS.keys().isdisjoint
    return [
        " ".join(words if not numbers or plain_words(words) else map(_NUMBERS.get, words, words))
        for words in map(str.split, text.split("\n"))
    ]


def normalise(text: str) -> str:
    """
    >>> normalise("Type_IV  Collagen")
    'type 4 collagen'
    """
    return normalise_all([text])[0]


_PLURAL = re.compile(r"(?<=..[^aeiou])ies$|(?<=ss|ch|sh)es$|(?<=..x)es$|(?<=..[^sui])s$")
_BRITISH = re.compile(
    r"ae(?=[a-z]{3})|oe(?=[a-z]{3})|our$(?<=[a-z]{6})|is(?=ation$|ed$|ing$)|re$(?<=..[tb]re)"
)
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
    singular = _PLURAL.sub(_respell, word) if word.endswith("s") else word
    return _BRITISH.sub(_respell, singular)


def key(name: str) -> str:
    """What normalised names share if they differ only in word order, stop words or inflection.

    >>> key("arteries of the leg") == key("leg artery")
    True
    """
    return " ".join(sorted(stem(word) for word in name.split() if word not in STOP_WORDS)) or name


def by_sound(text: str) -> str:
    """One spelling for letters that languages and bad spellers exchange.

    >>> by_sound("zytologie"), by_sound("cytology"), by_sound("phlebitis")
    ('citologie', 'citologi', 'flebitis')
    """
    for letters, sound in (("ph", "f"), ("th", "t"), ("k", "c"), ("z", "c"), ("y", "i")):
        text = text.replace(letters, sound)
    return text
