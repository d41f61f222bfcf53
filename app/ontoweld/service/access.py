"""Who may call, and at which address they reach us."""

import re
import secrets
from functools import partial
from urllib.parse import quote

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import Request

from ontoweld.settings import Settings

HOST = re.compile(r"([A-Za-z0-9._-]+|\[[0-9A-Fa-f:.]+\])(:[0-9]{1,5})?")


def require_key(request: Request, settings: Settings) -> None:
    if settings.api_key is None:
        return
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    in_url = request.query_params.get("api_key", "")
    # A `+`, common in Base64 keys, is a space by the time it has been through a query string.
    offered = [in_url.encode(), in_url.replace(" ", "+").encode()]
    if scheme.lower() == "bearer":
        offered.append(token.strip().encode("latin-1"))
    key = settings.api_key.get_secret_value().encode()
    if not any(secrets.compare_digest(candidate, key) for candidate in offered):
        cause = "the API key is missing or wrong; send `Authorization: Bearer KEY` or ?api_key=KEY"
        raise HTTPException(401, cause, {"WWW-Authenticate": "Bearer"})


def first_value(headers: Headers, name: str) -> str:
    """Each proxy on the way may add a value to a header. The first is about the caller."""
    return headers.get(name, "").partition(",")[0].strip()


def base_url(request: Request, settings: Settings) -> str:
    """The service's URL as this caller knows it: ASCII, without a final slash.

    Anybody may send the forwarding headers, but they only shape the answer to that same request.
    """
    if settings.public_url:
        return str(settings.public_url).rstrip("/")
    first = partial(first_value, request.headers)
    scheme = "https" if first("x-forwarded-proto") == "https" else request.scope["scheme"]
    address, port = request.scope.get("server") or ("localhost", 80)
    own = f"[{address}]:{port}" if ":" in address else f"{address}:{port}"
    host = next(filter(HOST.fullmatch, (first("x-forwarded-host"), first("host"))), own)
    prefix = (first("x-forwarded-prefix") or request.scope.get("root_path", "")).strip("/")
    return f"{scheme}://{host}/{quote(prefix, safe='/%')}".rstrip("/")
