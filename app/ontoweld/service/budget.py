"""Sharing the service's memory between its workers, their requests and their caches.

Each worker keeps what it needs when idle, and a little for small requests. The rest is one pool.
Requests take from it in the order of their arrival, and the caches have what they leave.

A request learns its needs as it reads. If it cannot have more at once, it lets go of everything and
starts again when its turn has come. So none waits while it holds memory, and none waits for ever.
"""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from ontoweld.engine.cache import POLL_SECONDS, Cache
from ontoweld.errors import LimitError, OntoweldError
from ontoweld.inference.process import give_back
from ontoweld.progress import Run
from ontoweld.service import limits
from ontoweld.service.ledger import Account, Ledger, Share
from ontoweld.settings import Settings

_PLANNED = 0.9
"""The part of the limit that is shared out. The rest is for libraries' code, uploads and error."""
_ALARM = 0.95
"""The part of the limit past which work is stopped, before the system kills a process."""
_IDLE_BYTES = 300 << 20
"""The least that a worker is taken to need: the CPU build with its models, and its word lists."""
_FOR_SMALL = 1 / 16
"""Of what is shared out. Under 4 GB, it holds four requests with 1,000 entities a side."""
_LEAST_POOL = 16 << 20  # what the smallest match needs
_STEP = 16 << 20  # a claim grows by whole steps, so that reading seldom opens the ledger


class OutgrownError(Exception):
    """A request needs more than it can have now, and must start again."""


def fits(wanted: int, arrival: int, others: Sequence[Share], pool: int) -> bool:
    """Whether a request may hold `wanted` bytes now.

    It may pass one that waits only with memory which that one will not need.

    >>> running, waiting = Share(arrival=1, held=50, wanted=50), Share(2, 0, 80)
    >>> [fits(wanted, 3, [running, waiting], pool=100) for wanted in (20, 21)]
    [True, False]
    """
    return wanted + sum(other.held for other in others) <= pool and all(
        wanted + first.wanted + sum(o.held for o in others if o.arrival > first.arrival) <= pool
        for first in others
        if first.arrival < arrival and first.wanted > first.held
    )


