"""The glossaries of all languages, as a weights file holds them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Self

from ontoweld.inference import weights
from ontoweld.matching.languages.glossary import Glossary, packed, unpacked
from ontoweld.matching.names.lazy import lazy
from ontoweld.matching.names.normalise import stem

NAME = "glossaries"


class Glossaries:
    """Each is unpacked when it is first needed."""

    def __init__(self, arrays: weights.Arrays, languages: Sequence[str]) -> None:
        self._arrays, self.languages = arrays, languages
        self.get = cache(lambda language: Glossary.from_arrays(language, arrays, self._english))

    @classmethod
    def load(cls, folder: Path | None = None) -> Self:
        arrays, config = weights.load(NAME, folder)
        return cls(arrays, config["languages"])

    @staticmethod
    def save(
        glossaries: Sequence[Glossary],
        common: Sequence[str],
        folder: Path,
        config: Mapping[str, Any],
    ) -> None:
        """They share their English terms. By the `common` words, English is recognised."""
        english = glossaries[0].english
        arrays = {name: part for each in glossaries for name, part in each.to_arrays().items()}
        arrays["english"] = packed("\n".join(english).encode())
        arrays["stems"] = packed(
            "\n".join(sorted({stem(term) for term in common if " " not in term})).encode()
        )
        weights.save(
            NAME, folder, arrays, {**config, "languages": [each.language for each in glossaries]}
        )

    def __iter__(self) -> Iterator[Glossary]:
        return map(self.get, self.languages)

    @lazy
    def _english(self) -> list[str]:
        return unpacked(self._arrays["english"]).decode().split("\n")

    @lazy
    def english_stems(self) -> frozenset[str]:
        """Those of the common English words."""
        return frozenset(unpacked(self._arrays["stems"]).decode().split("\n"))
