"""Keeping other sites' pages away from a service that has no API key.

Any page in the user's browser can send a form to 127.0.0.1. If its owner then points the page's own
name at that address (DNS rebinding), it can read the answers too. The first shows in `Origin`, and
the second in `Host`. A key stops both, since no such page has it.
"""

import socket
from fnmatch import fnmatchcase

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from ontoweld.io.fetch.policy import is_address, is_this_machine
from ontoweld.service.access import HOST, first_value
from ontoweld.settings import Settings

# Docker Desktop and Podman pass the last two from a container to the host's loopback.
_LOOPBACK_NAMES = ("localhost", "*.localhost", "host.docker.internal", "host.containers.internal")
# Nobody can register these on the internet, nor a name without a dot. `.svc` is Kubernetes's.
_PRIVATE_ENDINGS = (".internal", ".local", ".home.arpa", ".svc")
_READING_METHODS = ("GET", "HEAD", "OPTIONS")


class OwnSiteOnly:
    """Middleware that refuses a foreign `Host` with 421, and another site's POST with 403."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._has_key = app, settings.api_key is not None
        names = [*_LOOPBACK_NAMES, socket.gethostname(), *settings.server_names]
        self._public_origin = None
        if url := settings.public_url:
            names.append(url.host or "")
            self._public_origin = _without_default_port(f"{url.scheme}://{url.host}:{url.port}")
        self._names = [_name_of(name) or name.lower() for name in names]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and not self._has_key:
            self._check(Request(scope))
        await self._app(scope, receive, send)

    def _check(self, request: Request) -> None:
        local_address, _ = request.scope.get("server") or ("localhost", None)
        host = request.headers.get("host")
        if host and not self._is_own_name(_name_of(host), is_this_machine(local_address)):
            raise HTTPException(
                421,
                "this service does not answer to that Host; start it with"
                f" ONTOWELD_SERVER_NAMES={_name_of(host) or 'NAME'}, or with ONTOWELD_API_KEY",
            )
        if request.method not in _READING_METHODS and self._is_cross_origin(request.headers):
            raise HTTPException(
                403,
                "pages of other sites may not use this service; if this is its own page behind"
                " a proxy, set ONTOWELD_PUBLIC_URL to the page's address",
            )

    def _is_own_name(self, name: str, on_loopback: bool) -> bool:
        """An address can't be rebound. Private names are how containers call each other."""
        if not name:
            return False
        if is_address(name) or any(fnmatchcase(name, pattern) for pattern in self._names):
            return True
        return not on_loopback and ("." not in name or name.endswith(_PRIVATE_ENDINGS))

    def _is_cross_origin(self, headers: Headers) -> bool:
        """Only browsers send these headers, and a page can't change them."""
        site = headers.get("sec-fetch-site")
        origin = _without_default_port(headers.get("origin", "").lower())
        if origin == self._public_origin:
            return False
        if site:  # Sent to HTTPS and loopback only, but right whatever a proxy rewrites.
            return site not in ("same-origin", "none")
        scheme = origin.partition("://")[0]
        # Another site's page needs our consent (CORS) to add a header such as X-Forwarded-Host.
        hosts = (first_value(headers, name).lower() for name in ("host", "x-forwarded-host"))
        return bool(origin) and origin not in (
            _without_default_port(f"{scheme}://{host}") for host in hosts
        )


def _name_of(host: str) -> str:
    """The name or address in a `Host` header; empty if it is malformed.

    >>> _name_of("Example.org.:8080"), _name_of("[::1]:8080"), _name_of("localhost@example.org")
    ('example.org', '::1', '')
    """
    found = HOST.fullmatch(host)
    return found[1].strip("[]").removesuffix(".").lower() if found else ""


def _without_default_port(origin: str) -> str:
    return origin.removesuffix(":443" if origin.startswith("https:") else ":80")