class Budget:
    """One worker's side of the sharing. Its methods block, so they are for threads."""

    def __init__(self, settings: Settings, cache: Cache, ledger: Ledger) -> None:
        self._settings, self._cache, self._ledger = settings, cache, ledger
        self.limit = min(limits.container_limit(), settings.memory_bytes or 1 << 63)
        self._claims: list[Claim] = []
        self._lock, self._closed = threading.Lock(), threading.Event()
        self._alarms = 0
        self.held = 0
        """What the requests of all workers held of the pool a moment ago."""
        self._divide(_IDLE_BYTES, float("inf"))

    def measure_idle(self) -> None:
        """Allow for what the loaded models take. Raise if that leaves no room for a match."""
        working = sum(claim.needed for claim in self._claims)
        idle = max(_IDLE_BYTES, limits.resident() - working)
        self._divide(idle, limits.address_space_left() + working)
        if self.pool < _LEAST_POOL:
            raise OntoweldError(
                f"{self._ledger.workers} worker(s) of {idle >> 20:,} MiB each leave no memory for"
                " requests; raise the container's limit, ONTOWELD_MEMORY_BYTES or ulimit"
            )

    def _divide(self, idle: int, address_space: float) -> None:
        workers = self._ledger.workers
        room = max(0, min(_PLANNED * self.limit - workers * idle, _PLANNED * address_space))
        self.small = int(room * _FOR_SMALL / workers / self._settings.concurrency)
        """What each thread for small requests may use without asking."""
        self.pool = int(room * (1 - _FOR_SMALL))
        """What all other requests share, and so the most that one can have."""

    @property
    def busy(self) -> bool:
        return any(claim.working for claim in self._claims)

    @property
    def exceeded(self) -> bool:
        """Whether this process is past the limit all by itself."""
        return limits.resident() > _ALARM * self.limit

    def too_large(self, needed: int) -> LimitError:
        return LimitError(
            f"the input needs at least {needed >> 20:,} MiB of memory, and a request can have"
            f" {self.pool >> 20:,} MiB (the container's limit, or ONTOWELD_MEMORY_BYTES)"
        )

    @contextmanager
    def enter(self, claim: "Claim") -> Iterator[None]:
        """Count a claim until the block ends, and then return its memory."""
        with self._lock:
            self._claims.append(claim)
        try:
            yield
        finally:
            if claim.needed > self.small:
                give_back()
            with self._lock:
                self._claims.remove(claim)
            if claim.wanted:
                claim.held = claim.wanted = 0
                self._balance()

    def take(self, claim: "Claim", wanted: int) -> bool:
        """Let a claim hold `wanted` bytes, or all there is. If it cannot yet, it is in line."""
        with self._accounts() as others:
            claim.wanted = min(wanted, self.pool)
            shares = [share for account in others for share in account.shares]
            shares += [other.share for other in self._claims if other is not claim]
            if claim.wanted > claim.held and not fits(
                claim.wanted, claim.arrival, shares, self.pool
            ):
                return False
            claim.held = claim.wanted
        while not self._balance():
            claim.run.check_cancelled()
            time.sleep(POLL_SECONDS)
        return True

    def keep(self) -> None:
        """`watch` until `close`."""
        while not self._closed.wait(POLL_SECONDS):
            with suppress(MemoryError, OSError):  # The next round may fare better.
                self.watch()

    def close(self) -> None:
        self._closed.set()

    def watch(self) -> None:
        """Make room for other workers, and catch estimates that were too low.

        Past the limit the caches go first. If that is not enough, the worker that has the most
        stops its largest request, as if an allocation had failed.
        """
        self._balance()
        with self._accounts() as others:
            own, theirs = limits.resident(), [account.resident for account in others]
        self._alarms = self._alarms + 1 if own + sum(theirs) > _ALARM * self.limit else 0
        if self._alarms:
            self._cache.clear()
            give_back()
        if self._alarms > 1 and own >= max(theirs, default=0):
            working = [claim for claim in self._claims if claim.working]
            if working:
                max(working, key=lambda claim: claim.needed).run.stop(MemoryError)

    def _balance(self) -> bool:
        """Fit the cache to what the requests leave. Return whether the others have done so too."""
        with self._accounts() as others:
            held = sum(claim.held for claim in self._claims)
            held += sum(share.held for account in others for share in account.shares)
            pool = min([self.pool, *(account.pool for account in others)])
            self.held, free, before = held, max(0, pool - held), self._cache.bytes
            self._cache.resize(min(self._settings.cache_bytes, free // self._ledger.workers))
        if before - self._cache.bytes > self.small:
            give_back()
        return self._cache.bytes + sum(account.cached for account in others) <= free

    @contextmanager
    def _accounts(self) -> Iterator[list[Account]]:
        """The other workers' accounts. Ours is brought up to date at the end of the block."""
        own = Account(self.pool)
        with self._lock, self._ledger.open(own) as others:
            yield others
            own.resident, own.cached = limits.resident(), self._cache.bytes
            own.shares = [claim.share for claim in self._claims if claim.wanted]


class Claim:
    """The `progress.Memory` of one request, over all its attempts."""

    def __init__(self, budget: Budget, run: Run, expected: int) -> None:
        self._budget, self.run = budget, run
        self.expected = expected
        """The bytes to wait for before the next attempt."""
        self.needed = 0
        """The most that this attempt was found to need."""
        self.arrival, self.held, self.wanted = time.time_ns(), 0, 0
        self.working = False
        self.alone = False
        """Whether it is to hold the whole pool, since its estimate proved too low."""
        self._free, self._ceiling, self._only_sizing = 0, float("inf"), False

    @property
    def most(self) -> int:
        return self._budget.pool

    @property
    def share(self) -> Share:
        return Share(self.arrival, self.held, self.wanted)

    @contextmanager
    def at_once(self, ceiling: int) -> Iterator[None]:
        """An attempt that never waits, in a thread for small requests, with up to `ceiling`."""
        with self._budget.enter(self), self._working(free=self._budget.small, ceiling=ceiling):
            yield

    @contextmanager
    def sizing(self) -> Iterator[None]:
        """An attempt that never waits and only reads, to find out whether it can ever fit."""
        with self._budget.enter(self), self._working(only_sizing=True):
            yield

    @contextmanager
    def in_turn(self) -> Iterator[None]:
        """An attempt that waits until it holds what it is expected to need."""
        with self._budget.enter(self):
            while not self._budget.take(self, self.most if self.alone else self.expected):
                self.run.check_cancelled()
                time.sleep(POLL_SECONDS)
            with self._working():
                yield

    def need(self, size: int, *, final: bool = False) -> None:
        if size > self.most:
            raise self._budget.too_large(size)
        self.needed = max(self.needed, size)
        if final and self._only_sizing:
            self.expected = self.needed
            raise OutgrownError
        if size > max(self._free, self.held):
            steps = -(-size // _STEP)
            if size > self._ceiling or not self._budget.take(self, steps * _STEP):
                # Doubling keeps the attempts few while the end is not in sight.
                self.expected = self.needed if final else max(self.expected, 2 * self.needed)
                raise OutgrownError
        elif final and self.held > size + _STEP and not self.alone:
            self._budget.take(self, size)

    @contextmanager
    def _working(
        self, *, free: int = 0, ceiling: float = float("inf"), only_sizing: bool = False
    ) -> Iterator[None]:
        """One attempt, which has `free` bytes without asking and asks for at most `ceiling`."""
        self._free, self._ceiling, self._only_sizing = free, ceiling, only_sizing
        self.needed, self.working = 0, True
        try:
            yield
        finally:
            self.working = False
