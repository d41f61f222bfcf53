"""Reading a request's fields from any of the three encodings, and its query parameters."""

import asyncio
import json
import re
from collections.abc import AsyncIterator, Iterator
from typing import Any, Self, get_origin
from urllib.parse import parse_qsl

from python_multipart import MultipartParser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import parse_options_header
from starlette.datastructures import Headers, QueryParams
from starlette.exceptions import HTTPException
from starlette.requests import Request

from ontoweld.engine.operations import PARAMETERS, Operation
from ontoweld.engine.parameters import option_name, read_options
from ontoweld.errors import CancelledError, InputError, LimitError
from ontoweld.io.documents import Document
from ontoweld.io.fetch import Spool
from ontoweld.io.fetch.pace import Pace
from ontoweld.options import Options
from ontoweld.settings import Settings

MULTIPART = "multipart/form-data"
FORM = "application/x-www-form-urlencoded"
JSON = "application/json"

MAX_FIELDS = 32
MAX_TEXT_BYTES = 1 << 20
_ON_LOOP_BYTES = 8 << 20  # The page cache takes this much at once; more may wait for the disk.
_URL = re.compile(r"(?i:https?|file):(?!.*:\s).*")  # With `: ` it is YAML that has a MELT key.


class Inputs:
    """The fields of one request: each an upload, or a location that is yet to be fetched."""

    def __init__(self, operation: Operation[Any], settings: Settings) -> None:
        self._operation, self._settings = operation, settings
        self._spools: list[Spool] = []
        self._fields: list[tuple[str, Spool | str]] = []
        self.encoding = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for spool in self._spools:
            spool.close()

    async def read(self, request: Request) -> list[tuple[str, Document | str]]:
        """Each field's name with its upload or its location, in the order of the body."""
        kind, details = parse_options_header(request.headers.get("content-type"))
        self.encoding = kind.decode("latin-1").strip()
        if request.headers.get("content-encoding", "identity").lower() != "identity":
            raise HTTPException(415, "send no Content-Encoding; compress the files themselves")
        if self.encoding == MULTIPART:
            await self._read_multipart(request, details.get(b"boundary", b""))
        elif self.encoding in (FORM, JSON):
            too_large = "a form or JSON body holds URLs, in at most 1 MiB; send files as multipart"
            body = b"".join([c async for c in self._chunks(request, MAX_TEXT_BYTES, too_large)])
            for name, text in (
                _form(body) if self.encoding == FORM else _json(body, self._operation)
            ):
                self._check_name(name)
                if isinstance(text, bytes):
                    self._add_content(name, text)
                else:
                    self._add_text(name, text)
        elif self.encoding or has_body(request.headers):
            raise HTTPException(415, f"the Content-Type must be {MULTIPART}, {FORM} or {JSON}")
        return [
            (name, value if isinstance(value, str) else Document(name, value.content()))
            for name, value in self._fields
        ]

    async def _chunks(self, request: Request, limit: int, too_large: str) -> AsyncIterator[bytes]:
        if int(request.headers.get("content-length", 0)) > limit:
            raise LimitError(too_large)
        pace, size, more = Pace(self._settings.stall_seconds), 0, True
        while more:
            try:
                async with asyncio.timeout(max(pace.seconds_left, 0)):
                    message = await request.receive()
            except TimeoutError:
                # It may be this process that stood still, with the bytes waiting in the socket.
                if pace.seconds_left > -1:
                    raise HTTPException(408, f"the upload stalled: {pace.complaint}") from None
                pace.restart()
                continue
            if message["type"] == "http.disconnect":
                raise CancelledError("the client left")
            chunk, more = message.get("body", b""), message.get("more_body", False)
            if (size := size + len(chunk)) > limit:
                raise LimitError(too_large)
            yield chunk
            pace.count(len(chunk))

    async def _read_multipart(self, request: Request, boundary: bytes) -> None:
        if not boundary:
            raise InputError("the multipart Content-Type names no boundary")
        limit, size = self._settings.max_upload_bytes, 0
        too_large = f"the upload is more than {limit.human_readable()} (ONTOWELD_MAX_UPLOAD_BYTES)"
        parts = _Parts(self)
        try:
            parser = MultipartParser(boundary, parts.callbacks())
            async for chunk in self._chunks(request, limit, too_large):
                if (size := size + len(chunk)) > _ON_LOOP_BYTES:
                    await asyncio.to_thread(parser.write, chunk)
                else:
                    parser.write(chunk)
        except FormParserError:
            raise InputError("the multipart body is malformed", parts.name) from None
        except LimitError as error:
            raise LimitError(error.cause, parts.name) from None
        if not parts.complete:
            raise InputError("the multipart body ends before its last boundary", parts.name)

    def begin_part(self, name: str) -> Spool:
        self._check_name(name)
        return self._new_spool()

    def end_part(self, name: str, filename: bytes | None, spool: Spool) -> None:
        content = spool.content() if filename is None else None
        if isinstance(content, bytes) and not _is_document(content):
            self._add_text(name, _decode(content))
        elif spool.size or filename:  # A browser sends an empty part for a file not chosen.
            self._fields.append((name, spool))

    def _add_text(self, name: str, text: str) -> None:
        if not (text := text.strip()):
            return
        is_text = (field := self._operation.field(name)) and field.text
        if is_text or (name == PARAMETERS.name and not _URL.fullmatch(text)):
            self._add_content(name, text.encode())
        else:
            self._fields.append((name, text))

    def _add_content(self, name: str, content: bytes) -> None:
        (spool := self._new_spool()).write(content)
        self._fields.append((name, spool))

    def _new_spool(self) -> Spool:
        self._spools.append(Spool())
        return self._spools[-1]

    def _check_name(self, name: str) -> None:
        if (field := self._operation.field(name)) is None:
            is_option = name == "format" or option_name(name)
            hint = "put it in the URL's query" if is_option else "names are case-sensitive"
            fields = ", ".join(each.name for each in self._operation.fields)
            raise InputError(f"not a field ({hint}); the fields are {fields}", name[:80])
        if not field.repeated and any(name == given for given, _ in self._fields):
            raise InputError("given more than once", name)
        if max(len(self._fields), len(self._spools)) >= MAX_FIELDS:
            raise LimitError(f"a request may have at most {MAX_FIELDS} fields", name)


