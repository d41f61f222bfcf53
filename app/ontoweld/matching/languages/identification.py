"""Which language each name is in, where no tag says so."""

from collections.abc import Container, Sequence

import numpy as np

from ontoweld.matching.languages.reading import Reader
from ontoweld.matching.languages.spelling import words_of
from ontoweld.matching.models.glossaries import Glossaries
from ontoweld.matching.names.normalise import key, normalise_all, stem

ENGLISH = "en"
_SAMPLE = 200  # names; their words tell a language beyond doubt
_SHORTEST_WORD = 2
_PLAINLY_ENGLISH = 0.7  # the share of English words; French labels reach a half
_RECOGNISED = 0.4  # the share of words that a glossary must list; of Latin taxa none lists a third
_LEAD = 2  # times as many words that are only foreign as words that are only English
_FEWEST_WORDS = 2  # that are only foreign, since a single one may be a name


def sample(rows: np.ndarray) -> list[int]:
    """Some of the rows, evenly spread."""
    return rows[:: len(rows) // _SAMPLE + 1].tolist()  # type: ignore[no-any-return]


def language_of(names: Sequence[str], glossaries: Glossaries) -> str | None:
    """The language of these names taken together; None if their words do not tell."""
    words = [
        word
        for name in words_of(names)
        for word in name
        if word.isalpha() and (len(word) >= _SHORTEST_WORD or not word.isascii())
    ]
    english = np.array([stem(word) in glossaries.english_stems for word in words], bool)
    if not words or english.mean() >= _PLAINLY_ENGLISH:
        return ENGLISH if words else None
    known = {
        glossary.language: np.array(
            [word in glossary.entries or bool(glossary.parts_of(word)) for word in words]
        )
        for glossary in glossaries
    }
    best = max(known, key=lambda language: known[language].sum())
    only_foreign, only_english = (known[best] & ~english).sum(), (english & ~known[best]).sum()
    if known[best].mean() >= _RECOGNISED and only_foreign >= max(
        _LEAD * only_english, _FEWEST_WORDS
    ):
        return best
    return ENGLISH if only_english > only_foreign else None


def found_as_written(
    names: Sequence[str], others: Container[str], language: str, glossaries: Glossaries
) -> bool:
    """Whether translating these names would lose more namesakes on the other side than it finds.

    Latin terms and proper names look like some `language`, and this is what gives them away.
    `others` has the `key` of each name of the other side.
    """
    read = Reader(glossaries.get(language), glossaries.english_stems)
    glosses = [" ".join(unit.senses[0][0] for unit in whole) for whole, *_ in read(names)]
    keys = [list(map(key, normalise_all(texts))) for texts in (names, glosses)]
    written, translated = (np.array([each in others for each in own], bool) for own in keys)
    # "Hotel" is found either way, and says nothing.
    lost, gained = written & np.not_equal(keys[0], keys[1]), translated & ~written
    return bool(lost.sum() > gained.sum() and written.sum() >= _FEWEST_WORDS)
