"""An httpx transport that connects only to addresses that the policy has seen."""

import contextlib
import socket
import ssl
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any

import httpcore
import httpx

from ontoweld.errors import RefusedError
from ontoweld.io.fetch.policy import may_connect

_POLL_SECONDS = 0.2
_CONNECT_SECONDS = 10


def resolve(host: str, port: int) -> list[str]:
    found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


def connect(address: str, port: int) -> httpcore.NetworkStream:
    return httpcore.SyncBackend().connect_tcp(address, port, _CONNECT_SECONDS)


@cache
def tls_context() -> ssl.SSLContext:
    return httpx.create_ssl_context()


class GuardedTransport(httpx.HTTPTransport):
    """Calls `check`, which may raise, several times a second for as long as it waits for bytes."""

    def __init__(self, allowed_hosts: Sequence[str], check: Callable[[], None]) -> None:
        # httpx takes no network backend. Its constructor is not called, so that if a release
        # renames `_pool`, requests fail instead of going through an unguarded pool.
        backend = _Backend(allowed_hosts, check)
        self._pool = httpcore.ConnectionPool(ssl_context=tls_context(), network_backend=backend)


class _Backend(httpcore.NetworkBackend):
    def __init__(self, allowed_hosts: Sequence[str], check: Callable[[], None]) -> None:
        self._allowed_hosts, self._check = allowed_hosts, check

    def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[Any] | None = None,
    ) -> httpcore.NetworkStream:
        # The name is resolved once, and the socket gets the checked address, so that a second
        # answer from DNS cannot lead elsewhere.
        try:
            addresses = resolve(host, port)
        except (OSError, UnicodeError):
            raise httpcore.ConnectError(f"the host {host} was not found") from None
        permitted = [a for a in addresses if may_connect(host, port, a, self._allowed_hosts)]
        if not permitted:
            raise RefusedError(
                f"{host} is not a public address; to allow it, add it to ONTOWELD_ALLOWED_HOSTS"
            )
        for address in permitted[:-1]:
            with contextlib.suppress(httpcore.ConnectError, httpcore.ConnectTimeout):
                return _Stream(connect(address, port), self._check)
            self._check()
        return _Stream(connect(permitted[-1], port), self._check)


class _Stream(httpcore.NetworkStream):
    def __init__(self, stream: httpcore.NetworkStream, check: Callable[[], None]) -> None:
        self._stream, self._check = stream, check

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        while True:
            self._check()
            with contextlib.suppress(httpcore.ReadTimeout):
                return self._stream.read(max_bytes, _POLL_SECONDS)

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._stream.write(buffer, timeout)

    def close(self) -> None:
        self._stream.close()

    def start_tls(
        self,
        ssl_context: ssl.SSLContext,
        server_hostname: str | None = None,
        timeout: float | None = None,
    ) -> httpcore.NetworkStream:
        return _Stream(self._stream.start_tls(ssl_context, server_hostname, timeout), self._check)

    def get_extra_info(self, info: str) -> Any:
        return self._stream.get_extra_info(info)
