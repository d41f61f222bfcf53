"""The application: its parts, their start and their end."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException

from ontoweld.engine.core import Engine
from ontoweld.service.browsers import OwnSiteOnly
from ontoweld.service.budget import Budget
from ontoweld.service.health import Health
from ontoweld.service.jobs import Jobs
from ontoweld.service.ledger import Ledger
from ontoweld.service.metrics import Metrics
from ontoweld.service.middleware import Envelope
from ontoweld.service.problems import problem_of
from ontoweld.service.results import Results
from ontoweld.service.routes import Service, router
from ontoweld.service.scheduler import Scheduler
from ontoweld.service.static import add_static_routes
from ontoweld.settings import Settings

_SWEEP_SECONDS = 60


def create_app(
    settings: Settings,
    *,
    ledger: Ledger | None = None,
    on_ready: Callable[[], None] = lambda: None,
    on_failure: Callable[[], None] = lambda: None,
    on_broken: Callable[[], None] = lambda: None,
) -> FastAPI:
    """The ASGI application. It answers at once, and calls one of two hooks when loading ends.

    `on_broken` is called if it later can no longer match. Workers share one `ledger`.
    """
    engine, metrics, results = Engine(settings), Metrics(), Results(settings)
    engine.check()
    engine.on_batch = metrics.batch_rows.observe
    budget = Budget(settings, engine.cache, ledger or Ledger())
    health = Health(engine, budget)
    scheduler = Scheduler(engine, budget, health, metrics)
    jobs = Jobs(results, scheduler, metrics)
    service = Service(settings, engine, metrics, scheduler, results, jobs, budget, health)

    def load_and_keep() -> None:
        if not health.load():
            return on_failure()
        on_ready()
        health.keep(on_broken)

    async def sweep() -> None:
        while True:
            await asyncio.to_thread(results.sweep)
            await asyncio.sleep(_SWEEP_SECONDS)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        # Started now, since no thread can be once memory has run out.
        keepers = [
            threading.Thread(target=keep, daemon=True) for keep in (load_and_keep, budget.keep)
        ]
        for keeper in keepers:
            keeper.start()
        sweeping = asyncio.create_task(sweep())
        yield
        sweeping.cancel()
        await jobs.finish()
        scheduler.close()
        health.close()
        budget.close()
        for keeper in keepers:
            await asyncio.to_thread(keeper.join)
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