class _Parts:
    """Follows python-multipart's callbacks, and hands each part to `Inputs`."""

    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs
        self._headers: list[tuple[bytearray, bytearray]] = []
        self.name: str | None = None
        self.complete = False

    def callbacks(self) -> Any:
        return {
            "on_part_begin": self._headers.clear,
            "on_header_begin": lambda: self._headers.append((bytearray(), bytearray())),
            "on_header_field": lambda data, a, b: self._headers[-1][0].extend(data[a:b]),
            "on_header_value": lambda data, a, b: self._headers[-1][1].extend(data[a:b]),
            "on_headers_finished": self._begin,
            "on_part_data": lambda data, a, b: self._spool.write(data[a:b]),
            "on_part_end": self._end,
            "on_end": self._finish,
        }

    def _begin(self) -> None:
        values = (value for key, value in self._headers if key.lower() == b"content-disposition")
        _, details = parse_options_header(next(values, b"").decode("latin-1"))
        if b"name" not in details:
            raise InputError("a part of the multipart body has no name")
        self.name, self._filename = _decode(details[b"name"]), details.get(b"filename")
        self._spool = self._inputs.begin_part(self.name)

    def _end(self) -> None:
        assert self.name is not None
        self._inputs.end_part(self.name, self._filename, self._spool)
        self.name = None

    def _finish(self) -> None:
        self.complete = True


def has_body(headers: Headers) -> bool:
    return "transfer-encoding" in headers or headers.get("content-length", "0") != "0"


def _is_document(text: bytes) -> bool:
    """Whether a part without a file name is content, as from `curl -F source=<a.owl`."""
    text = text.strip()
    return b"\n" in text or b"\0" in text or text.startswith((b"<", b"{", b"[", b"@prefix"))


def _decode(data: bytes) -> str:
    """curl and browsers send UTF-8, MELT sends Latin-1, and neither says which."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("latin-1")


def _form(body: bytes) -> Iterator[tuple[str, str]]:
    for name, value in parse_qsl(body.decode("latin-1"), encoding="latin-1"):
        yield _decode(name.encode("latin-1")), _decode(value.encode("latin-1"))


def _json(body: bytes, operation: Operation[Any]) -> Iterator[tuple[str, str | bytes]]:
    """Each field's text, or the content of a list of terms."""
    try:
        fields = json.loads(body)
        json.dumps(fields, ensure_ascii=False).encode()  # Half a surrogate pair is not text.
    except (ValueError, RecursionError) as error:
        raise InputError(
            "the body is not valid JSON", line=getattr(error, "lineno", None)
        ) from None
    if not isinstance(fields, dict):
        raise InputError("the body must be a JSON object of fields and their URLs")
    for name, given in fields.items():
        repeated = (field := operation.field(name)) and field.repeated
        for value in given if repeated and isinstance(given, list) else [given]:
            if name == PARAMETERS.name and isinstance(value, dict):
                yield name, json.dumps(value)
            elif field and field.terms and isinstance(value, list):
                if not all(isinstance(term, str | None) for term in value):
                    raise InputError("each term in the list must be a string", name)
                yield name, json.dumps(value).encode()
            elif isinstance(value, str) or value is None:
                yield name, value or ""
            else:
                raise InputError("expected a URL as a string; options go in parameters", name[:80])


def read_query(query: QueryParams, operation: Operation[Any]) -> tuple[str | None, Options]:
    """The format asked for, and the options. A misspelt one is refused, not passed over."""
    format = query.get("format") or None
    if format not in (None, *operation.formats):
        raise InputError(f"should be one of {', '.join(operation.formats)}", "format")
    options: dict[str, object] = {}
    for key in query:
        if name := option_name(key):
            is_list = get_origin(Options.model_fields[name].annotation) is tuple
            options[name] = list(filter(None, query.getlist(key))) if is_list else query[key]
        elif key not in ("format", "api_key"):
            raise InputError("not a query parameter; /docs lists them", key[:80])
    return format, read_options(None, options)
