"""Whether this worker can match, and finding that out again after a failure."""

import gc
import logging
import threading
from collections.abc import Callable
from typing import Literal

from ontoweld.engine.cache import POLL_SECONDS
from ontoweld.engine.core import Engine
from ontoweld.errors import LimitError, OntoweldError, is_out_of_memory
from ontoweld.inference.process import give_back
from ontoweld.progress import Run
from ontoweld.service.budget import Budget

log = logging.getLogger("ontoweld.service")

Status = Literal["loading", "ready", "recovering", "failed"]
_TRIAL_SECONDS = 60  # for a match that takes milliseconds, beside requests that hog the interpreter


class Health:
    """A failure that no input explains may have left something half made. So the worker is not
    ready again until it has dropped its cache and passed a trial match; otherwise it has failed.
    """

    def __init__(self, engine: Engine, budget: Budget) -> None:
        self._engine, self._budget = engine, budget
        self._status: Status = "loading"
        self._doubts = self._resolved = 0
        self._wake = threading.Event()
        self._closed = False

    @property
    def status(self) -> Status:
        in_doubt = self._doubts != self._resolved or not self._engine.alive
        return "recovering" if self._status == "ready" and in_doubt else self._status

    def load(self) -> bool:
        """Load the models. Return whether the worker can be `ready`."""
        try:
            self._engine.load()
            self._budget.measure_idle()
        except Exception as error:
            foreseen = isinstance(error, OntoweldError)
            log.critical("The models cannot be loaded: %s", error, exc_info=not foreseen)
            self._status = "failed"
        return self._status != "failed"

    def doubt(self) -> None:
        """Note a failure after which the worker has to prove itself."""
        self._doubts += 1
        self._wake.set()

    def close(self) -> None:
        self._closed = True
        self._wake.set()

    def keep(self, on_broken: Callable[[], None]) -> None:
        """Be ready, and recover as often as needed, until `close` or until that fails."""
        self._status = "ready"
        try:
            log.info("Ready on %s", self._engine.describe()["device"])
            while not self._closed:
                if self.status == "recovering":
                    self._recover()
                self._wake.wait(POLL_SECONDS)
                self._wake.clear()
        except BaseException as error:
            self._status = "failed"
            try:
                log.critical("This worker can no longer match, and exits: %r", error)
            finally:
                on_broken()

    def _recover(self) -> None:
        doubts, busy = self._doubts, self._budget.busy
        try:
            self._engine.cache.clear()
            gc.collect()
            give_back()
            if self._budget.exceeded:
                raise MemoryError("the process is past the limit")
            # The lanes start their threads as they need them.
            threading.Thread(target=int).start()
            with Run(max_seconds=_TRIAL_SECONDS):
                self._engine.verify()
        except Exception as error:
            # Running requests may have taken the trial's memory or time. Then it is tried again.
            if not (busy and (is_out_of_memory(error) or isinstance(error, LimitError))):
                raise
        else:
            self._resolved = doubts
            log.warning("Recovered from a failure: the cache was dropped, and a trial match passed")
