"""Matching one pair of a batch, in this process or in one of Ray's."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Any

from ontoweld import alignment as alignments
from ontoweld.api import Engine
from ontoweld.batch.pairs import Pair
from ontoweld.errors import ModelError, OntoweldError
from ontoweld.io.documents import Document
from ontoweld.io.fetch import Fetcher
from ontoweld.options import Options
from ontoweld.settings import Settings


@dataclass(frozen=True)
class Task:
    pair: Pair
    files: Mapping[str, Document]
    """Its inputs that are local files, by field. The others are fetched where the task runs."""
    options: Options
    format: alignments.Format


@dataclass(frozen=True)
class Answer:
    content: bytes = b""
    correspondences: int = 0
    error: str | None = None


def perform(task: Task, engine: Engine) -> Answer:
    """Only missing weights raise, since they would fail every pair."""
    try:
        with Fetcher(engine.settings, trusted=True) as fetcher:
            inputs = {
                field: task.files.get(field) or fetcher.fetch(location, field)
                for field, location in task.pair.locations.items()
            }
            found = engine.match(
                inputs["source"],
                inputs["target"],
                input_alignment=inputs.get("inputAlignment"),
                options=task.options,
                fetcher=fetcher,
            )
        found = alignments.as_answer(found, task.format)
        return Answer(alignments.write(found, task.format), len(found))
    except ModelError:
        raise
    except OntoweldError as error:
        return Answer(error=str(error))
    except Exception as error:
        return Answer(error=f"{type(error).__name__}: {error}")


def run_locally(tasks: Iterable[Task], settings: Settings) -> Iterator[tuple[Pair, Answer]]:
    with Engine(settings) as engine:
        for task in tasks:
            yield task.pair, perform(task, engine)


def run_on_ray(
    tasks: Iterable[Task], settings: Settings, address: str, gpus: float = 0
) -> Iterator[tuple[Pair, Answer]]:
    """Files travel with their task and results come back, so nodes need no shared disk."""
    ray = _connect(address)
    try:
        remote = ray.remote(num_cpus=1, num_gpus=gpus)(_perform_on_node)
        waiting = iter(tasks)
        running: dict[Any, Pair] = {}
        while True:
            # Enough to keep every core busy, without holding every file in memory.
            room = 2 * int(ray.cluster_resources().get("CPU", 1)) - len(running)
            for task in islice(waiting, max(room, 0)):
                running[remote.remote(_packed(task), settings)] = task.pair
            if not running:
                return
            (done,), _ = ray.wait(list(running))
            try:
                answer = ray.get(done)
            except ModelError as error:
                raise ModelError(str(getattr(error, "cause", error))) from None
            except ray.exceptions.RayError as error:
                answer = Answer(error=f"Ray: {str(error).strip().splitlines()[-1]}")
            yield running.pop(done), answer
    finally:
        ray.shutdown()


def _connect(address: str) -> Any:
    try:
        import ray
    except ImportError:
        raise OntoweldError("--ray needs Ray: pip install 'ontoweld[ray]'") from None
    try:
        # What the nodes print would end up on stdout.
        ray.init(address, log_to_driver=False, logging_level="ERROR")
    except (ConnectionError, ValueError, RuntimeError, ray.exceptions.RayError) as error:
        raise OntoweldError(f"cannot connect to Ray at {address}: {error}") from None
    return ray


def _packed(task: Task) -> Task:
    files = {}
    for field, document in task.files.items():
        with document.open() as file:
            files[field] = Document(field, file.read())
    return Task(task.pair, files, task.options, task.format)


def _perform_on_node(task: Task, settings: Settings) -> Answer:
    return perform(task, _engine_of_node(settings))


_engine_of_node = cache(Engine)
"""Ray reuses its processes, so each loads the weights once and keeps its cache."""
