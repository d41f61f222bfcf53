"""The vocabularies in one ontology: its own terms, and each set that it imports."""

import re
from collections.abc import Container
from string import digits

from ontoweld.ontology.identifiers import namespace

_ID_SPACE = re.compile(r"[A-Z]{2,}[_:](?=\d+$)")
_NUMBERED_FOLDER = re.compile(r"/\d+(?=[/#])")


class Vocabularies:
    """Gives what the IRIs of one vocabulary share. An IRI below an entity's goes with that entity.

    >>> vocabulary = Vocabularies(["https://example.org/T1055"])
    >>> vocabulary("https://identifiers.org/CL:0000540"), vocabulary("https://example.org/T1055/011")
    ('https://identifiers.org/CL:', 'https://example.org/')
    """

    def __init__(self, entities: Container[str]) -> None:
        self._entities = entities
        self._by_stem: dict[str, str] = {}

    def __call__(self, iri: str) -> str:
        # Most IRIs differ from many others only in their last number.
        stem = iri.rstrip(digits)
        if stem not in self._by_stem:
            self._by_stem[stem] = self._find(f"{stem}0")
        return self._by_stem[stem]

    def _find(self, iri: str) -> str:
        space = namespace(iri)
        if id_space := _ID_SPACE.match(iri, len(space)):
            space += id_space[0]
        while space.endswith("/") and space[:-1] in self._entities:
            space = namespace(space)
        return _NUMBERED_FOLDER.sub("/0", space)
