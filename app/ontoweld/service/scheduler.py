"""The queue: how many requests are let in, and which threads work on them."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from starlette.exceptions import HTTPException

from ontoweld.alignment import Format
from ontoweld.api import Engine
from ontoweld.errors import ParseError
from ontoweld.io.compression import is_compressed
from ontoweld.io.documents import Document
from ontoweld.io.fetch import Fetcher
from ontoweld.parameters import read_options
from ontoweld.progress import Run, stage
from ontoweld.service.inputs import Inputs
from ontoweld.service.metrics import Metrics
from ontoweld.service.operations import PARAMETERS, Call, Operation
from ontoweld.settings import Settings

T = TypeVar("T")

_EXPANSION = 20  # About what gzip and xz make of RDF/XML.


@dataclass
class Task:
    request_id: str
    operation: Operation
    inputs: Inputs
    options: Mapping[str, object]
    format: Format
    on_stage: Callable[[str], None] | None = None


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

    async def perform(self, task: Task, seconds: dict[str, float]) -> bytes:
        """The task's document. Adds the time of each stage to `seconds`."""
        run = Run(max_seconds=self._settings.max_seconds, on_stage=task.on_stage)
        try:
            with Fetcher(self._settings) as fetcher:
                fields = task.inputs.fields
                if any(isinstance(value, str) or name == PARAMETERS for name, value in fields):
                    call = await self._on("fetch", run, lambda: self._gather(task, fetcher))
                else:
                    call = self._gather(task, fetcher)
                if task.on_stage:
                    task.on_stage("waiting")
                lane = "large" if self._is_large(call) else "small"
                return await self._on(lane, run, lambda: task.operation.compute(self._engine, call))
        finally:
            seconds.update(run.seconds)
            self._metrics.record_work(task.operation.name, run.seconds, self._engine.cache)

    def _gather(self, task: Task, fetcher: Fetcher) -> Call:
        documents = []
        for name, value in task.inputs.fields:
            if isinstance(value, str):
                with stage("fetch"):
                    documents.append(fetcher.fetch(value, name))
            else:
                documents.append(Document(name, value.content()))
        parameters = next((d for d in documents if d.field == PARAMETERS), None)
        options = read_options(parameters, task.options)
        return Call(documents, options, task.format, fetcher, self._settings)

    def _is_large(self, call: Call) -> bool:
        size = 0
        for document in call.documents:
            with document.open() as file:
                factor = _EXPANSION if is_compressed(file.read(16)) else 1
                size += factor * file.seek(0, 2)
        # What imports will bring, and how slowly, is not known in advance.
        return size > self._settings.large_bytes or call.options.follow_imports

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
