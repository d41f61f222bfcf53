"""What happens around every request: its id, errors, headers, log line and metrics."""

import asyncio
import contextlib
import logging
import re
import secrets
import time

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ontoweld.service.inputs import has_body
from ontoweld.service.metrics import Metrics
from ontoweld.service.problems import problem_of

log = logging.getLogger("ontoweld.service")

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
_HEADERS = {
    "content-security-policy": POLICY,
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cache-control": "no-cache",
}
_METHODS = ("GET", "HEAD", "POST", "DELETE")
_REQUEST_ID = re.compile(r"[A-Za-z0-9._-]{1,64}")
_DRAIN_SECONDS = 600
_DRAIN_SILENCE_SECONDS = 5


class Envelope:
    def __init__(self, app: ASGIApp, metrics: Metrics, prefix: str) -> None:
        self._app, self._metrics, self._prefix = app, metrics, prefix

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        if self._prefix and scope["path"].startswith(f"{self._prefix}/"):
            scope["path"] = scope["path"].removeprefix(self._prefix)
        if scope["method"] == "POST":
            scope["path"] = scope["path"].rstrip("/") or "/"  # MELT takes a redirect for failure.
        exchange = _Exchange(scope, receive, send)
        try:
            await self._app(scope, exchange.receive, exchange.send)
        except Exception as error:
            problem = problem_of(error, exchange.id)
            if not exchange.status:
                await problem.response()(scope, exchange.receive, exchange.send)
        finally:
            self._record(scope, exchange)
        await exchange.drain()

    def _record(self, scope: Scope, exchange: "_Exchange") -> None:
        # The route's pattern, as the path may hold a result's id and the query the API key.
        route = getattr(scope.get("route"), "path", None) or scope.get("root_path") or "other"
        method = scope["method"] if scope["method"] in _METHODS else "other"
        seconds = time.perf_counter() - exchange.started
        self._metrics.requests.labels(method, route, exchange.status).inc()
        self._metrics.request_seconds.labels(route).observe(seconds)
        log.info(
            "id=%s method=%s route=%s status=%d in=%d out=%d seconds=%.3f",
            *(exchange.id, method, route, exchange.status),
            *(exchange.bytes_in, exchange.bytes_out, seconds),
        )


class _Exchange:
    def __init__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._receive, self._send = receive, send
        headers = Headers(scope=scope)
        given = headers.get("x-request-id", "")
        self.id = given if _REQUEST_ID.fullmatch(given) else secrets.token_hex(8)
        self.started = time.perf_counter()
        self.status = self.bytes_in = self.bytes_out = 0
        self._seconds: dict[str, float] = {}
        self._unread = has_body(headers)
        self._held_open = False
        scope.setdefault("state", {}).update(id=self.id, seconds=self._seconds)

    async def receive(self) -> Message:
        message = await self._receive()
        self.bytes_in += len(message.get("body", b""))
        self._unread = message.get("more_body", False)
        return message

    async def send(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            self.status = message["status"]
            headers = MutableHeaders(scope=message)
            for name, value in _HEADERS.items():
                headers.setdefault(name, value)
            headers["x-request-id"] = self.id
            seconds = self._seconds | {"total": time.perf_counter() - self.started}
            headers["server-timing"] = ", ".join(
                f"{k};dur={v * 1e3:.1f}" for k, v in seconds.items()
            )
            if self._unread:
                headers["connection"] = "close"
                self._held_open = True
        elif message["type"] == "http.response.body":
            self.bytes_out += len(message.get("body", b""))
            if self._held_open:
                message = {**message, "more_body": True}
        await self._send(message)

    async def drain(self) -> None:
        """Take in the rest of a refused upload, whose answer has been sent already.

        MELT reads no answer before it has sent everything. If we hung up, it would never see the
        reason, and would upload four more times.
        """
        if not self._held_open:
            return
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_DRAIN_SECONDS):
                while self._unread:
                    async with asyncio.timeout(_DRAIN_SILENCE_SECONDS):
                        await self.receive()
        await self._send({"type": "http.response.body"})
