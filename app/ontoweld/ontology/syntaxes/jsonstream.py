"""A large JSON document, decoded a value at a time."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from ontoweld.errors import InputError, ParseError
from ontoweld.ontology.syntaxes.text import MAX_TOKEN, too_deep, too_long

_SPACE = re.compile(r"[ \t\r\n]*")
_SEPARATOR = re.compile(r"[ \t\r\n]*,[ \t\r\n]*(?=[^ \t\r\n])")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


class JsonStream:
    """A cursor. After each key or element that it announces, the caller reads one value."""

    def __init__(self, texts: Iterable[str], field: str) -> None:
        self._texts, self._field = iter(texts), field
        self._text, self._at, self._lines = "", 0, 1
        self._decode = json.JSONDecoder(strict=False).raw_decode
        self._surrogates = False

    def _fill(self) -> bool:
        """Double what is left to read, so that retrying a long value stays linear."""
        parts = [self._text[self._at :]]
        added = 0
        for text in self._texts:
            parts.append(text)
            if (added := added + len(text)) > len(parts[0]):
                break
        if added:
            self._lines += self._text.count("\n", 0, self._at)
            self._text, self._at = "".join(parts), 0
            self._surrogates = bool(_SURROGATE.search(self._text))
        return added > 0

    def error(self, cause: str) -> InputError:
        line = self._lines + self._text.count("\n", 0, self._at)
        return ParseError(cause, self._field, line)

    def peek(self) -> str:
        """The next character that is not white space; empty at the end."""
        while True:
            space = _SPACE.match(self._text, self._at)
            self._at = space.end() if space else self._at
            if self._at < len(self._text) or not self._fill():
                return self._text[self._at : self._at + 1]

    def _take(self, expected: str) -> str:
        if not (found := self.peek()):
            raise self.error("broken JSON: the file is truncated")
        if found not in expected:
            raise self.error(f"broken JSON: expected {' or '.join(expected)} but found {found!r}")
        self._at += 1
        return found

    def value(self) -> Any:
        if self._text[self._at : self._at + 1] != "{":
            self.peek()
        while True:
            try:
                value, end = self._decode(self._text, self._at)
            except json.JSONDecodeError as error:
                at_end = error.pos > len(self._text) - 12 or error.msg.startswith("Unterminated")
                if at_end and len(self._text) - self._at > MAX_TOKEN:
                    raise too_long("a JSON value", self._field) from None
                if at_end and self._fill():
                    continue
                self._at = error.pos
                closes = self._text[error.pos :].startswith(("}", "]"))
                cause = (
                    f"the file is truncated ({error.msg})" if at_end and not closes else error.msg
                )
                raise self.error(f"broken JSON: {cause}") from None
            except RecursionError:
                raise too_deep(self._field) from None
            except ValueError:
                raise self.error("broken JSON: a number is too long") from None
            if type(value) in (int, float) and end > len(self._text) - 3 and self._fill():
                continue
            if self._surrogates and _SURROGATE.search(self._text, self._at, end):
                # Half a surrogate pair is valid JSON, but text that cannot be written again.
                value = json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
            self._at = end
            return value

    def keys(self) -> Iterator[str]:
        self._take("{")
        if self.peek() == "}":
            self._at += 1
            return
        while True:
            if self.peek() != '"':
                self._take('"')
            key = self.value()
            self._take(":")
            yield key
            if self._take(",}") == "}":
                return

    def elements(self) -> Iterator[None]:
        if self.peek() == "n" and self.value() is None:
            return
        self._take("[")
        if self.peek() == "]":
            self._at += 1
            return
        while True:
            yield
            if separator := _SEPARATOR.match(self._text, self._at):
                self._at = separator.end()
            elif self._take(",]") == "]":
                return

    def end(self) -> None:
        if self.peek():
            raise self.error("broken JSON: there is more after the end of the document")

    def skip(self) -> None:
        for _ in self.elements() if self.peek() == "[" else [None]:
            self.value()
