"""Matching one pair of a batch, in this process or in one of Ray's."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from typing import Any

from ontoweld.alignment import Result
from ontoweld.batch.cluster import Environment, connected, set_variables
from ontoweld.batch.pairs import Entry
from ontoweld.engine.core import Engine
from ontoweld.engine.request import Request
from ontoweld.errors import ModelError, OntoweldError
from ontoweld.io.documents import Document
from ontoweld.settings import Settings

Requests = Mapping[Entry, Request[Result]]
"""In each, local files are documents. URLs are fetched where the request runs."""

_NO_LIMIT = 0  # as Ray's `max_calls`


@dataclass(frozen=True)
class Answer:
    content: bytes = b""
    correspondences: int = 0
    error: str | None = None
    unmatched: Sequence[int] = ()
    """How many terms of the source and of the target have no row."""


def perform(request: Request[Result], engine: Engine) -> Answer:
    """Only missing weights raise, since they would fail every pair."""
    try:
        result = engine.run(request)
        unmatched = [side.unmatched for side in result.coverage.values()]
        return Answer(request.render(result), len(result), unmatched=unmatched)
    except ModelError:
        raise
    except OntoweldError as error:
        return Answer(error=str(error))
    except Exception as error:
        return Answer(error=f"{type(error).__name__}: {error}")


def run_locally(requests: Requests, settings: Settings) -> Iterator[tuple[Entry, Answer]]:
    with Engine(settings) as engine:
        for entry, request in requests.items():
            yield entry, perform(request, engine)


def run_on_ray(
    requests: Requests, settings: Settings, address: str, gpus: float = 0
) -> Iterator[tuple[Entry, Answer]]:
    """Files travel with their request and results come back, so nodes need no shared disk."""
    settings = settings.model_copy(update={"api_key": None})  # It is not the cluster's business.
    with connected(address, with_gpus=gpus > 0) as (ray, environment):
        # By default a process ends after one GPU task, and the next loads the weights again.
        remote = ray.remote(num_cpus=1, num_gpus=gpus, max_calls=_NO_LIMIT)(_perform_on_node)
        waiting = iter(requests.items())
        running: dict[Any, Entry] = {}
        while True:
            # Enough to keep every core busy, without holding every file in memory.
            room = 2 * int(ray.cluster_resources().get("CPU", 1)) - len(running)
            for entry, request in islice(waiting, max(room, 0)):
                running[remote.remote(_packed(request), settings, environment)] = entry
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


def _packed(request: Request[Result]) -> Request[Result]:
    """The request with its files' bytes in place of their paths."""
    inputs = dict(request.inputs)
    for document in request.documents:
        with document.open() as file:
            inputs[document.field] = Document(document.field, file.read())
    return replace(request, inputs=list(inputs.items()))


def _perform_on_node(
    request: Request[Result], settings: Settings, environment: Environment
) -> Answer:
    set_variables(environment)
    return perform(request, _engine_of_node(settings))


_engine_of_node = cache(Engine)
"""Ray reuses its processes, so each loads the weights once and keeps its cache."""
