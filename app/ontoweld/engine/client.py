"""A client of a running service: this one, or any matcher that speaks MELT's protocol."""

from contextlib import ExitStack
from typing import Any

import httpx

from ontoweld.alignment import Result, read
from ontoweld.engine.parameters import write_options
from ontoweld.engine.request import Request
from ontoweld.errors import InputError, OntoweldError
from ontoweld.io.documents import Document
from ontoweld.io.fetch import Fetcher
from ontoweld.progress import stage
from ontoweld.settings import Settings

CONNECT_SECONDS = 10


class ServiceError(OntoweldError):
    """The service could not be reached, or did not answer with a result."""


class Client:
    def __init__(self, url: str, settings: Settings) -> None:
        """`url` is the endpoint's. If its path is empty or ends in `/`, `match` is added."""
        try:
            parsed = httpx.URL(url)
        except httpx.InvalidURL:
            parsed = httpx.URL()
        if parsed.scheme not in ("http", "https") or not parsed.host:
            raise InputError("expected a URL such as http://127.0.0.1:8080/match", "url")
        if parsed.path.endswith("/"):
            parsed = parsed.copy_with(
                path=parsed.path.removesuffix("/").removesuffix("/match") + "/match"
            )
        self._url, self._settings = parsed, settings
        self._shown = parsed.copy_with(userinfo=b"", query=None)
        key = settings.api_key
        self._headers = {"Authorization": f"Bearer {key.get_secret_value()}"} if key else {}

    def send(self, request: Request[Result], fetcher: Fetcher) -> bytes:
        """The service's answer to a request for a match, whose inputs are documents or URLs.

        The service fetches a URL itself, as it is the base of relative IRIs. If its policy
        forbids that, the URL is fetched here and uploaded too.
        """
        response = self._post(request)
        has_urls = len(request.documents) < len(request.inputs)
        if response.status_code == httpx.codes.FORBIDDEN and has_urls:
            response = self._post(request.fetched(fetcher))
        if response.status_code != httpx.codes.OK:
            raise ServiceError(f"{self._shown} answered {response.status_code}: {_cause(response)}")
        return response.content

    def read(self, answer: bytes) -> Result:
        return read(Document("the answer", answer), self._settings)

    def _post(self, request: Request[Result]) -> httpx.Response:
        parts, format = list(request.inputs), request.format
        if request.options.model_fields_set:
            parts.append(("parameters", Document("parameters", write_options(request.options))))
        url = self._url if format == "alignment" else self._url.copy_set_param("format", format)
        with ExitStack() as stack, stage("service"):
            files: list[tuple[str, Any]] = [
                (field, (f"{field}.rdf", stack.enter_context(part.open())))
                if isinstance(part, Document)
                else (field, (None, part))
                for field, part in parts
            ]
            try:
                timeout = httpx.Timeout(None, connect=CONNECT_SECONDS)
                return httpx.post(url, files=files, headers=self._headers, timeout=timeout)
            except httpx.HTTPError as error:
                raise ServiceError(f"no answer from {self._shown}: {error}") from None


def is_passed_on(location: str) -> bool:
    """Whether to give the service this location itself: an http(s) URL without credentials."""
    scheme, _, rest = location.partition("://")
    return scheme.lower() in ("http", "https") and "@" not in rest.partition("/")[0]


def _cause(response: httpx.Response) -> str:
    try:
        return str(response.json()["detail"])
    except (ValueError, LookupError, TypeError):
        return response.text[:500].strip() or response.reason_phrase
