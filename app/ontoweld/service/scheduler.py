"""The queue: how many requests are let in, and which threads work on them with what memory."""

import asyncio
import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import partial
from typing import Any, TypeVar

from starlette.exceptions import HTTPException

from ontoweld.engine import footprint
from ontoweld.engine.core import Engine
from ontoweld.engine.operations import PARAMETERS
from ontoweld.engine.request import Request
from ontoweld.errors import OntoweldError, ParseError, is_out_of_memory
from ontoweld.io.compression import is_compressed
from ontoweld.io.fetch import Fetcher
from ontoweld.progress import Run
from ontoweld.service.budget import Budget, Claim, OutgrownError
from ontoweld.service.health import Health
from ontoweld.service.metrics import Metrics

T = TypeVar("T")

_EXPANSION = 20  # About what gzip and xz make of RDF/XML.
_USUAL_NEED, _HIGH_NEED = 12, 40
"""The memory for each byte of input, in a match of real ontologies. Tables of terms need more."""
_RECOVERY_POLL_SECONDS = 0.02
# Work on less input than this is nearly all Python. Side by side, such requests spend up to a third
# of their time on handing over the interpreter's lock.
_TINY_BYTES = 512 << 10
_PATIENCE_SECONDS = 0.5  # several of them take less; a slow one holds nobody up for longer


@contextlib.contextmanager
def taking_turns(turn: threading.Lock, patience: float = _PATIENCE_SECONDS) -> Iterator[None]:
    """Wait until no other holds the `turn`, but go ahead after so many seconds in any case."""
    is_held = turn.acquire(timeout=patience)
    try:
        yield
    finally:
        if is_held:
            turn.release()


