"""A client of a running service: this one, or any matcher that speaks MELT's protocol."""

from contextlib import ExitStack
from functools import cached_property
from typing import Any

import httpx

from ontoweld.alignment import Result, read
from ontoweld.engine.operations import STORED
from ontoweld.engine.parameters import write_options
from ontoweld.engine.request import Request
from ontoweld.errors import InputError, OntoweldError
from ontoweld.io.documents import Document
from ontoweld.io.fetch import Fetcher
from ontoweld.io.fetch.policy import is_this_machine
from ontoweld.progress import stage
from ontoweld.settings import Settings

CONNECT_SECONDS = 10
HEALTH_SECONDS = 60  # A service that is starting, or parsing a large file, is slow to answer.


class ServiceError(OntoweldError):
    """The service could not be reached, or did not answer with a result."""


class Client:
    def __init__(self, url: str, settings: Settings, route: str = "match") -> None:
        """`url` is the endpoint's. If its path is empty or ends in `/`, `route` is added."""
        try:
            parsed = httpx.URL(url)
        except httpx.InvalidURL:
            parsed = httpx.URL()
        if parsed.scheme not in ("http", "https") or not parsed.host:
            raise InputError(f"expected a URL such as http://127.0.0.1:8080/{route}", "url")
        if parsed.path.endswith("/"):
            parsed = parsed.copy_with(
                path=parsed.path.removesuffix("/").removesuffix(f"/{route}") + f"/{route}"
            )
        self._url, self._settings = parsed, settings
        self._shown = parsed.copy_with(userinfo=b"", query=None)
        self._is_local = is_this_machine(parsed.host)

    def send(self, request: Request[Any], fetcher: Fetcher) -> bytes:
        """The service's answer to a request, whose inputs are documents or URLs.

        The service fetches a URL itself, as it is the base of relative IRIs. If its policy
        forbids that, the URL is fetched here and uploaded too.
        """
        response = self._post(request)
        has_urls = len(request.documents) < len(request.inputs)
        if response.status_code == httpx.codes.FORBIDDEN and has_urls:
            response = self._post(request.fetched(fetcher))
        if response.status_code != httpx.codes.OK:
            raise ServiceError(self._refusal(response))
        return response.content

    def read(self, answer: bytes) -> Result:
        return read(Document("the answer", answer), self._settings)

    @cached_property
    def _authorization(self) -> dict[bytes, bytes]:
        """The header with ONTOWELD_API_KEY, if the key is meant for this service."""
        key = self._settings.api_key
        if key and not self._has_credentials() and (self._is_public_url() or self._asks_for_key()):
            return {b"Authorization": f"Bearer {key.get_secret_value()}".encode()}
        return {}

    def _has_credentials(self) -> bool:
        return bool(self._url.userinfo) or "api_key" in self._url.params

    def _is_public_url(self) -> bool:
        """Whether the endpoint lies under ONTOWELD_PUBLIC_URL."""
        if self._settings.public_url is None:
            return False
        public = httpx.URL(str(self._settings.public_url)).copy_with(userinfo=b"", query=None)
        return str(self._shown).startswith(f"{str(public).rstrip('/')}/")

    def _asks_for_key(self) -> bool:
        """Whether it is an Ontoweld on this machine that needs a key, and not another matcher."""
        if not self._is_local:
            return False
        try:
            with self._session() as session:
                health = session.get(self._shown.join("health"), timeout=HEALTH_SECONDS)
            return health.json()["api_key_required"] is True
        except (httpx.HTTPError, ValueError, LookupError, TypeError):
            return False

    def _refusal(self, response: httpx.Response) -> str:
        message = f"{self._shown} answered {response.status_code}: {_cause(response)}"
        withheld = self._settings.api_key and not (self._authorization or self._has_credentials())
        if response.status_code == httpx.codes.UNAUTHORIZED and withheld:
            message += (
                ". ONTOWELD_API_KEY was not sent; if it is this service's key,"
                f" set ONTOWELD_PUBLIC_URL={self._shown.join('.')}"
            )
        return message

    def _session(self) -> httpx.Client:
        # With a transport given, httpx ignores HTTP_PROXY, which would get a local service's key.
        transport = httpx.HTTPTransport() if self._is_local else None
        timeout = httpx.Timeout(None, connect=CONNECT_SECONDS)
        return httpx.Client(transport=transport, timeout=timeout)

    def _post(self, request: Request[Any]) -> httpx.Response:
        parts, format = list(request.inputs), request.format
        if request.options.model_fields_set:
            parts.append(("parameters", Document("parameters", write_options(request.options))))
        url = self._url if format == "alignment" else self._url.copy_set_param("format", format)
        with ExitStack() as stack, stage("service"), self._session() as session:
            files: list[tuple[str, Any]] = [
                (field, (f"{field}.rdf", stack.enter_context(part.open())))
                if isinstance(part, Document)
                else (field, (None, part))
                for field, part in parts
            ]
            try:
                return session.post(url, files=files, headers=self._authorization)
            except httpx.HTTPError as error:
                raise ServiceError(f"no answer from {self._shown}: {error}") from None


def is_passed_on(location: str) -> bool:
    """Whether to give the service this location itself: an http(s) URL without credentials.

    So too the name of a vocabulary that is stored there.
    """
    if location.startswith(STORED):
        return True
    scheme, _, rest = location.partition("://")
    return scheme.lower() in ("http", "https") and "@" not in rest.partition("/")[0]


def _cause(response: httpx.Response) -> str:
    try:
        return str(response.json()["detail"])
    except (ValueError, LookupError, TypeError):
        return response.text[:500].strip() or response.reason_phrase
