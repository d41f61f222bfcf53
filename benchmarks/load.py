"""Put a service of its own under load, on loopback. Run it from the root of the checkout.

python -m benchmarks.load soak
python -m benchmarks.load capped
"""

import argparse
import gzip
import random
import statistics
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count, islice
from pathlib import Path
from urllib.parse import urlencode

import psutil
from benchmarks import trees
from benchmarks.pages import table
from tests.io.fetch.origin import Origin, redirect
from tests.service.server import ROOT, Server, answer, melt_send, melt_upload, running, until

Answer = tuple[int, bytes]
Files = dict[str, bytes]
Kinds = dict[str, Callable[[int], Answer]]
"""Kinds of request. Each takes a number that makes its bytes unique."""

EXAMPLES = ROOT / "examples"
MAX_GROWTH = 1.05
"""Memory counts as flat if the last fifth of the soak peaks within this of the middle fifth."""
CAP = 4 * 10**9
"""The address space of the service in `capped`. The kernel refuses any allocation past it."""
BURSTS = 3
"""How often all the large kinds of request arrive together."""
MEDIUM_SHARE = 0.01
ROUNDS = 15
"""How often `throughput` sends each pair."""


def fresh(files: Files, number: int) -> Files:
    """The same ontologies in other bytes, which the cache has not seen."""
    blanks = f"{number:b}".replace("0", " ").replace("1", "\t").encode()
    return files | {side: b"%s\n%s\n" % (files[side], blanks) for side in ("source", "target")}


def resident(server: Server) -> int:
    process = psutil.Process(server.process.pid)
    return sum(p.memory_info().rss for p in [process, *process.children(recursive=True)])


def mixture(server: Server, origin: Origin, pair: Files) -> Kinds:
    """Small requests, good and bad."""
    release = {
        "source": (EXAMPLES / "source.ttl").read_bytes(),
        "target": (EXAMPLES / "target.owl").read_bytes(),
        "alignment": (EXAMPLES / "reference.sssom.tsv").read_bytes(),
        "newSource": (EXAMPLES / "source-v2.ttl").read_bytes(),
    }
    urls = {side: origin.add(f"/{side}", pair[side]) for side in pair}
    bomb = gzip.compress(b"<urn:a> <urn:b> <urn:c> .\n" + b"#" * (1 << 20) + b"\n") * 40

    def upload(path: str, files: Files, number: int) -> Answer:
        return melt_upload(server.url + path, fresh(files, number))

    def fixed(files: Files, _: int) -> Answer:
        return melt_upload(f"{server.url}/match", files)

    def form(fields: dict[str, str], _: int) -> Answer:
        body, kind = urlencode(fields).encode(), "application/x-www-form-urlencoded"
        status, text = answer(melt_send(f"{server.url}/match", body, kind))
        return status, server.client.get(text.decode()).content if status == 200 else text

    def job(number: int) -> Answer:
        headers = {"Prefer": "respond-async"}
        started = server.client.post("/match", files=fresh(pair, number), headers=headers)
        result = server.client.get(server.ended(started.json())["result"])
        return result.status_code, result.content

    return {
        "match": partial(upload, "/match", pair),
        "cached": partial(fixed, pair),
        "json": partial(upload, "/match?format=json&topK=3&details=true", pair),
        "sssom": partial(upload, "/match?format=sssom&threshold=0.8", pair),
        "spooled": partial(upload, "/match", pair | {"source": pair["source"] + b"\n" * (2 << 20)}),
        "changes": partial(upload, "/changes", release),
        "form": partial(form, urls),
        "job": job,
        "missing field": partial(fixed, {"source": pair["source"]}),
        "empty": partial(fixed, pair | {"target": b""}),
        "html": partial(fixed, pair | {"source": b"<!DOCTYPE html><html></html>"}),
        "truncated": partial(fixed, pair | {"target": release["target"][:2000]}),
        "bomb": partial(fixed, pair | {"source": bomb}),
        "dead url": partial(form, urls | {"target": f"{origin.url}/gone"}),
        "looping url": partial(form, urls | {"source": origin.add("/loop", redirect("/loop"))}),
        "refused url": partial(form, urls | {"source": "file:/elsewhere/a.owl"}),
    }


def heavy(server: Server, origin: Origin) -> Kinds:
    """Trees with disjoint siblings, by their classes a side. The largest can never fit."""
    shape = trees.SHAPES["2 children each, 1% of the partners shuffled"]
    medium, large = (
        {side: trees.turtle(shape, size, side) for side in ("source", "target")}
        for size in (3000, 60_000)
    )
    urls = {side: origin.add(f"/large-{side}", gzip.compress(large[side], 1)) for side in large}
    terms = b"".join(b"[Term]\nid: X:%d\nname: part %d\n\n" % (n, n) for n in range(1_000_000))
    too_large = {"source": gzip.compress(terms, 1), "target": medium["target"]}

    def post(path: str, **body: object) -> Answer:
        response = server.client.post(path, timeout=None, **body)
        return response.status_code, response.content

    return {
        "3,000": lambda n: post("/match", files=fresh(medium, n)),
        "60,000": lambda n: post("/match", files=fresh(large, n)),
        "60,000, gzip by URL": lambda _: post("/match", json=urls),
        "60,000, topK=3": lambda n: post("/match?format=json&topK=3", files=fresh(large, n)),
        "60,000, topK=20": lambda _: post("/match?format=json&topK=20", files=large),
        "1,000,000, gzip": lambda _: post("/match", files=too_large),
    }


