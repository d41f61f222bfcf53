"""Work that goes on after its request was answered with 202.

A job is a record beside the results, so every process that shares their folder can report and
cancel it. The process that does the work holds a lock on it, which the system releases however
that process ends: an unfinished record without a lock is a job that was cut off.
"""

import asyncio
import contextlib
import json
import logging
from datetime import UTC, datetime
from functools import partial
from typing import Any, Literal

from filelock import BaseFileLock, FileLock
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from ontoweld.engine.request import Request
from ontoweld.service.metrics import Metrics
from ontoweld.service.problems import Problem, problem_of
from ontoweld.service.results import ID, Results, new_id
from ontoweld.service.scheduler import Scheduler

log = logging.getLogger("ontoweld.service")

Status = Literal["queued", "running", "done", "failed", "cancelled", "interrupted"]
_POLL_SECONDS = 0.2
_CUT_OFF = "the service stopped before the job was finished; send the request again"


class Job(BaseModel):
    version: int = Field(1, description="The version of this document's layout.")
    id: str
    operation: str
    format: str
    created: datetime
    status: Status = "queued"
    stage: str = Field("waiting", description="One of `stages`, or `waiting` for a turn.")
    stages: list[str]
    progress: float = Field(0, description="The share of `stages` passed, from 0 to 1.")
    seconds: dict[str, float] = Field({}, description="The time in each stage, once it has ended.")
    url: str | None = None
    result: str | None = Field(None, description="The result's URL, once the status is `done`.")
    error: Problem | None = Field(None, description="Why it is `failed` or `interrupted`.")

    @property
    def ended(self) -> bool:
        return self.status not in ("queued", "running")

    def to_json(self) -> bytes:
        # pydantic's own writer refuses half a surrogate pair, which a file's name can bring.
        return json.dumps(self.model_dump(), default=datetime.isoformat).encode()


class Jobs:
    def __init__(self, results: Results, scheduler: Scheduler, metrics: Metrics) -> None:
        self._results, self._scheduler, self._metrics = results, scheduler, metrics
        self._running: set[asyncio.Task[None]] = set()
        self._unsaved: dict[str, Job] = {}
        """Jobs that ended while the disk was full."""

    async def start(
        self, request: Request[Any], request_id: str, resources: contextlib.ExitStack
    ) -> Job:
        """Begin the work. If this returns, the job has taken `resources` over."""
        job = Job(
            id=new_id(),
            operation=request.operation.name,
            format=request.format,
            created=datetime.now(UTC),
            stages=list(request.operation.stages),
        )
        await asyncio.to_thread(self._save, job, True)
        lock = self._lock(job.id)
        lock.acquire()
        resources.callback(self._unlock, job.id, lock)
        running = asyncio.create_task(self._run(job, request, request_id, resources.pop_all()))
        self._running.add(running)
        running.add_done_callback(self._running.discard)
        return job.model_copy()

    async def finish(self) -> None:
        await asyncio.gather(*self._running)

    def get(self, id: str) -> Job | None:
        job = self._unsaved.get(id) or (self._load(id) if ID.fullmatch(id) else None)
        if job and not job.ended and self._is_abandoned(id):
            job = self._load(id)  # It may have ended in between.
            if job and not job.ended:
                job.status = "interrupted"
                job.error = Problem(status=503, detail=_CUT_OFF, cause=_CUT_OFF)
        # The result is stored before the record says so, and may expire before the record does.
        if job and self._results.find(id):
            return job.model_copy(update={"status": "done", "progress": 1.0, "error": None})
        return None if job is None or job.status == "done" else job.model_copy()

    async def cancel(self, id: str) -> Job | None:
        """Ask whichever process has the job to stop it, and give it a second to do so."""
        job = await asyncio.to_thread(self.get, id)
        if job and not job.ended:
            await asyncio.to_thread(self._results.write, id, "cancel", b"")
        for _ in range(10):
            if job is None or job.ended:
                break
            await asyncio.sleep(_POLL_SECONDS / 2)
            job = await asyncio.to_thread(self.get, id)
        return job

    async def _run(
        self, job: Job, request: Request[Any], request_id: str, resources: contextlib.ExitStack
    ) -> None:
        advance = partial(self._advance, job)
        seconds: dict[str, float] = {}
        with resources:
            work = asyncio.create_task(self._scheduler.perform(request, seconds, advance, advance))
            while not (await asyncio.wait([work], timeout=_POLL_SECONDS))[0]:
                if self._results.path(job.id, "cancel").exists():
                    work.cancel()
            try:
                await asyncio.to_thread(self._results.put, job.id, request.format, work.result())
                job.status, job.progress = "done", 1
            except asyncio.CancelledError:
                job.status = "cancelled"
            except Exception as error:
                job.status, job.error = "failed", problem_of(error, request_id)
            job.seconds = {stage: round(duration, 4) for stage, duration in seconds.items()}
            self._metrics.jobs.labels(job.status).inc()
            log.info("id=%s job=%s seconds=%.3f", request_id, job.status, sum(seconds.values()))
            try:
                await asyncio.to_thread(self._save, job, True)
            except HTTPException:
                self._unsaved[job.id] = job

    def _advance(self, job: Job, stage: str, share: float = 0) -> None:
        if stage == job.stage and not share:
            return
        job.status, job.stage = "queued" if stage == "waiting" else "running", stage
        if stage in job.stages:
            passed = job.stages.index(stage) + share
            job.progress = max(job.progress, round(passed / len(job.stages), 3))
        with contextlib.suppress(HTTPException):  # Progress is not worth failing the job for.
            self._save(job, False)

    def _save(self, job: Job, durable: bool) -> None:
        self._results.write(job.id, "job", job.to_json(), durable=durable)

    def _load(self, id: str) -> Job | None:
        try:
            return Job.model_validate(json.loads(self._results.path(id, "job").read_bytes()))
        except (OSError, ValueError):
            return None

    def _lock(self, id: str) -> BaseFileLock:
        return FileLock(self._results.path(id, "lock"), thread_local=False)

    def _unlock(self, id: str, lock: BaseFileLock) -> None:
        lock.release()
        for suffix in ("lock", "cancel"):
            with contextlib.suppress(OSError):
                self._results.path(id, suffix).unlink()

    def _is_abandoned(self, id: str) -> bool:
        lock = self._lock(id)
        try:
            lock.acquire(blocking=False)
        except TimeoutError:
            return False
        self._unlock(id, lock)
        return True
