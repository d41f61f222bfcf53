"""A basis: a digest that stands for a request's files, so that later ones need not send them."""

import hashlib
from collections.abc import Callable, Sequence
from typing import TypeVar

from ontoweld.engine.reading import Reader
from ontoweld.errors import InputError
from ontoweld.io.documents import Document

T = TypeVar("T")


def by_basis(
    reader: Reader,
    prepare: Callable[[], T],
    size: Callable[[T], int],
    required: Sequence[str],
    optional: Sequence[str] = (),
) -> tuple[T, str | None]:
    """What `prepare` makes of these fields, and the basis under which this process caches that.

    Inputs that are no files have no basis. Raises InputError if a `required` field is missing, or
    if the request has only a basis and that is not in the cache.
    """
    request, cache = reader.request, reader.engine.cache
    fields = [*required, *optional]

    def refuse() -> T:
        raise InputError(f"not in this process's cache; send {', '.join(fields)}", "basis")

    if not any(map(request.all, fields)):
        (given,) = request.all("basis")
        assert isinstance(given, Document)
        with given.open() as file:
            basis = file.read(2 * hashlib.sha256().digest_size).decode("latin-1")
        return cache.get((request.operation.name, basis), refuse, size), basis

    for field in required:
        if not request.all(field):
            raise InputError(f"missing; give {', '.join(required)}, or only basis", field)
    options = request.options
    parts: list[object] = [options.label_properties, options.follow_imports]
    for field in fields:
        for given in request.all(field):
            if not isinstance(given, Document):
                return prepare(), None
            parts += [field, given.sha256(), given.url]
    basis = hashlib.sha256(repr(parts).encode()).hexdigest()
    if options.follow_imports:  # An import can change while the file that names it stays the same.
        cache.discard((request.operation.name, basis))
    return cache.get((request.operation.name, basis), prepare, size), basis