class Scheduler:
    """Small and large requests have threads of their own, and downloads hold up neither.

    A small request that must wait for memory does so in a lane for that, so as to hold up nobody.
    One that may never fit is first read in the lane `sizing`, so as not to wait for a refusal.
    """

    def __init__(self, engine: Engine, budget: Budget, health: Health, metrics: Metrics) -> None:
        self._engine, self._budget, self._health, self._metrics = engine, budget, health, metrics
        self._settings = settings = engine.settings
        self._lanes = {
            "fetch": ThreadPoolExecutor(settings.max_queue, "fetch"),
            "small": ThreadPoolExecutor(settings.concurrency, "small"),
            "memory": ThreadPoolExecutor(settings.concurrency, "memory"),
            "large": ThreadPoolExecutor(settings.large_concurrency, "large"),
            "sizing": ThreadPoolExecutor(1, "sizing"),
        }
        self._turn = threading.Lock()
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
        on_share: Callable[[str, float], None] | None = None,
    ) -> bytes:
        """The document that answers the request. Adds the time of each stage to `seconds`."""
        run = Run(max_seconds=self._settings.max_seconds, on_stage=on_stage, on_share=on_share)
        engine = self._engine
        try:
            with Fetcher(self._settings) as fetcher:
                if request.all(PARAMETERS.name) or len(request.documents) < len(request.inputs):
                    request = await self._on("fetch", run, partial(request.fetched, fetcher))
                return await self._in_memory(
                    request, run, lambda: request.render(engine.run(request, fetcher))
                )
        finally:
            seconds.update(run.seconds)
            self._metrics.record_work(request.operation.name, run.seconds, engine.cache)

    async def _in_memory(self, request: Request[Any], run: Run, work: Callable[[], T]) -> T:
        """Do the work with the memory that it needs, starting again whenever it must wait for more.

        If memory runs out all the same, another request may be to blame, so it has one try alone.
        """
        stored, expanded = _sizes(request)
        if footprint.TEXT * stored > self._budget.pool:
            raise self._budget.too_large(footprint.TEXT * stored)
        run.memory = claim = Claim(self._budget, run, _USUAL_NEED * expanded)
        # What imports will bring, and how slowly, is not known in advance.
        large = expanded > self._settings.large_bytes or request.options.follow_imports
        lane, most_small = "large" if large else "small", _HIGH_NEED * self._settings.large_bytes
        if large and self._budget.held and _HIGH_NEED * expanded > self._budget.pool:
            lane = "sizing"

        @contextlib.contextmanager
        def small() -> Iterator[None]:
            turn = taking_turns(self._turn) if expanded < _TINY_BYTES else contextlib.nullcontext()
            with turn, claim.at_once(most_small):
                yield

        attempts: dict[str, Callable[[], AbstractContextManager[None]]] = {
            "small": small,
            "sizing": claim.sizing,
        }
        while True:
            run.wait()
            try:
                return await self._on(lane, run, work, attempts.get(lane, claim.in_turn)())
            except OutgrownError:
                lane = "large" if large or claim.needed > most_small else "memory"
            except Exception as error:
                if claim.alone or not is_out_of_memory(error):
                    raise
                lane, claim.alone = "large", True

    async def _on(
        self,
        lane: str,
        run: Run,
        work: Callable[[], T],
        memory: AbstractContextManager[None] | None = None,
    ) -> T:
        """Do the work in a thread of the lane, if the worker is sound, and see that it still is."""
        await self._recovered()
        if self._health.status == "failed":
            raise HTTPException(503, "this worker has failed, and exits", {"Retry-After": "10"})
        try:
            return await self._in_thread(lane, run, work, memory or contextlib.nullcontext())
        except (OntoweldError, OutgrownError):
            raise
        except Exception as error:
            if is_out_of_memory(error) or not isinstance(error, OSError):
                self._health.doubt()
                await self._recovered()
            raise

    async def _recovered(self) -> None:
        while self._health.status == "recovering":
            await asyncio.sleep(_RECOVERY_POLL_SECONDS)

    async def _in_thread(
        self, lane: str, run: Run, work: Callable[[], T], memory: AbstractContextManager[None]
    ) -> T:
        waiting, running = self._metrics.waiting.labels(lane), self._metrics.running.labels(lane)
        queued, abandoned = time.perf_counter(), False

        def guarded() -> T:
            if abandoned:
                raise MemoryError
            with memory:
                in_line.close()
                run.seconds["queue"] = run.seconds.get("queue", 0) + time.perf_counter() - queued
                with running.track_inprogress(), run:
                    return _letting_go(run, work)

        with contextlib.ExitStack() as in_line:
            in_line.enter_context(waiting.track_inprogress())
            try:
                future = self._lanes[lane].submit(guarded)
            except RuntimeError:  # No thread could be started, but the lane has kept the work.
                abandoned = True
                raise
            done = asyncio.wrap_future(future)
            try:
                return await asyncio.shield(done)
            except asyncio.CancelledError:
                run.cancel()
                future.cancel()
                # The inputs and the place in the queue are given up once the thread has let go.
                while not done.done():
                    with contextlib.suppress(Exception, asyncio.CancelledError):
                        await asyncio.shield(done)
                raise


def _letting_go(run: Run, work: Callable[[], T]) -> T:
    """Do the work. A foreseen error loses its traceback, which would keep the work's memory."""
    try:
        run.check()
        return work()
    except Exception as error:
        if isinstance(error, OntoweldError | OutgrownError) or is_out_of_memory(error):
            error.__traceback__ = error.__context__ = error.__cause__ = None
        raise
    except BaseException:  # A Rust parser's panic, which must not reach the event loop.
        raise ParseError("a parser broke down on the input") from None


def _sizes(request: Request[Any]) -> tuple[int, int]:
    """The bytes of a request's documents, and a guess at those that they expand to."""
    stored = expanded = 0
    for document in request.documents:
        with document.open() as file:
            factor = _EXPANSION if is_compressed(file.read(16)) else 1
            size = file.seek(0, 2)
        stored, expanded = stored + size, expanded + factor * size
    return stored, expanded
