"""Words that turn a term, or a part of it, into its denial. Texts are normalised, names not."""

import re
from collections.abc import Sequence

import numpy as np

from ontoweld.matching.names.normalise import normalise
from ontoweld.ontology.arrays import Ints

# How notes record a finding as absent, in English too. A glossary may know only another sense.
_NOT_FOUND = r"absente?s?|ausentes?|assent[ei]|afwezig|niega|nega|neguje|verneint|ausgeschlossen"
# These deny the whole term. "Not otherwise specified" and "no 5" deny nothing.
_OF_ALL = (
    r"no(?! \d)|not(?! otherwise| elsewhere| specified| further)|never|none|nil"
    r"|(?:ca|do|does|did|is|was|has)n t|cannot"
    r"|unable|inability|absence|lack|lacking|lacks|denies|denied|deny|ruled? out"
    r"|r o|excluded|free$|free of|free from|neg(?:ative)?(?= for\b|$)|kein\w{0,2}|pas|aucune?|geen"
    rf"|{_NOT_FOUND}"
)
# These deny what follows them: "diabetes without coma" is still diabetes.
_OF_NEXT = r"non|nicht|without|w o|neg|negative|ohne|sans|sin|sem|nao|senza|niet|zonder"
_NEGATION = re.compile(
    rf" (?:(?P<all>{_OF_ALL})\b"
    rf"|(?:(?:{_OF_NEXT})\b|(?:non|nicht)(?=\w{{4}}))(?= ?(?P<next>\w*)))",
    re.MULTILINE,
)
SIGNS = ("(-)", "[-]", "(-ve)", "-ve")
"""How notes end that record a finding as absent."""
_ROOT = 4  # letters by which a denied word is recognised: smoker, smoking


def negations(texts: Sequence[str]) -> Ints:
    """How many negations each text has.

    >>> negations(["no fever", "nonsmoker", "otitis not otherwise specified"]).tolist()
    [1, 1, 0]
    """
    line = "".join([f" {text}\n" for text in texts])
    ends = np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)) + 2)
    places = [found.start() for found in _NEGATION.finditer(line)]
    return np.bincount(ends.searchsorted(places, "right"), minlength=len(texts))


def sign_in_words(name: str) -> str:
    """A name as written, with a closing minus sign as a word, which normalising keeps.

    >>> sign_in_words("fever (-)"), sign_in_words("(-)-menthol")
    ('fever negative', '(-)-menthol')
    """
    start, _, last = name.rpartition(" ")
    return f"{start} negative" if start and last in SIGNS else name


def still_denied(gloss: str, term: str) -> str:
    """A normalised term's gloss, as written, with the denial that translating lost.

    >>> still_denied("absentee fever", "fievre absente"), still_denied("no fever", "niega fiebre")
    ('absentee fever absent', 'no fever')
    """
    is_lost = re.search(rf"\b(?:{_NOT_FOUND})\b", term) and not negations([normalise(gloss)])[0]
    return f"{gloss} absent" if is_lost else gloss


def denies(text: str, other: str) -> bool:
    """Whether a negation in `text` bears on what `other` says.

    >>> [denies("migraine without aura", other) for other in ("migraine", "migraine with aura")]
    [False, True]
    """
    for found in _NEGATION.finditer(text := f" {text}"):
        before, after = text[: found.start()], text[found.end() :].strip()
        if found["all"] or not found["next"] or not (before or " " in after):
            return True
        if has_root(other, found["next"]):
            return True
    return False


def has_root(text: str, word: str) -> bool:
    """Whether a word of the text starts as this one does."""
    return f" {word[:_ROOT]}" in f" {text}"
