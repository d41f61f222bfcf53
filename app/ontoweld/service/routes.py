"""The routes of the API."""

import asyncio
import contextlib
import json
import re
import time
from collections.abc import Coroutine
from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST

from ontoweld.engine.answers import ANSWERS
from ontoweld.engine.core import Engine
from ontoweld.engine.operations import ANNOTATE, MATCH, OPERATIONS, STORED, VOCABULARIES, Operation
from ontoweld.engine.request import Request as EngineRequest
from ontoweld.engine.review_operations import REVIEW_OPERATIONS
from ontoweld.errors import CancelledError, InputError
from ontoweld.io.documents import Document
from ontoweld.service import openapi
from ontoweld.service.access import base_url, require_key
from ontoweld.service.budget import Budget
from ontoweld.service.health import Health
from ontoweld.service.inputs import FORM, JSON, Inputs, read_query
from ontoweld.service.jobs import Job, Jobs
from ontoweld.service.metrics import Metrics
from ontoweld.service.results import Results, new_id
from ontoweld.service.scheduler import Scheduler
from ontoweld.service.vocabularies import Vocabularies, is_stored
from ontoweld.settings import Settings

router = APIRouter()

_ASYNC = re.compile(r"(?:^|,)\s*respond-async\s*(?:$|[,;])", re.IGNORECASE)


@dataclass
class Service:
    settings: Settings
    engine: Engine
    metrics: Metrics
    scheduler: Scheduler
    results: Results
    jobs: Jobs
    budget: Budget
    health: Health

    @property
    def vocabularies(self) -> Vocabularies:
        return Vocabularies(self.results)


def _service(request: Request, *, key_needed: bool = True) -> Service:
    service: Service = request.app.state.service
    if key_needed:
        require_key(request, service.settings)
    return service


def _add_route(operation: Operation[Any]) -> None:
    @router.post(f"/{operation.name}", **openapi.describe(operation))
    async def work(request: Request) -> Response:
        return await _work(request, operation)


for _operation in (*OPERATIONS, *REVIEW_OPERATIONS):
    _add_route(_operation)


@router.post("/vocabularies", **openapi.STORE_VOCABULARY)
async def store_vocabulary(request: Request, response: Response) -> dict[str, Any]:
    service = _service(request)
    with service.scheduler.admit(), Inputs(VOCABULARIES, service.settings) as inputs:
        work = EngineRequest(VOCABULARIES, await inputs.read(request))
        if not isinstance(document := work.all("target")[0], Document):
            raise InputError(
                "upload the file; a URL can be given to each request as it is", "target"
            )
        summary = await _while_connected(
            request, service.scheduler.perform(work, request.state.seconds)
        )
        id = await asyncio.to_thread(service.vocabularies.put, document)
    url = response.headers["Location"] = f"{base_url(request, service.settings)}/vocabularies/{id}"
    return {"target": STORED + id, "url": url, "summary": json.loads(summary)}


@router.delete("/vocabularies/{id}", **openapi.REMOVE_VOCABULARY)
def remove_vocabulary(request: Request, id: str) -> None:
    """Delete a stored vocabulary."""
    if not _service(request).vocabularies.remove(id):
        raise HTTPException(404, "there is no such vocabulary, or it has expired")


@router.get("/results/{id}", **openapi.RESULT)
def result(request: Request, id: str) -> Response:
    """A stored result. Its URL cannot be guessed, so it needs no API key."""
    if found := _service(request, key_needed=False).results.find(id):
        with contextlib.suppress(FileNotFoundError):
            return Response(found[0].read_bytes(), media_type=ANSWERS[found[1]].media_type)
    raise HTTPException(404, "there is no such result, or it has expired")


@router.get("/jobs/{id}", **openapi.JOB)
def job(request: Request, id: str) -> Response:
    """The state of work that was started with `Prefer: respond-async`."""
    return _job_response(request, _service(request).jobs.get(id))


@router.delete("/jobs/{id}", **openapi.JOB)
async def cancel(request: Request, id: str) -> Response:
    """Stop a job. One that has already ended stays as it is."""
    return _job_response(request, await _service(request).jobs.cancel(id))


@router.get("/health", **openapi.HEALTH)
async def health(request: Request, response: Response) -> dict[str, Any]:
    """The device and the models. Requests wait while the status is `loading` or `recovering`.

    A worker that can no longer match answers 503, with the status `failed`, until it has exited.
    """
    service = _service(request, key_needed=False)
    if (status := service.health.status) == "failed":
        response.status_code = 503
    return {
        **service.engine.describe(),
        "status": status,
        "queue": service.scheduler.admitted,
        "memory": {"limit": service.budget.limit, "per_request": service.budget.pool},
        "api_key_required": service.settings.api_key is not None,
    }


@router.get("/metrics", **openapi.METRICS)
def metrics(request: Request) -> Response:
    """Metrics for Prometheus."""
    return Response(_service(request).metrics.render(), media_type=CONTENT_TYPE_LATEST)


router.add_api_route("/results/{id}", result, methods=["HEAD"], include_in_schema=False)
router.add_api_route("/health", health, methods=["HEAD"], include_in_schema=False)


async def _work(request: Request, operation: Operation[Any]) -> Response:
    service, seconds = _service(request), request.state.seconds
    asked, options = read_query(request.query_params, operation)
    with contextlib.ExitStack() as resources:
        resources.enter_context(service.scheduler.admit())
        inputs = resources.enter_context(Inputs(operation, service.settings))
        started = time.perf_counter()
        fields = await inputs.read(request)
        if any(is_stored(given) for _, given in fields):
            fields = await asyncio.to_thread(service.vocabularies.resolved, fields)
        seconds["upload"] = time.perf_counter() - started
        format = asked or ("json" if inputs.encoding == JSON else operation.format)
        work = EngineRequest(operation, fields, options, format)
        if _ASYNC.search(",".join(request.headers.getlist("prefer"))):
            started_job = await service.jobs.start(work, request.state.id, resources)
            return _job_response(request, started_job, accepted=True)
        document = await _while_connected(request, service.scheduler.perform(work, seconds))
    if operation in (MATCH, ANNOTATE) and inputs.encoding == FORM and not asked:
        await asyncio.to_thread(service.results.put, id := new_id(), format, document)
        url = f"{base_url(request, service.settings)}/results/{id}"
        return Response(url, media_type="text/plain")
    return Response(document, media_type=ANSWERS[format].media_type)


async def _while_connected(request: Request, work: Coroutine[Any, Any, bytes]) -> bytes:
    working = asyncio.create_task(work)
    # The body has been read, so all that can still arrive is the news that the client left.
    leaving = asyncio.ensure_future(request.receive())
    leaving.add_done_callback(lambda _: working.cancel())
    try:
        return await working
    except asyncio.CancelledError:
        if leaving.done():
            raise CancelledError("the client left") from None
        raise
    finally:
        leaving.cancel()


def _job_response(request: Request, job: Job | None, *, accepted: bool = False) -> Response:
    if job is None:
        raise HTTPException(404, "there is no such job, or it has expired")
    base = base_url(request, _service(request).settings)
    job.url = f"{base}/jobs/{job.id}"
    job.result = f"{base}/results/{job.id}" if job.status == "done" else None
    headers = {"Location": job.url, "Preference-Applied": "respond-async"} if accepted else None
    return Response(job.to_json(), 202 if accepted else 200, headers, JSON)
