"""The engine, which runs every request and owns the models and the cache."""

import importlib
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Self

from ontoweld import matching
from ontoweld.engine.cache import POLL_SECONDS, Cache
from ontoweld.engine.operations import MATCH, R
from ontoweld.engine.reading import Reader
from ontoweld.engine.request import Request
from ontoweld.errors import ModelError
from ontoweld.io.fetch import Fetcher
from ontoweld.options import Options
from ontoweld.progress import checkpoint
from ontoweld.settings import Settings

if TYPE_CHECKING:
    from ontoweld.annotation.annotator import Annotator
    from ontoweld.engine.baseline import Model as BentoModel
    from ontoweld.evolution.predictor import Predictor
    from ontoweld.inference.worker import Worker
    from ontoweld.matching import Matcher
    from ontoweld.matching.models.relations import Relations


class Engine:
    """Any number of threads may use one engine.

    Each model is loaded when it is first needed, and only after the inputs were read.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.cache = Cache(settings.cache_bytes)
        self.on_batch: Callable[[int], None] | None = None
        """Told the number of rows in each batch of inference."""
        self._worker: Worker | None = None
        self._matcher: Matcher | None = None
        self._predictor: Predictor | None = None
        self._annotator: Annotator | None = None
        self._relations: Relations | None = None
        self._bento: BentoModel | None = None
        self._lock = threading.RLock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def run(self, request: Request[R], fetcher: Fetcher | None = None) -> R:
        """The request's result. Without a `fetcher`, any location in it is trusted and read."""
        if fetcher is None:
            with Fetcher(self.settings, trusted=True) as trusted:
                return self.run(request, trusted)
        return request.operation.compute(Reader(self, request.fetched(fetcher), fetcher))

    def check(self) -> None:
        """Raise ModelError if a weights file is missing or of another release. Quick."""
        from ontoweld.inference import weights

        others = "changes", "annotator", "relations"
        for name in (*matching.model_names(self.settings.models), *others):
            weights.header(name, self.settings.models)

    def load(self) -> None:
        """Load all weights now, and see that they work on the device."""
        _ = self.matcher, self.predictor, self.annotator, self.relations
        self.verify()

    @property
    def alive(self) -> bool:
        """Whether the inference thread still runs, if it was started."""
        return self._worker is None or self._worker.alive

    def verify(self) -> None:
        """Match two tiny ontologies, and raise unless that works and finds their one pair."""
        # Only large inputs load the index's library, so a failure may have left it half loaded.
        if any(name.startswith("faiss.") for name in list(sys.modules)):
            importlib.import_module("faiss")
        from ontoweld.ontology.builder import Builder

        # The word list lacks this word, so the network has to read it.
        source, target = (Builder().entity(iri, "left qzvalve").build() for iri in ("a:1", "b:1"))
        request = Request(MATCH, [("source", source), ("target", target)], Options(threshold=0))
        if [(row.entity1, row.entity2) for row in self.run(request)] != [("a:1", "b:1")]:
            raise ModelError("a trial match gave a wrong answer")

    def describe(self) -> dict[str, Any]:
        """The device and the models that are loaded so far."""
        models = {
            "matcher": self._matcher,
            "changes": self._predictor,
            "annotator": self._annotator,
            "relations": self._relations,
            "bento2020": self._bento,
        }
        return {
            "device": str(self._worker.device) if self._worker else None,
            "gpu_problem": self._worker.gpu_problem if self._worker else None,
            "models": {name: model.describe() for name, model in models.items() if model},
        }

    def close(self) -> None:
        with self._lock:
            if self._worker:
                self._worker.close()

    @property
    def worker(self) -> "Worker":
        with self._loading():
            if self._worker is None:
                from ontoweld.inference.worker import Worker

                self._worker = Worker(self.settings.device)
                self._worker.on_batch = self._count_batch
            return self._worker

    @property
    def matcher(self) -> "Matcher":
        if self._matcher is None:
            with self._loading():
                if self._matcher is None:
                    self._matcher = matching.Matcher.load(self.worker, self.settings.models)
        return self._matcher

    @property
    def predictor(self) -> "Predictor":
        if self._predictor is None:
            with self._loading():
                if self._predictor is None:
                    from ontoweld.evolution.predictor import Predictor

                    self._predictor = Predictor.load(self.worker, self.settings.models)
        return self._predictor

    @property
    def annotator(self) -> "Annotator":
        if self._annotator is None:
            with self._loading():
                if self._annotator is None:
                    from ontoweld.annotation.annotator import Annotator

                    self._annotator = Annotator.load(self.worker, self.settings.models)
        return self._annotator

    @property
    def relations(self) -> "Relations":
        if self._relations is None:
            with self._loading():
                if self._relations is None:
                    from ontoweld.matching.models.relations import Relations

                    self._relations = Relations.load(self.worker, self.settings.models)
        return self._relations

    @property
    def bento(self) -> "BentoModel":
        """Only a comparison needs it, so `load` leaves it out."""
        if self._bento is None:
            with self._loading():
                if self._bento is None:
                    from ontoweld.engine.baseline import Model

                    self._bento = Model.load(self.worker, self.settings.models)
        return self._bento

    @contextmanager
    def _loading(self) -> Iterator[None]:
        """One thread loads; the others wait, and can still be cancelled."""
        while not self._lock.acquire(timeout=POLL_SECONDS):
            checkpoint()
        try:
            yield
        finally:
            self._lock.release()

    def _count_batch(self, rows: int) -> None:
        if self.on_batch:
            self.on_batch(rows)
