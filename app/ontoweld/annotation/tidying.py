"""What people write around a term and within it: codes, units, brackets, gender forms."""

import re

from rapidfuzz.distance import Prefix

_BRACKETS = re.compile(r"\s?(?:\([^()]*(?:\)|$)|\[[^\[\]]*(?:\]|$)|\{[^{}]*\})")
_IN_BRACKETS = re.compile(r"[(\[]([^()\[\]]{4,})[)\]]\W*$")
# E11.9, 250.00, HP:0001945, 15-1252.00, "3)". Not "5th", "3D", "B12" or "46,XY".
_CODE = r"(?:[A-Za-z]{1,10}[:_ ]?\d{4,}|[A-Z]{0,3}\d+(?:[.\-/]\d+)+[A-Z]?|[A-Z]\d\d+[A-Z]?|\d{2,})"
_LEADING_CODE = re.compile(
    rf"^\W*(?:(?:ICD|LOINC|SNOMED)[\w-]*:? )?"
    rf"(?:{_CODE}[\s:;|.)\]–—_-]*[\s:|_]|\w?\d+[.):]\s|\d+ [-–] )"
    r"\W*(?=[^\W\d]|\d\S)"
)
_TRAILING_CODE = re.compile(rf"(?:\s?[,;:|–—#]|\s-)\s?{_CODE}$|\s[A-Z]\d\d\.\d+$|\s#?\d{{4,}}$")
_AMOUNT = r"(?:[kmµμunpfdc]?(?:g|l|mol|m|eq|iu|u)|cells|hr?|min|sec)"
_PLAIN_UNIT = r"(?:[km]g|[cm]m|ml|mmol|mmhg|bpm|kpa|kcal|°\s?[cf]|%)"  # never a word of a name
_NUMBER = r"[<>=]?\s?\d[\d.,/]{0,9}\s?"
_UNIT = re.compile(
    rf"[\s,;:_](?:in )?(?:{_NUMBER}{_AMOUNT}|(?:{_NUMBER})?"
    rf"(?:{_PLAIN_UNIT}|(?:{_AMOUNT}|x?10\S{{1,4}})?(?:/\d*{_AMOUNT}[2²3³]?){{1,3}}))\.?$",
    re.IGNORECASE,
)
# Lehrer/in, Lehrer*innen, LehrerIn, Angestellte/r, Kaufmann/-frau, vendeur/euse, m/w/d.
_GENDER_ENDING = re.compile(
    r"(?<=[^\W\d]{3})(?:(?:/-?|[*:_·])(?:in(?:nen)?|e?r|e|n|frau|mann|a|as|euse|rice|trice|ère|ne)"
    r"|/-[^\W\d]+|(?<=[a-z])In(?:nen)?)\b|\s[mwfhd]/[mwfhd](?:/[dxi])?\b"
)
# "Na" is sodium.
_PLACEHOLDER = re.compile(
    r"\W*(?!Na\b)(?i:n(?:/|\. ?)?a|nan|null|none|unknown|tbd|not (?:applicable|available|known))\W*"
)
_LONGEST_UNIT = 30  # characters, with its number
_SHORTEST_STEM = 3  # letters that the two gender forms of a word share at their start
_UMLAUTS = str.maketrans("äöüè", "aoue")
_FEMININE = ("in", "innen", "frau", "euse", "rice", "ere", "nne", "lle", "ffe", "a", "ess", "woman")


def tidied(term: str) -> str:
    """A term without what is probably no part of its name.

    >>> [tidied(term) for term in ("E11.9 - Diabetes", "Sodium, mmol/L", "Welder (m/f/d)")]
    ['Diabetes', 'Sodium', 'Welder']
    """
    if not term.replace(" ", "").isalpha():
        term = _TRAILING_CODE.sub("", _BRACKETS.sub("", _LEADING_CODE.sub("", term)).strip())
    unit = _UNIT.search(term, len(term) - _LONGEST_UNIT)
    return term[: unit.start()].rstrip(" ,;:") if unit else term


def bracketed(term: str) -> str:
    """What `tidied` takes out with the brackets.

    >>> bracketed("Kidney (left) [biopsy]"), bracketed("Kidney")
    ('left biopsy', '')
    """
    return " ".join(" ".join(found.strip(" ()[]{}") for found in _BRACKETS.findall(term)).split())


def in_brackets(term: str) -> str:
    """What a final bracket holds, if that is longer than the rest: it may spell the rest out.

    >>> in_brackets("MI (myocardial infarction)"), in_brackets("Fever (mild)")
    ('myocardial infarction', '')
    """
    found = _IN_BRACKETS.search(term)
    return found[1] if found and len(found[1]) > found.start() else ""


def is_placeholder(text: str) -> bool:
    """Whether it only says that a value is missing.

    >>> [is_placeholder(text) for text in ("#N/A", "n.a.", "NULL", "Na", "null allele")]
    [True, True, True, False, False]
    """
    return bool(_PLACEHOLDER.fullmatch(text))


def one_gender(name: str) -> str:
    """The first form of a name that is given for two genders; any other name as it is.

    >>> [one_gender(name) for name in ("Koch/Köchin", "Maler/in - Bau", "input/output unit")]
    ['Koch', 'Maler - Bau', 'input/output unit']
    >>> one_gender("chef de rang/cheffe de rang"), one_gender("Lehrer/Lehrerin für Musik")
    ('chef de rang', 'Lehrer für Musik')
    """
    name = _GENDER_ENDING.sub("", name)
    if name.count("/") != 1:
        return name
    first, second = (half.split() for half in name.split("/"))
    for size in range(min(len(first), len(second)), 0, -1):
        forms = list(zip(first[-size:], second, strict=False))
        if all(_same_word(*pair) for pair in forms):
            return " ".join(first + second[size:])
    return name


def _same_word(masculine: str, feminine: str) -> bool:
    one, other = masculine.lower().translate(_UMLAUTS), feminine.lower().translate(_UMLAUTS)
    stem = Prefix.similarity(one, other)
    alike = stem >= max(_SHORTEST_STEM, len(one) - len("mann"))
    return other in (one, f"{one}e", one.removesuffix("r")) or (alike and other.endswith(_FEMININE))
