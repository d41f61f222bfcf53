"""The pipeline from documents to answers, which HTTP, the command line and Python all call."""

import hashlib
import threading
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

from ontoweld import alignment as alignments
from ontoweld import matching
from ontoweld import ontology as ontologies
from ontoweld.alignment.model import Alignment
from ontoweld.alignment.result import Result
from ontoweld.cache import POLL_SECONDS, Cache
from ontoweld.errors import InputError
from ontoweld.inference import weights
from ontoweld.io.documents import Document
from ontoweld.io.fetch import Fetcher
from ontoweld.ontology.model import Ontology
from ontoweld.options import Options
from ontoweld.progress import checkpoint, stage
from ontoweld.settings import Settings

if TYPE_CHECKING:
    from ontoweld.baselines.bento.model import Model as BentoModel
    from ontoweld.evolution.predictor import Predictor
    from ontoweld.evolution.report import ChangeReport
    from ontoweld.inference.worker import Worker
    from ontoweld.matching import Encoded, Matcher

# What CPython spends on a string besides its characters, with its slots in a list and a dict.
_STRING_BYTES = 100


@dataclass(frozen=True)
class _Input:
    ontology: Ontology
    key: Hashable | None
    """What determines the ontology; None if more than the document does."""


class Engine:
    """Owns the models and the cache. Any number of threads may use one engine.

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
        self._bento: BentoModel | None = None
        self._lock = threading.RLock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def match(
        self,
        source: Document | Ontology,
        target: Document | Ontology,
        *,
        options: Options,
        input_alignment: Document | Alignment | None = None,
        background: Sequence[Document | Ontology] = (),
        fetcher: Fetcher,
    ) -> Result:
        given = None if input_alignment is None else self._read_alignment(input_alignment)
        first, second, *others = (
            self._read(each, options, fetcher) for each in (source, target, *background)
        )
        known = None if given is None else alignments.orient(given, first.ontology, second.ontology)
        extra = [other.ontology for other in others]
        if options.method == "bento2020":
            from ontoweld.baselines.bento.pipeline import match

            found = match(first.ontology, second.ontology, self.bento, options, known, extra)
        else:
            found = matching.match(
                self._encode(first), self._encode(second), self.matcher, options, known, extra
            )
        warnings = [
            *found.warnings,
            *(f"inputAlignment: {text}" for text in (() if known is None else known.warnings)),
            *(f"backgroundOntology: {text}" for other in extra for text in other.warnings),
        ]
        prefixes = _own_prefixes(second.ontology) | _own_prefixes(first.ontology)
        return replace(
            found,
            warnings=tuple(warnings),
            prefixes=prefixes | dict(() if known is None else known.prefixes),
            columns=() if known is None else known.columns,
            ontologies=(first.ontology, second.ontology) if options.details else None,
        )

    def predict_changes(
        self,
        source: Document | Ontology,
        target: Document | Ontology,
        alignment: Document | Alignment,
        *,
        new_source: Document | Ontology | None = None,
        new_target: Document | Ontology | None = None,
        options: Options,
        fetcher: Fetcher,
    ) -> "ChangeReport":
        if new_source is None and new_target is None:
            raise InputError("give the new release of at least one side", "newSource or newTarget")
        old_alignment = self._read_alignment(alignment)
        old = [self._read(each, options, fetcher) for each in (source, target)]
        new = [
            before if release is None else self._read(release, options, fetcher, before)
            for before, release in zip(old, (new_source, new_target), strict=True)
        ]
        predictor = self.predictor
        from ontoweld.evolution.predict import predict

        encoded = [self._encode(each) for each in new]
        before = [
            now.ontology if was is is_now else was.ontology
            for was, is_now, now in zip(old, new, encoded, strict=True)
        ]
        return predict(
            before[0], before[1], encoded[0], encoded[1], old_alignment,
            self.matcher, predictor, options,
        )  # fmt: skip

    def check(self) -> None:
        """Raise ModelError if a weights file is missing or of another release. Quick."""
        for name in (*matching.MODEL_NAMES, "changes"):
            weights.header(name, self.settings.models)

    def load(self) -> None:
        """Load all weights now."""
        _ = self.matcher, self.predictor

    def describe(self) -> dict[str, Any]:
        """The device and the models that are loaded so far."""
        models = {"matcher": self._matcher, "changes": self._predictor, "bento2020": self._bento}
        return {
            "device": str(self._worker.device) if self._worker else None,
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
    def bento(self) -> "BentoModel":
        """Only a comparison needs it, so `load` leaves it out."""
        if self._bento is None:
            with self._loading():
                if self._bento is None:
                    from ontoweld.baselines.bento.model import Model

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

    def _read_alignment(self, given: Document | Alignment) -> Alignment:
        if isinstance(given, Alignment):
            return Result.without_findings(given)
        with stage("read"):
            return alignments.read(given, self.settings, report=False)

    def _read(
        self,
        given: Document | Ontology,
        options: Options,
        fetcher: Fetcher,
        before: _Input | None = None,
    ) -> _Input:
        """`before` is the previous release, which a side that did not change simply repeats."""
        if isinstance(given, Ontology):
            return _Input(given, None)

        def read() -> Ontology:
            return ontologies.read(given, options, self.settings, fetch=fetcher.fetch_import)

        with stage("read"):
            # An import can change while the file that names it stays the same.
            if options.follow_imports:
                return _Input(read(), None)
            with given.open() as file:
                digest = hashlib.file_digest(file, "sha256").digest()  # type: ignore[call-overload]
            key = (digest, given.url, options.label_properties)
            if before is not None and before.key == key:
                return before
            return _Input(self.cache.get(key, read, _size), key)

    def _encode(self, given: _Input) -> "Encoded":
        matcher = self.matcher
        if given.key is None:
            return matching.encode(given.ontology, matcher)
        return self.cache.get(
            (given.key, repr(matcher.describe())),
            lambda: matching.encode(given.ontology, matcher),
            lambda encoded: encoded.nbytes,
        )


def _size(ontology: Ontology) -> int:
    """About how many bytes an ontology holds on to."""
    texts = [ontology.iris, ontology.names.text, ontology.definitions, list(ontology.merged)]
    texts += ontology.values.values()
    strings = sum(sum(map(len, column)) + _STRING_BYTES * len(column) for column in texts)
    links = (m.data.nbytes + m.indices.nbytes + m.indptr.nbytes for m in ontology.links.values())
    return int(strings + sum(links))


def _own_prefixes(ontology: Ontology) -> dict[str, str]:
    """The prefixes under which an ontology has entities."""
    iris = ontology.iris
    return {
        prefix: namespace
        for prefix, namespace in ontology.prefixes.items()
        if prefix and (at := bisect_left(iris, namespace)) < len(iris)
        if iris[at].startswith(namespace)
    }
