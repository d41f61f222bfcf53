"""Prometheus metrics. With several workers, each scrape adds up those of all."""

import os
from collections.abc import Mapping
from pathlib import Path

import psutil
from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
    multiprocess,
)

from ontoweld.engine.cache import Cache

_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 1200, 3600)


class Metrics:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)

        def counter(name: str, help: str, *labels: str) -> Counter:
            return Counter(f"ontoweld_{name}", help, labels, registry=registry)

        def gauge(name: str, help: str, *labels: str) -> Gauge:
            return Gauge(
                f"ontoweld_{name}", help, labels, registry=registry, multiprocess_mode="livesum"
            )

        def histogram(
            name: str, help: str, *labels: str, buckets: tuple[float, ...] = _SECONDS
        ) -> Histogram:
            return Histogram(f"ontoweld_{name}", help, labels, registry=registry, buckets=buckets)

        self.requests = counter("requests", "Requests answered.", "method", "route", "status")
        self.request_seconds = histogram("request_seconds", "Time to the answer.", "route")
        self.jobs = counter("jobs", "Jobs that have ended.", "status")
        self.admitted = gauge("queue_admitted", "Requests and jobs that hold a place in the queue.")
        self.waiting = gauge("queue_waiting", "Work that waits for a thread or memory.", "lane")
        self.running = gauge("queue_running", "Work that has a thread.", "lane")
        self.batch_rows = histogram(
            "batch_rows", "Rows in a batch of inference.", buckets=tuple(4**n for n in range(10))
        )
        self._stages = histogram("stage_seconds", "Time in a stage.", "operation", "stage")
        self._hits = counter("cache_hits", "Ontologies found in the cache.")
        self._misses = counter("cache_misses", "Ontologies not found in the cache.")
        self._cache_bytes = gauge("cache_bytes", "Size of the cached ontologies.")
        self._counted = (0, 0)

    def record_work(self, operation: str, seconds: Mapping[str, float], cache: Cache) -> None:
        for stage, duration in seconds.items():
            self._stages.labels(operation, stage).observe(duration)
        hits, misses = cache.hits, cache.misses
        self._hits.inc(hits - self._counted[0])
        self._misses.inc(misses - self._counted[1])
        self._counted = (hits, misses)
        self._cache_bytes.set(cache.bytes)

    def render(self) -> bytes:
        if not (folder := os.environ.get("PROMETHEUS_MULTIPROC_DIR")):
            return generate_latest(self._registry)
        for path in Path(folder).glob("gauge_livesum_*.db"):
            if not psutil.pid_exists(int(path.stem.rpartition("_")[2])):
                path.unlink(missing_ok=True)
        registry = CollectorRegistry()
        multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
        return generate_latest(registry)
