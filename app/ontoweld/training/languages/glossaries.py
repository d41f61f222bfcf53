"""Making every language's glossary, small enough to be bundled."""

import logging
from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from pathlib import Path

from ontoweld.matching.languages.glossary import MOST_TERMS, Endings, Glossary, Senses
from ontoweld.matching.names.prefixes import contrary
from ontoweld.ontology.arrays import Floats
from ontoweld.ontology.model import Ontology
from ontoweld.training.languages import parallel
from ontoweld.training.languages.dictionaries import from_dictionaries
from ontoweld.training.languages.estimation import Taught, estimate, nearest_terms
from ontoweld.training.languages.words import common_words, endings_of
from ontoweld.training.packages import wordnet_pairs

log = logging.getLogger(__name__)

LANGUAGES = ("de", "fr", "es", "it", "pt", "nl", "cs", "ru", "zh", "ar")
# The teacher is told no language, and takes "Gift" and "pain" for English unless an article leads.
_ARTICLES = {"de": "das", "fr": "le", "es": "el", "it": "il", "pt": "o", "nl": "het", "cs": "ten"}

Teacher = Callable[[str, Sequence[str]], Floats]
"""From a language and some of its texts to their vectors."""


def taught_words(language: str, english: Taught, teacher: Teacher) -> Taught:
    words, spelt_as_english = common_words(language), set(english.words)
    article = _ARTICLES.get(language)
    asked = [
        f"{article} {word}" if article and word.lower() in spelt_as_english else word
        for word in words
    ]
    return Taught(words, teacher(language, asked))


def texts_of(
    language: str, vocabularies: Iterable[Ontology], packages: Path | None, usable: parallel.Filter
) -> list[parallel.Parallel]:
    texts = [*parallel.from_texts(language), *parallel.from_labels(language, vocabularies)]
    if packages:
        texts += [
            *parallel.from_packages(language, packages),
            *from_dictionaries(language, packages),
        ]
    return usable(texts)


def look_alikes(language: str, usable: parallel.Filter) -> list[tuple[str, str]]:
    """The false friends that may be learned, each with the English word that it does not mean."""
    pairs = [(pair.foreign, alike) for pair, alike in parallel.false_friends(language)]
    return usable(pairs, differ=True)


def without_opposites(senses: Senses, antonyms: Container[tuple[str, str]]) -> Senses:
    """Less those that say the opposite of the likeliest.

    The teacher finds "son" near "Tochter", and an alignment links "valide" to "invalid".
    """
    first = senses[0][0]
    return [
        (term, chance)
        for term, chance in senses
        if (min(first, term), max(first, term)) not in antonyms
        and not contrary(first.replace(" ", ""), term.replace(" ", ""))
    ]


def with_shared_terms(
    senses: Mapping[str, Mapping[str, Senses]], endings: Mapping[str, Endings]
) -> list[Glossary]:
    """The glossaries, with one list of English terms, the most used first."""
    uses = Counter(
        term for entries in senses.values() for own in entries.values() for term, _ in own
    )
    english = sorted(uses, key=lambda term: (-uses[term], term))[:MOST_TERMS]
    kept = set(english)
    return [
        Glossary.from_senses(
            language,
            {
                key: left
                for key, own in entries.items()
                if (left := [s for s in own if s[0] in kept])
            },
            english,
            endings[language],
        )
        for language, entries in senses.items()
    ]


def train_glossaries(
    english: Taught,
    teacher: Teacher,
    vocabularies: Iterable[Ontology],
    packages: Path | None,
    usable: parallel.Filter,
) -> list[Glossary]:
    senses, endings = {}, {language: endings_of(language) for language in LANGUAGES}
    antonyms = set(usable(wordnet_pairs(packages / "nltk", "!"))) if packages else set()
    for language in LANGUAGES:
        prior = nearest_terms(taught_words(language, english, teacher), english)
        texts = texts_of(language, vocabularies, packages, usable)
        estimated = estimate(
            language, prior, texts, endings[language], look_alikes(language, usable)
        )
        senses[language] = {key: without_opposites(own, antonyms) for key, own in estimated.items()}
        log.info(
            "%s: %d entries, from %d translations", language, len(senses[language]), len(texts)
        )
    return with_shared_terms(senses, endings)
