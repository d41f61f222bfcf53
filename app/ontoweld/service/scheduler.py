"""The queue: how many requests are let in, and which threads work on them."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

from starlette.exceptions import HTTPException

from ontoweld.engine.core import Engine
from ontoweld.engine.operations import PARAMETERS
from ontoweld.engine.request import Request
from ontoweld.errors import ParseError
from ontoweld.io.compression import is_compressed
from ontoweld.io.fetch import Fetcher
from ontoweld.progress import Run
from ontoweld.service.metrics import Metrics
from ontoweld.settings import Settings

T = TypeVar("T")

_EXPANSION = 20  # About what gzip and xz make of RDF/XML.


class Scheduler:
    """Small and large requests have threads of their own, and downloads hold up neither."""

    def __init__(self, engine: Engine, settings: Settings, metrics: Metrics) -> None:
        self._engine, self._settings, self._metrics = engine, settings, metrics
        self._lanes = {
            "fetch": ThreadPoolExecutor(settings.max_queue, "fetch"),
            "small": ThreadPoolExecutor(settings.concurrency, "small"),
            "large": ThreadPoolExecutor(settings.large_concurrency, "large"),
        }
        self.admitted = 0

    def close(self) -> None:
        for lane in self._lanes.values():
            lane.shutdown()

    @contextlib.contextmanager
    def admit(self) -> Iterator[None]:
        """Hold a place, from a request's first byte to the end of its work."""
        if self.admitted >= self._settings.max_queue:
            cause = f"{self.admitted} requests are already queued (ONTOWELD_MAX_QUEUE)"
            raise HTTPException(503, cause, {"Retry-After": "10"})
        self.admitted += 1
        try:
            with self._metrics.admitted.track_inprogress():
                yield
        finally:
            self.admitted -= 1

    async def perform(
        self,
        request: Request[Any],
        seconds: dict[str, float],
        on_stage: Callable[[str], None] | None = None,
    ) -> bytes:
        """The document that answers the request. Adds the time of each stage to `seconds`."""
        run, engine = Run(max_seconds=self._settings.max_seconds, on_stage=on_stage), self._engine
        try:
            with Fetcher(self._settings) as fetcher:
                if request.all(PARAMETERS.name) or len(request.documents) < len(request.inputs):
                    request = await self._on("fetch", run, partial(request.fetched, fetcher))
                if on_stage:
                    on_stage("waiting")
                lane = "large" if self._is_large(request) else "small"
                return await self._on(
                    lane, run, lambda: request.render(engine.run(request, fetcher))
                )
        finally:
            seconds.update(run.seconds)
            self._metrics.record_work(request.operation.name, run.seconds, engine.cache)

    def _is_large(self, request: Request[Any]) -> bool:
        size = 0
        for document in request.documents:
            with document.open() as file:
                factor = _EXPANSION if is_compressed(file.read(16)) else 1
                size += factor * file.seek(0, 2)
        # What imports will bring, and how slowly, is not known in advance.
        return size > self._settings.large_bytes or request.options.follow_imports

    async def _on(self, lane: str, run: Run, work: Callable[[], T]) -> T:
        waiting, running = self._metrics.waiting.labels(lane), self._metrics.running.labels(lane)
        queued = time.perf_counter()

        def guarded() -> T:
            waiting.dec()
            run.seconds["queue"] = run.seconds.get("queue", 0) + time.perf_counter() - queued
            try:
                with running.track_inprogress(), run:
                    run.check()
                    return work()
            except Exception:
                raise
            except BaseException:  # A Rust parser's panic, which must not reach the event loop.
                raise ParseError("a parser broke down on the input") from None

        waiting.inc()
        future = self._lanes[lane].submit(guarded)
        done = asyncio.wrap_future(future)
        try:
            return await asyncio.shield(done)
        except asyncio.CancelledError:
            run.cancel()
            if future.cancel():
                waiting.dec()
            # The inputs and the place in the queue are given up only once the thread has let go.
            while not done.done():
                with contextlib.suppress(Exception, asyncio.CancelledError):
                    await asyncio.shield(done)
            raise
