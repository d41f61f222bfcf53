"""Vocabularies that a caller uploads once, and then names in any number of requests.

The file lies beside the stored results, so every worker has it, also after a restart. Its name is
random, and only who knows that can use it.
"""

import os
import time
from functools import lru_cache
from pathlib import Path
from typing import TypeGuard

from ontoweld.engine.operations import STORED
from ontoweld.errors import FetchError
from ontoweld.io.documents import Document
from ontoweld.service.results import VOCABULARY, Results, new_id

_RENEW_SECONDS = 60  # A use postpones the expiry, but need not write to the disk each time.

Fields = list[tuple[str, Document | str]]


class Vocabularies:
    def __init__(self, results: Results) -> None:
        self._results = results

    def put(self, document: Document) -> str:
        """Store a file, and give its id."""
        with document.open() as file:
            self._results.store(id := new_id(), VOCABULARY, file.read())
        return id

    def remove(self, id: str) -> bool:
        """Whether there was one to remove."""
        if path := self._results.unexpired(id, VOCABULARY):
            path.unlink(missing_ok=True)
        return path is not None

    def resolved(self, fields: Fields) -> Fields:
        """The fields, with its document in the place of each `vocabulary:ID`."""
        return [
            (name, self._document(name, given.removeprefix(STORED)) if is_stored(given) else given)
            for name, given in fields
        ]

    def _document(self, field: str, id: str) -> Document:
        path = self._results.unexpired(id, VOCABULARY)
        try:
            if path:
                if time.time() - path.stat().st_mtime > _RENEW_SECONDS:
                    os.utime(path)
                return Document(field, path, digest=_digest(path))
        except FileNotFoundError:
            pass  # Another worker has just removed it.
        cause = "there is no such vocabulary, or it has expired; POST it to /vocabularies again"
        raise FetchError(cause, field)


def is_stored(given: object) -> TypeGuard[str]:
    return isinstance(given, str) and given.startswith(STORED)


@lru_cache(maxsize=1024)
def _digest(path: Path) -> bytes:
    """A stored file never changes, so a worker reads it for this only once."""
    return Document("", path).sha256()
