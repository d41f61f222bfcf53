"""Downloading one http(s) URL within the limits."""

import time
from collections.abc import Iterable
from contextlib import closing

import httpx

from ontoweld.errors import FetchError, InputError, LimitError, RefusedError
from ontoweld.io import compression
from ontoweld.io.documents import Document
from ontoweld.io.fetch.copies import Copies
from ontoweld.io.fetch.pace import Pace
from ontoweld.io.fetch.spool import Spool
from ontoweld.io.fetch.transport import GuardedTransport, tls_context
from ontoweld.progress import checkpoint
from ontoweld.settings import Settings

MAX_REDIRECTS = 10
_HEADERS = {
    "Accept": "application/rdf+xml, text/turtle;q=0.9, application/n-triples;q=0.8, "
    "application/owl+xml;q=0.7, application/ld+json;q=0.6, */*;q=0.1",
    "Accept-Encoding": "gzip",
    "User-Agent": "ontoweld",
}
_copies = Copies()


def download(location: str, field: str, settings: Settings, *, trusted: bool) -> tuple[Spool, str]:
    """The body, and the URL without the parts that can hold credentials: user, query, fragment."""
    try:
        url = httpx.URL(location)
        _check_url(url)
    except (httpx.InvalidURL, ValueError):
        raise FetchError("this is not a valid URL", field) from None
    shown = str(url.copy_with(userinfo=b"", query=None, fragment=None))
    try:
        return _Download(settings, trusted).follow(url), shown
    except InputError as error:
        raise type(error)(f"{shown}: {error.cause}", field) from None
    except httpx.TimeoutException:
        raise FetchError(f"{shown}: the server did not answer in time", field) from None
    except (httpx.InvalidURL, UnicodeError, httpx.ProtocolError):
        # The library's own words can quote what the server sent, such as a signed URL.
        raise FetchError(f"{shown}: the answer was cut off or is not valid HTTP", field) from None
    except httpx.HTTPError as error:
        raise FetchError(f"{shown}: could not be read: {error}", field) from None


def _check_url(url: httpx.URL) -> None:
    if url.scheme not in ("http", "https"):
        raise RefusedError("it redirects to a URL that is not http or https")
    if not url.host or not 0 <= (url.port or 0) < 1 << 16:
        raise httpx.InvalidURL("no host, or no such port")


class _Download:
    def __init__(self, settings: Settings, trusted: bool) -> None:
        self._settings, self._trusted = settings, trusted
        self._pace = Pace(settings.stall_seconds)
        self._deadline = time.monotonic() + settings.max_fetch_seconds

    def follow(self, url: httpx.URL) -> Spool:
        """Redirects are followed here because httpx would read their bodies, however long."""
        origin = (url.scheme, url.host, url.port)
        login = httpx.BasicAuth(url.username, url.password) if url.userinfo else None
        with self._client() as client:
            for _ in range(MAX_REDIRECTS + 1):
                _check_url(url)
                request = client.build_request("GET", url.copy_with(userinfo=b"", fragment=None))
                if login and (url.scheme, url.host, url.port) == origin:
                    request = next(login.auth_flow(request))
                key = (str(request.url), request.headers.get("authorization"))
                if copy := _copies.get(key):
                    request.headers.update(copy.conditions)
                self._pace.restart()
                with closing(client.send(request, stream=True)) as response:
                    if copy and response.status_code == httpx.codes.NOT_MODIFIED:
                        return copy.body
                    if response.next_request is None:
                        body = self._read(response)
                        _copies.put(key, response.headers, body, self._settings.url_cache_bytes)
                        return body
                    url = response.next_request.url
        raise FetchError(f"more than {MAX_REDIRECTS} redirects")

    def _client(self) -> httpx.Client:
        timeout = self._settings.stall_seconds
        if self._trusted:
            return httpx.Client(headers=_HEADERS, timeout=timeout, verify=tls_context())
        # A proxy from the environment would connect for us, to addresses that we never see.
        transport = GuardedTransport(self._settings.allowed_hosts, self._check)
        return httpx.Client(headers=_HEADERS, timeout=timeout, transport=transport, trust_env=False)

    def _check(self) -> None:
        checkpoint()
        if self._pace.seconds_left < 0:
            raise FetchError(self._pace.complaint)
        if time.monotonic() > self._deadline:
            raise LimitError(
                f"the download took more than {self._settings.max_fetch_seconds:g} s"
                " (ONTOWELD_MAX_FETCH_SECONDS)"
            )

    def _read(self, response: httpx.Response) -> Spool:
        status, settings = response.status_code, self._settings
        if status not in (httpx.codes.OK, httpx.codes.NON_AUTHORITATIVE_INFORMATION):
            phrase = httpx.codes.get_reason_phrase(status)
            raise FetchError(f"the server answered {status} {phrase}".rstrip())
        limit = settings.max_upload_bytes
        too_large = f"more than {limit.human_readable()} (ONTOWELD_MAX_UPLOAD_BYTES)"
        if int(response.headers.get("content-length", "0").split(",")[0]) > limit:
            raise LimitError(too_large)
        encoding = response.headers.get("content-encoding", "").lower()
        if encoding in ("br", "zstd", "deflate", "compress"):
            raise FetchError(f"the server sent the encoding {encoding}, which was not asked for")
        body = self._spool(response.iter_raw(), limit, too_large)
        if encoding not in ("gzip", "x-gzip"):
            return body
        # httpx would expand each piece whole, whatever its size.
        with closing(body):
            members = compression.expand(Document("", body.content()), settings)
            return self._spool(next(members).chunks(), settings.max_expanded_bytes, too_large)

    def _spool(self, chunks: Iterable[bytes], limit: int, too_large: str) -> Spool:
        spool = Spool()
        try:
            for chunk in chunks:
                if spool.size + len(chunk) > limit:
                    raise LimitError(too_large)
                spool.write(chunk)
                self._pace.count(len(chunk))
                self._check()
        except BaseException:
            spool.close()
            raise
        return spool
