"""The one thread that owns the device and gathers concurrent requests into batches."""

import re
import threading
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from ontoweld.errors import CancelledError, LimitError
from ontoweld.inference.device import choose_device
from ontoweld.progress import checkpoint

Array = NDArray[Any]
Function = Callable[..., torch.Tensor]

# Matrix kernels round differently in their edge cases. Whole tiles keep a row's result the same
# whatever it is batched with.
TILE = 16
BATCH_ROWS = {"cpu": 1024, "cuda": 32768}
_POLL_SECONDS = 0.1
# CUDA's libraries allocate by themselves, and their failures arrive as plain RuntimeErrors.
_CUDA_OUT_OF_MEMORY = re.compile(r"CUDA error: out of memory|CU\w+_STATUS_\w*ALLOC\w*_FAILED")


class GpuMemoryError(LimitError):
    """The GPU has no room for a piece of work."""


def in_pieces(work: Callable[[slice], None], rows: int, most: int) -> None:
    """Do `work` on slices that cover `rows`, of at most `most`: fewer if the GPU has no room.

    It is for work with `Worker.call`, whose arrays only the caller knows how to divide.
    """
    start = 0
    while start < rows:
        checkpoint()
        size = min(most, rows - start)
        try:
            work(slice(start, start + size))
        except GpuMemoryError:
            if size == 1:
                raise
            most = size // 2
        else:
            start += size


@dataclass(eq=False)
class _Job:
    function: Function
    arrays: Sequence[Array]
    bucket: Hashable
    """Jobs with equal buckets may share a batch. None for a job that is not row by row."""
    taken: int = 0
    parts: list[Array] = field(default_factory=list)
    error: BaseException | None = None
    done: threading.Event = field(default_factory=threading.Event)

    @property
    def left(self) -> int:
        return len(self.arrays[0]) - self.taken


class Worker:
    """Runs torch functions on NumPy arrays for any number of threads.

    It starts as soon as there is work, never waiting for a batch to fill. Jobs take turns a batch
    at a time, so a small one waits for one batch of each other job at most.
    """

    def __init__(self, device: str = "auto") -> None:
        self.device, self.gpu_problem = choose_device(device)
        self.batch_rows = BATCH_ROWS[self.device.type]
        self.on_batch: Callable[[int], None] | None = None
        """Told the number of rows in each batch."""
        self._jobs: deque[_Job] = deque()
        self._changed = threading.Condition()
        self._closed = False
        self._shrunk = 0  # halvings of the batch, undone when the queue runs empty
        self._thread = threading.Thread(target=self._serve, name="inference", daemon=True)
        self._thread.start()

    def map(self, function: Function, *arrays: Array) -> Array:
        """Apply a function whose output row `i` depends only on row `i` of each array.

        Calls with the same function and row shapes (words of one padded length, say) share batches.
        """
        bucket = (function, *((array.shape[1:], array.dtype) for array in arrays))
        return self._wait(_Job(function, arrays, bucket))

    def call(self, function: Function, *arrays: Array) -> Array:
        """Apply a function to whole arrays, as one turn."""
        return self._wait(_Job(function, arrays, None))

    @property
    def alive(self) -> bool:
        """False once the thread has ended, as it may when memory runs out between two batches."""
        return self._thread.is_alive()

    def close(self) -> None:
        """Finish the work in hand and stop."""
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._thread.join()

    def _wait(self, job: _Job) -> Array:
        with self._changed:
            if self._closed:
                raise CancelledError("the inference worker has stopped")
            self._jobs.append(job)
            self._changed.notify()
        try:
            while not job.done.wait(_POLL_SECONDS):
                checkpoint()
                if not self.alive and not job.done.is_set():
                    raise RuntimeError("the inference thread has ended")
        finally:
            job.done.set()  # the worker drops what is left of an abandoned job
        if job.error:
            raise job.error
        return job.parts[0] if len(job.parts) == 1 else np.concatenate(job.parts)

    def _serve(self) -> None:
        with torch.inference_mode():
            while jobs := self._next_jobs():
                try:
                    self._run(jobs)
                except BaseException as error:
                    self._recover(jobs, error)
                with self._changed:
                    self._jobs.extend(job for job in jobs if not job.done.is_set())
                del jobs  # or an idle worker would keep the last request's arrays alive

    def _next_jobs(self) -> list[_Job]:
        """The longest-waiting job and those that fit in its batch; none once closed and idle."""
        with self._changed:
            while True:
                self._jobs = deque(job for job in self._jobs if not job.done.is_set())
                if self._jobs or self._closed:
                    break
                self.batch_rows, self._shrunk = self.batch_rows << self._shrunk, 0
                self._changed.wait()
            if not self._jobs:
                return []
            jobs = [self._jobs.popleft()]
            if jobs[0].bucket is not None:
                room = self.batch_rows - jobs[0].left
                for job in list(self._jobs):
                    if room > 0 and job.bucket == jobs[0].bucket:
                        self._jobs.remove(job)
                        jobs.append(job)
                        room -= job.left
            return jobs

    def _run(self, jobs: list[_Job]) -> None:
        first = jobs[0]
        if first.bucket is None:
            first.parts.append(self._apply(first.function, first.arrays))
            first.done.set()
            return
        counts: list[int] = []
        for job in jobs:
            counts.append(min(job.left, self.batch_rows - sum(counts)))
        rows = sum(counts)
        padding = -rows % TILE if rows else TILE
        batch = []
        for i, array in enumerate(first.arrays):
            pieces = [j.arrays[i][j.taken : j.taken + n] for j, n in zip(jobs, counts, strict=True)]
            if padding:
                pieces.append(np.zeros((padding, *array.shape[1:]), array.dtype))
            batch.append(pieces[0] if len(pieces) == 1 else np.concatenate(pieces))
        output = self._apply(first.function, batch)
        if self.on_batch:
            self.on_batch(rows)
        for job, part in zip(jobs, np.split(output[:rows], np.cumsum(counts)[:-1]), strict=True):
            job.parts.append(part)
            job.taken += len(part)
            if not job.left:
                job.done.set()

    def _apply(self, function: Function, arrays: Sequence[Array]) -> Array:
        tensors = [torch.from_numpy(array).to(self.device) for array in arrays]
        return function(*tensors).cpu().numpy()

    def _recover(self, jobs: list[_Job], error: BaseException) -> None:
        """Out of memory, the jobs go round again in smaller batches; anything else fails them."""
        if isinstance(error, torch.OutOfMemoryError) or _CUDA_OUT_OF_MEMORY.search(str(error)):
            # The traceback holds the tensors of the failed attempt, and CUDA's libraries can't use
            # what PyTorch keeps in reserve.
            error.__traceback__ = None
            torch.cuda.empty_cache()
            rows = min(self.batch_rows, sum(job.left for job in jobs if job.bucket is not None))
            if rows > TILE:
                while self.batch_rows >= rows:
                    self.batch_rows, self._shrunk = self.batch_rows // 2, self._shrunk + 1
                return
            error = GpuMemoryError(
                "the GPU has no memory left even for a small batch; free some, or set"
                " ONTOWELD_DEVICE=cpu"
            )
        for job in jobs:
            job.error = error
            job.done.set()
