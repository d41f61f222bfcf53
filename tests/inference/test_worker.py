import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

from ontoweld.errors import CancelledError, ModelError
from ontoweld.inference.worker import GpuMemoryError, Worker, in_pieces
from ontoweld.progress import Run

DEVICES = ["cpu", pytest.param("cuda", marks=pytest.mark.cuda)]


@pytest.fixture(params=DEVICES)
def worker(request):
    worker = Worker(request.param)
    worker.batch_rows = 128
    yield worker
    worker.close()


def rows(count, value=1.0, width=2):
    return np.full((count, width), value, np.float32)


def double(batch):
    return 2 * batch


def submit_while_held(worker, calls):
    """Queue the calls, in order, behind a job that only ends once they are all waiting."""
    started, release = threading.Event(), threading.Event()

    def hold(batch):
        started.set()
        release.wait()
        return batch

    with ThreadPoolExecutor(len(calls) + 1) as pool:
        pool.submit(worker.call, hold, rows(1))
        started.wait()
        futures = []
        for function, array in calls:
            futures.append(pool.submit(worker.map, function, array))
            while len(worker._jobs) < len(futures):
                release.wait(0.001)
        release.set()
        return [future.result() for future in futures]


def test_a_large_job_is_cut_into_batches_and_comes_back_in_order(worker):
    sizes = []
    worker.on_batch = sizes.append
    numbers = np.arange(300, dtype=np.float32)
    assert worker.map(double, numbers).tolist() == (2 * numbers).tolist()
    assert sizes == [128, 128, 44]


def test_no_rows_give_no_rows(worker):
    assert worker.map(double, rows(0)).shape == (0, 2)


def test_waiting_requests_of_one_shape_share_a_batch(worker):
    sizes = []
    worker.on_batch = sizes.append
    calls = [(double, rows(3, 1)), (double, rows(7, 2, width=5)), (double, rows(5, 3))]
    found = submit_while_held(worker, calls)
    assert sizes == [8, 7]
    assert [(part.shape, part[0, 0]) for part in found] == [((3, 2), 2), ((7, 5), 4), ((5, 2), 6)]


def test_a_small_request_waits_for_one_batch_of_a_huge_one(worker):
    sizes = []
    worker.on_batch = sizes.append
    submit_while_held(worker, [(double, rows(128 * 5)), (torch.neg, rows(3))])
    assert sizes == [128, 3, 128, 128, 128, 128]


@pytest.mark.parametrize(
    "error",
    [
        torch.OutOfMemoryError(),
        RuntimeError("CUDA error: out of memory"),
        RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`"),
        RuntimeError("cuDNN error: CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED"),
    ],
)
def test_running_out_of_memory_shrinks_the_batch(worker, error):
    def greedy(batch):
        if len(batch) > 32:
            raise error
        return 2 * batch

    sizes = []
    worker.on_batch = sizes.append
    assert worker.map(greedy, rows(100)).tolist() == rows(100, 2).tolist()
    assert sizes == [32, 32, 32, 4]


def test_a_gpu_without_any_room_is_named_and_the_worker_carries_on(worker):
    def full(batch):
        sizes.append(len(batch))
        raise torch.OutOfMemoryError

    sizes = []
    with pytest.raises(GpuMemoryError, match="ONTOWELD_DEVICE=cpu"):
        worker.map(full, rows(64))
    with pytest.raises(GpuMemoryError):
        in_pieces(lambda piece: worker.call(full, rows(5)[piece]), 5, most=100)
    assert sizes == [64, 32, 16, 5, 2, 1]
    assert worker.map(double, rows(1)).tolist() == [[2, 2]]


def test_a_failure_reaches_its_caller_and_the_worker_carries_on(worker):
    with pytest.raises(ZeroDivisionError):
        worker.map(lambda batch: 1 // 0, rows(1))
    assert worker.map(double, rows(1)).tolist() == [[2, 2]]


def test_cancelling_drops_the_rest_of_a_job(worker):
    batches = []

    def slow(batch):
        run.cancel()
        batches.append(threading.Event().wait(0.05))
        return batch

    with Run() as run, pytest.raises(CancelledError):
        worker.map(slow, rows(128 * 1000))
    worker.close()
    assert len(batches) < 1000


@pytest.mark.parametrize("name", ["cuda:99", "abacus"])
def test_a_device_that_is_not_there_is_refused(name):
    with pytest.raises(ModelError, match="ONTOWELD_DEVICE"):
        Worker(name)
