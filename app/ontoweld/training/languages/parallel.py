"""Texts in two languages: model-written ones, vocabularies' labels, and those in packages.

The files in `texts/` are model-written and model-translated. A row has an English text and its
translations, in the languages that the file's name lists; `; ` separates several.
"""

import gettext
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from lxml import etree

from ontoweld.matching.names.normalise import key, normalise_all
from ontoweld.ontology.model import Ontology, Scope
from ontoweld.training.holdout import Holdout

T = TypeVar("T", bound=tuple[Any, ...])

TEXTS = Path(__file__).with_name("texts")

# How many sightings a pair counts as. Programs have senses of their own: a "sheet", a "cell".
_WRITTEN_WORD, _LABEL, _MESSAGE = 3.0, 1.0, 0.3
_LONGEST_MESSAGE = 7  # words; in longer ones it is hard to tell which word gives which
_LOCALES = {"pt": "pt_BR", "zh": "zh_CN"}
_CLDR_NAMES = (
    ("main", ".//territory"),
    ("main", ".//languages/language"),
    ("main", ".//unitLength[@type='long']/unit"),
    ("annotations", ".//annotation[@type='tts']"),
)
_HOTKEY = re.compile(r"\([_~]\w\)|[_~]")


class Parallel(NamedTuple):
    foreign: str
    english: str
    weight: float
    is_entry: bool = True
    """It is from a dictionary, and not a label or a message, whose words are aligned."""


class Filter:
    """Passes the translations that no figure is reported on."""

    def __init__(self, pairs: Holdout, names: set[str]) -> None:
        self._pairs, self._names = pairs, names

    def __call__(self, pairs: Sequence[T], differ: bool = False) -> list[T]:
        """Those of the rows, each a foreign text and its English, that may be learned from.

        Equal spellings give no answer away, unless the lesson is that they `differ` in meaning.
        """
        sides = (normalise_all([pair[side] for pair in pairs]) for side in (0, 1))
        return [
            pair
            for pair, first, second in zip(pairs, *sides, strict=True)
            if first
            and second
            and self._names.isdisjoint([key(first), key(second)])
            and ((first == second and not differ) or not self._pairs.holds([first], [second]))
        ]


def written(kind: str, language: str, folder: Path = TEXTS) -> Iterator[tuple[str, str, str]]:
    """The translation, the English and the heading in each row of the files of one kind."""
    for path in sorted(folder.glob(f"{kind}-*.tsv")):
        if language in (languages := path.stem.split("-")[1:]):
            heading = ""
            for line in path.read_text(encoding="utf-8").splitlines():
                if line.startswith("#"):
                    heading = line.lstrip("# ")
                elif translation := (cells := line.split("\t"))[1 + languages.index(language)]:
                    yield translation, cells[0], heading


def false_friends(language: str, folder: Path = TEXTS) -> Iterator[tuple[Parallel, str]]:
    """Words with their true translations, and the English words that they only look like."""
    for path in folder.glob(f"friends-{language}.tsv"):
        for line in path.read_text(encoding="utf-8").splitlines():
            if not line.startswith("#"):
                foreign, english, alike = line.split("\t")
                yield Parallel(foreign, english, _WRITTEN_WORD), alike


def little_words(language: str, folder: Path = TEXTS) -> Iterator[tuple[str, list[str]]]:
    """Articles, prepositions and auxiliaries, each with its senses; "" stands for none."""
    for line in (folder / "grammar.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith(f"{language}\t"):
            _, senses, words = line.split("\t")
            yield from (
                (word, [sense.strip("-") for sense in senses.split()]) for word in words.split()
            )


def from_texts(language: str) -> Iterator[Parallel]:
    for translations, english, _ in written("words", language):
        for rank, foreign in enumerate(translations.split("; "), 1):
            yield Parallel(foreign, english, _WRITTEN_WORD / rank)
    yield from (
        Parallel(foreign, english, _LABEL, False)
        for foreign, english, _ in written("phrases", language)
    )
    yield from (pair for pair, _ in false_friends(language))


def from_labels(language: str, vocabularies: Iterable[Ontology]) -> Iterator[Parallel]:
    for names in (vocabulary.names for vocabulary in vocabularies):
        labels: dict[int, dict[str, str]] = defaultdict(dict)
        for entity, text, scope, tag in zip(
            names.entity.tolist(), names.text, names.scope.tolist(), names.language, strict=True
        ):
            if scope == Scope.LABEL:
                labels[entity].setdefault(tag[:2], text)
        yield from (
            Parallel(own[language], own["en"], _LABEL, False)
            for own in labels.values()
            if {language, "en"} <= own.keys()
        )


def from_packages(language: str, folder: Path) -> Iterator[Parallel]:
    """Whichever of LibreOffice's messages and Unicode's CLDR are in `folder`."""
    seen = set()
    for path in sorted(
        folder.glob(f"libreoffice/{_LOCALES.get(language, language)}/LC_MESSAGES/*.mo")
    ):
        with path.open("rb") as file:
            messages = gettext.GNUTranslations(file)._catalog  # type: ignore[attr-defined]
        for source, text in messages.items():
            english = (
                _HOTKEY.sub("", source.rpartition("\x04")[2]) if isinstance(source, str) else ""
            )
            foreign = _HOTKEY.sub("", text)
            if (
                english != foreign
                and english.count(" ") < _LONGEST_MESSAGE
                and (english, foreign) not in seen
            ):
                seen.add((english, foreign))
                yield Parallel(foreign, english, _MESSAGE, is_entry=False)
    english_names = _cldr_names(folder, "en")
    for code, name in _cldr_names(folder, language).items():
        if code in english_names:
            yield Parallel(name, english_names[code], _LABEL, False)


def _cldr_names(folder: Path, language: str) -> dict[str, str]:
    """The names of countries, languages and units, and of the things that emoji show, by code."""
    names = {}
    for part, pattern in _CLDR_NAMES:
        for path in folder.glob(f"cldr/{part}/{language}.xml"):
            for node in etree.parse(path).iterfind(pattern):
                if not node.get("alt") and (
                    name := node.findtext("displayName", node.text or "").strip()
                ):
                    names[f"{node.tag} {node.get('cp') or node.get('type')}"] = name
    return names
