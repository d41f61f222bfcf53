"""The ways in which a call can fail that its caller can do something about."""

import errno

# How PyTorch on a CPU and on a GPU, C++, `threading` and the loader of libraries report it.
_OUT_OF_MEMORY = (
    "can't allocate memory",
    "out of memory",
    "bad_alloc",
    "can't start new thread",
    "failed to map segment",
)


class OntoweldError(Exception):
    """A failure whose message is written for the user."""


class InputError(OntoweldError, ValueError):
    """Something is wrong with one of the caller's inputs.

    >>> str(InputError("unexpected end of file", field="source", line=12))
    'source, line 12: unexpected end of file'
    """

    def __init__(self, cause: str, field: str | None = None, line: int | None = None) -> None:
        super().__init__(cause, field, line)
        self.cause, self.field, self.line = cause, field, line

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.field, f"line {self.line}" if self.line else None]))
        return f"{place}: {self.cause}" if place else self.cause


class ParseError(InputError):
    """The content is not a readable ontology or alignment."""


class LimitError(InputError):
    """The input is past a stated limit; the cause names the setting."""


class FetchError(InputError):
    """A URL or path could not be read."""


class RefusedError(FetchError):
    """The URL policy forbids this location; the cause names the setting."""


class ModelError(OntoweldError):
    """Weights are missing or do not fit this release, or the device is not there."""


class CancelledError(OntoweldError):
    """The caller no longer wants the answer."""


def is_out_of_memory(error: BaseException) -> bool:
    """Whether an error means that memory ran out. Only Python itself says so by its type."""
    if isinstance(error, OSError) and error.errno:
        return error.errno == errno.ENOMEM
    if isinstance(error, RuntimeError | ImportError | OSError):
        return any(words in str(error) for words in _OUT_OF_MEMORY)
    return isinstance(error, MemoryError)
