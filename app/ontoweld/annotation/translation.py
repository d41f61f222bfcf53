"""English glosses for a list of terms whose language the vocabulary does not speak."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ontoweld.annotation.index import Index
from ontoweld.annotation.negation import sign_in_words, still_denied
from ontoweld.annotation.tidying import bracketed, is_placeholder, one_gender, tidied
from ontoweld.matching.languages.glossing import English, Gloss, Glosser
from ontoweld.matching.languages.identification import (
    ENGLISH,
    found_as_written,
    language_of,
    sample,
)
from ontoweld.matching.languages.reading import Reader
from ontoweld.matching.languages.translation import SPOKEN, UNDERSTOOD, shares_named_in
from ontoweld.matching.models.encoder import Encoder
from ontoweld.matching.models.matcher import Matcher
from ontoweld.matching.names.entries import language_bit
from ontoweld.matching.names.normalise import (
    MAX_NAME_CHARACTERS,
    key,
    normalise,
    normalise_all,
    stem,
)
from ontoweld.ontology.arrays import Floats

_SAME_LANGUAGE = 0.7  # a vocabulary that has this share of the terms' words needs no translation
# The ranker takes a gloss for the term itself. These powers, of its confidence and of the gloss's
# likelihood, bring confidences on translated training lists near the share of right answers.
_CAUTION, _DOUBT = 1.4, 0.3


class Translated(NamedTuple):
    names: Sequence[str]
    """Those by which a term is looked up."""
    glosses: dict[str, Gloss]
    """Of these, the ones that the term did not have, by their normalised text."""


def after_translation(sure: Floats, glosses: Sequence[Gloss | None]) -> Floats:
    """The ranker's confidences, lowered for each answer that rests on a gloss."""
    powers = np.array([_CAUTION if gloss else 1 for gloss in glosses], sure.dtype)
    chances = np.array([gloss.likelihood if gloss else 1 for gloss in glosses], sure.dtype)
    return np.asarray(sure**powers * chances**_DOUBT)


@dataclass(frozen=True)
class Translation:
    read: Reader
    encoder: Encoder
    partners: English
    """The vocabulary's names, which guide the choice among a word's senses."""
    is_spoken: bool
    """Some of them are in the terms' language."""
    shared: Container[str]
    """The `key` of each name that needs no gloss: all of the vocabulary's, or none."""

    @classmethod
    def needed(
        cls, terms: Sequence[str], given: Sequence[str | None], index: Index, matcher: Matcher
    ) -> Self | None:
        """For these terms together. `given` are their language and the vocabulary's, if known.

        None unless they are in a language that has a glossary, and the vocabulary is in English.
        """
        if matcher.translator is None:
            return None
        glossaries, some = matcher.translator.glossaries, sample(np.arange(len(terms)))
        stated, texts = language_bit(given[0] or ""), [terms[at] for at in some]
        language = next((tag for tag in glossaries.languages if language_bit(tag) == stated), None)
        if not stated and not _has_the_words(index, texts):
            language = language_of(texts, glossaries)
        if language is None or language == ENGLISH:
            return None
        own, english = shares_named_in(index.vocabulary, (language, ENGLISH), given[1], glossaries)
        if own >= UNDERSTOOD or english < SPOKEN:
            return None
        read = Reader(glossaries.get(language), glossaries.english_stems)
        partners = English.of(list(dict.fromkeys(index.phrases.texts)), matcher.encoder)
        keys = set() if stated else set(map(key, partners.texts))
        shared = keys if found_as_written(texts, keys, language, glossaries) else ()
        return cls(read, matcher.encoder, partners, own >= SPOKEN, shared)

    def __call__(self, terms: Sequence[Sequence[str]]) -> list[Translated]:
        """Each term's names, with the glosses of its first."""
        firsts = [
            one_gender(sign_in_words(names[0].strip()[:MAX_NAME_CHARACTERS])) for names in terms
        ]
        glosser = Glosser(list(self.read(list(map(tidied, firsts)))), self.encoder)
        glosses = glosser.plain(), glosser.guided(self.partners)
        return [
            self._with(names, [_with_bracket(gloss, bracket) for gloss in (plain, *guided)])
            for names, bracket, plain, guided in zip(
                terms, self._brackets(firsts), *glosses, strict=True
            )
        ]

    def _brackets(self, names: Sequence[str]) -> list[str]:
        """In English, what each name has in brackets: it may narrow the name, or deny it."""
        texts = list(map(bracketed, names))
        if not (distinct := list(dict.fromkeys(filter(None, texts)))):
            return texts
        glosses = Glosser(list(self.read(distinct)), self.encoder).plain()
        english = {text: gloss.text for text, gloss in zip(distinct, glosses, strict=True)}
        return [english.get(text, "") for text in texts]

    def _with(self, names: Sequence[str], glosses: Sequence[Gloss]) -> Translated:
        term = normalise(names[0])
        glosses = [gloss._replace(text=still_denied(gloss.text, term)) for gloss in glosses]
        texts = normalise_all([gloss.text for gloss in glosses])
        made = dict(zip(texts[::-1], glosses[::-1], strict=True))  # the first of equal ones stays
        made.pop("", None)
        if not made or is_placeholder(names[0]) or key(term) in self.shared:
            return Translated(names, {})
        # A lone word may be a false friend. A phrase that English has too is English.
        stays = self.is_spoken or " " in term or term in made or names[0].isupper()
        made.pop(term, None)
        return Translated([*(gloss.text for gloss in made.values()), *names[not stays :]], made)


def _with_bracket(gloss: Gloss, bracket: str) -> Gloss:
    return gloss._replace(text=f"{gloss.text} ({bracket})") if gloss.text and bracket else gloss


def _has_the_words(index: Index, texts: Sequence[str]) -> bool:
    words = [word for word in " ".join(normalise_all(texts)).split() if word.isalpha()]
    known = sum(stem(word) in index.dictionary.numbers for word in words)
    return known >= _SAME_LANGUAGE * len(words)