def soak(server: Server, origin: Origin, pair: Files, requests: int) -> bool:
    kinds = mixture(server, origin, pair)
    sound, peaks = send_all(server, kinds, random.Random(0).choices(list(kinds), k=requests))
    return sound and peaks[4] <= MAX_GROWTH * peaks[2]


def capped(server: Server, origin: Origin, pair: Files, requests: int) -> bool:
    small, others, chance = mixture(server, origin, pair), heavy(server, origin), random.Random(0)
    medium, *large = others
    plan = [
        medium if chance.random() < MEDIUM_SHARE else kind
        for kind in chance.choices(list(small), k=requests)
    ]
    for burst in range(BURSTS):
        start = burst * requests // BURSTS
        plan[start : start + len(large)] = chance.sample(large, len(large))
    sound, _ = send_all(server, small | others, plan)
    print(f"requests by their classes a side: { {kind: plan.count(kind) for kind in others} }")
    print(f"recoveries after a failure: {server.log.count('Recovered')}")
    return sound


def send_all(server: Server, kinds: Kinds, plan: list[str]) -> tuple[bool, list[int]]:
    """Send a request for each kind in the plan, and print what came of them.

    Return whether each got the answer that it gets alone, and no 5xx, and each fifth's peak MiB.
    """
    alone, requests = {kind: send(0) for kind, send in kinds.items()}, len(plan)
    print(f"statuses when sent alone: { {kind: status for kind, (status, _) in alone.items()} }")
    memory, seconds, health, finished = [], [], [], threading.Event()

    def send(number: int) -> tuple[int, bool]:
        started = time.perf_counter()
        got = kinds[plan[number]](number + 1)
        seconds.append(time.perf_counter() - started)
        memory.append(resident(server))
        return got[0], got == alone[plan[number]]

    def watch() -> None:
        while not finished.wait(0.25):
            memory.append(resident(server))
            started = time.perf_counter()
            server.client.get("/health").raise_for_status()
            health.append(time.perf_counter() - started)

    with ThreadPoolExecutor(1) as watcher, ThreadPoolExecutor(16) as clients:
        watching = watcher.submit(watch)
        try:
            answers = list(clients.map(send, range(requests)))
        finally:
            finished.set()
        watching.result()
    statuses = Counter(status for status, _ in answers)
    different = Counter(kind for kind, (_, same) in zip(plan, answers, strict=True) if not same)
    peaks = [max(memory[n * len(memory) // 5 : (n + 1) * len(memory) // 5]) >> 20 for n in range(5)]
    print(f"{requests} requests of {len(kinds)} kinds from 16 clients")
    print(f"statuses: {dict(sorted(statuses.items()))}")
    print(f"answers that differ from the one given alone: {different.total()} {dict(different)}")
    print(f"peak resident MiB in each fifth of the run: {peaks}")
    print(f"slowest request: {max(seconds):.2f} s; slowest /health: {max(health, default=0):.2f} s")
    return max(statuses) < 500 and not different, peaks


def throughput(pairs: Sequence[Files], folder: Path) -> str:
    """The table of `benchmarks.speed`: these pairs in turn, with new bytes in each request."""
    rows, numbers = [], count()
    for workers, clients in ((1, 1), (1, 16), (2, 16)):
        with running(folder, workers=workers) as server, ThreadPoolExecutor(clients) as pool:

            def timed(number: int) -> float:
                files, started = fresh(pairs[number % len(pairs)], number), time.perf_counter()
                status, body = melt_upload(f"{server.url}/match", files)
                if status != 200:
                    sys.exit(f"HTTP {status}: {body[:200]!r}")
                return time.perf_counter() - started

            until(lambda workers=workers: server.log.count("Ready on") == workers)
            list(pool.map(timed, islice(numbers, len(pairs))))
            started = time.perf_counter()
            seconds = list(pool.map(timed, islice(numbers, ROUNDS * len(pairs))))
            rate = len(seconds) / (time.perf_counter() - started)
        cuts = statistics.quantiles(seconds, n=100, method="inclusive")
        rows.append([workers, clients, f"{rate:.1f}", *(f"{cuts[n] * 1e3:,.0f}" for n in (49, 98))])
    return table(["Workers", "Clients", "Requests/s", "p50, ms", "p99, ms"], rows)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("mode", choices=["soak", "capped"])
    for side, example in (("source", "source.ttl"), ("target", "target.owl")):
        parser.add_argument(
            side, nargs="?", type=Path, default=EXAMPLES / example, help="uncompressed"
        )
    parser.add_argument("--requests", type=int, help="default: 2000 or 10000, by the mode")
    parser.add_argument("--workers", type=int, default=1)
    args = parser.parse_args()
    pair = {"source": args.source.read_bytes(), "target": args.target.read_bytes()}
    # A small cache is full early in the soak, so that any later growth is a leak.
    settings = {
        "soak": {"cache_bytes": "16MiB", "allowed_hosts": "127.0.0.1"},
        "capped": {"memory_bytes": CAP, "limits": {"RLIMIT_AS": CAP}, "allowed_hosts": "127.0.0.1"},
    }[args.mode]
    with (
        tempfile.TemporaryDirectory() as folder,
        Origin() as origin,
        running(folder, workers=args.workers, **settings) as server,
    ):
        until(lambda: server.log.count("Ready on") == args.workers)
        if args.mode == "soak":
            return int(not soak(server, origin, pair, args.requests or 2000))
        return int(not capped(server, origin, pair, args.requests or 10_000))


if __name__ == "__main__":
    sys.exit(main())
