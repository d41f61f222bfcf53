"""The ways in which a call can fail that its caller can do something about."""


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
