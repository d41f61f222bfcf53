"""The application: its parts, their start and their end."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException

from ontoweld.engine.core import Engine
from ontoweld.errors import OntoweldError
from ontoweld.service.browsers import OwnSiteOnly
from ontoweld.service.jobs import Jobs
from ontoweld.service.metrics import Metrics
from ontoweld.service.middleware import Envelope
from ontoweld.service.problems import problem_of
from ontoweld.service.results import Results
from ontoweld.service.routes import Service, router
from ontoweld.service.scheduler import Scheduler
from ontoweld.service.static import add_static_routes
from ontoweld.settings import Settings

log = logging.getLogger("ontoweld.service")

_SWEEP_SECONDS = 60


def create_app(
    settings: Settings,
    *,
    on_ready: Callable[[], None] = lambda: None,
    on_failure: Callable[[], None] = lambda: None,
) -> FastAPI:
    """The ASGI application. It answers at once, and calls one of the hooks when loading ends."""
    engine, metrics, results = Engine(settings), Metrics(), Results(settings)
    engine.check()
    engine.on_batch = metrics.batch_rows.observe
    scheduler = Scheduler(engine, settings, metrics)
    jobs = Jobs(results, scheduler, metrics)
    service = Service(settings, engine, metrics, scheduler, results, jobs)

    def load() -> None:
        try:
            engine.load()
        except Exception as error:
            foreseen = isinstance(error, OntoweldError)
            log.critical("The models cannot be loaded: %s", error, exc_info=not foreseen)
            return on_failure()
        on_ready()
        service.ready = True
        log.info("Ready on %s", engine.describe()["device"])

    async def sweep() -> None:
        while True:
            await asyncio.to_thread(results.sweep)
            await asyncio.sleep(_SWEEP_SECONDS)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        loading = asyncio.create_task(asyncio.to_thread(load))
        sweeping = asyncio.create_task(sweep())
        yield
        sweeping.cancel()
        await jobs.finish()
        await loading
        scheduler.close()
        engine.close()

    app = FastAPI(
        title="Ontoweld",
        summary="Match ontologies, and keep their alignments up to date.",
        version="1",
        lifespan=lifespan,
        openapi_url=None,
        redirect_slashes=False,
        exception_handlers={HTTPException: _refusal},
    )
    app.state.service = service
    app.include_router(router)
    add_static_routes(app, settings)
    prefix = (settings.public_url.path or "").rstrip("/") if settings.public_url else ""
    app.add_middleware(OwnSiteOnly, settings=settings)
    app.add_middleware(Envelope, metrics=metrics, prefix=prefix)
    return app


async def _refusal(request: Request, error: HTTPException) -> Response:
    return problem_of(error, request.state.id).response(error.headers)
