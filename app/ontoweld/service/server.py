"""Running the service under uvicorn, in one process or several."""

import contextlib
import gc
import logging
import multiprocessing
import os
import signal
import socket
import sys
import tempfile
import threading
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from ontoweld.errors import ModelError, OntoweldError
from ontoweld.inference.process import tune_process
from ontoweld.settings import Settings

if TYPE_CHECKING:
    from fastapi import FastAPI
    from uvicorn import Config

log = logging.getLogger("ontoweld.service")

_LAST_SECONDS = 10  # how long a broken worker may take to answer what it has accepted
_broken = threading.Event()
# How the supervisor tells its workers of each other.
_WORKERS, _SHARED_FOLDER = "_ONTOWELD_WORKERS", "_ONTOWELD_SHARED_FOLDER"

_LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "line": {
            "format": "%(asctime)s %(levelname)s %(message)s",
            "datefmt": "%Y-%m-%dT%H:%M:%S%z",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "loggers": {
        "ontoweld": {"handlers": ["stderr"], "level": "INFO", "propagate": False},
        "uvicorn": {"handlers": ["stderr"], "level": "WARNING", "propagate": False},
        "python_multipart": {"level": "CRITICAL"},  # It quotes the bytes that it stumbles on.
    },
}


def serve(host: str = "127.0.0.1", port: int = 8080, workers: int = 1) -> None:
    """Serve until SIGTERM or Ctrl-C, then finish the work that was accepted."""
    settings = Settings()
    os.environ["ONTOWELD_SERVER_NAMES"] = ",".join([*settings.server_names, host])  # for workers
    with _listen(host, port) as listener:
        import uvicorn

        from ontoweld.engine.core import Engine

        Engine(settings).check()
        config = uvicorn.Config(
            f"{__name__}:{worker_app.__name__}",
            factory=True,
            workers=workers,
            log_config=_LOGGING,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            ws="none",
            lifespan="on",
            timeout_keep_alive=75,  # Longer than proxies keep theirs, so they hang up first.
            # A parser can hold the interpreter for long; that is no reason to kill its worker.
            timeout_worker_healthcheck=int(settings.max_seconds) + 5,
        )
        shown = f"[{host}]" if ":" in host else host
        log.info("Listening on http://%s:%d", shown, listener.getsockname()[1])
        if workers > 1:
            _supervise(config, listener)
        else:
            # uvicorn raises the signal again once it has finished; an orderly end is a success.
            signal.signal(signal.SIGTERM, lambda *_: sys.exit(int(_broken.is_set())))
            with contextlib.suppress(KeyboardInterrupt):
                uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        raise OntoweldError(f"cannot listen on {host}, port {port}: {error}") from None
    # Connections inherit this. Without it a small answer can wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _supervise(config: "Config", listener: socket.socket) -> None:
    from uvicorn.config import STARTUP_FAILURE
    from uvicorn.supervisors import Multiprocess

    from ontoweld.service.limits import cores

    os.environ.setdefault("OMP_NUM_THREADS", str(max(1, cores() // config.workers)))
    with tempfile.TemporaryDirectory(prefix="ontoweld-workers-") as folder:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = os.environ[_SHARED_FOLDER] = folder
        os.environ[_WORKERS] = str(config.workers)
        supervisor = Multiprocess(config, sockets=[listener])
        supervisor.run()
    if any(worker.exitcode == STARTUP_FAILURE for worker in supervisor.processes):
        raise ModelError("a worker could not start; the log above says why")


def worker_app() -> "FastAPI":
    """The application, in a process that is there for nothing else."""
    from ontoweld.service.app import create_app
    from ontoweld.service.ledger import Ledger

    # Beside a large request, a small one waits this long each time it needs the interpreter back.
    sys.setswitchinterval(0.001)
    tune_process()
    _allow_open_files()
    if sys.platform != "win32":
        # For `_make_way`. A container's first process ignores a signal that it has no handler for.
        signal.signal(signal.SIGALRM, lambda *_: os._exit(1))
    ledger = Ledger()
    if parent := multiprocessing.parent_process():
        threading.Thread(target=_leave_with, args=(parent,), daemon=True).start()
        ledger = Ledger(int(os.environ[_WORKERS]), Path(os.environ[_SHARED_FOLDER]))
    return create_app(
        Settings(), ledger=ledger, on_ready=gc.freeze, on_failure=_give_up, on_broken=_make_way
    )


def _allow_open_files() -> None:
    """Each waiting request holds a socket and its uploads; the usual 1,024 would run out."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 1 << 16 if hard == resource.RLIM_INFINITY else min(1 << 16, hard)
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def _leave_with(parent: multiprocessing.process.BaseProcess) -> None:
    """Workers that outlived a killed supervisor would keep the port from its successor."""
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)


def _make_way() -> None:
    """Exit, so that the supervisor or the container's restart policy starts a sound worker."""
    _broken.set()
    if sys.platform != "win32":
        signal.alarm(_LAST_SECONDS)
    os.kill(os.getpid(), signal.SIGTERM)


def _give_up() -> NoReturn:
    from uvicorn.config import STARTUP_FAILURE

    os._exit(STARTUP_FAILURE)  # With this status the supervisor stops instead of trying again.
