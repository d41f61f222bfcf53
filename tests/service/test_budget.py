"""Who gets memory when. The sizes are made up, and no memory is measured."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from ontoweld.engine.cache import Cache
from ontoweld.errors import CancelledError, LimitError, OntoweldError
from ontoweld.progress import Run
from ontoweld.service import limits
from ontoweld.service.budget import Budget, Claim, OutgrownError
from ontoweld.service.ledger import Ledger
from ontoweld.settings import Settings
from tests.service.server import until

MIB = 1 << 20


@pytest.fixture(autouse=True)
def system(monkeypatch):
    """What the system says, in MiB."""
    says = {"container_limit": 4096, "resident": 300, "address_space_left": float("inf")}
    for name in says:
        monkeypatch.setattr(limits, name, lambda name=name: says[name] * MIB)
    return says


@pytest.fixture
def cache():
    return Cache(1024 * MIB)


@pytest.fixture
def budget(cache):
    return Budget(Settings(), cache, Ledger())


def small(budget, stack):
    claim = Claim(budget, Run(), 0)
    stack.enter_context(claim.at_once(ceiling=budget.pool))
    return claim


def large(budget, stack, mebibytes):
    claim = Claim(budget, Run(), mebibytes * MIB)
    stack.enter_context(claim.in_turn())
    return claim


@pytest.mark.parametrize(
    ("said", "settings", "workers", "pool"),
    [
        ({}, {}, 1, 3174),
        ({}, {}, 4, 2331),
        ({}, {"memory_bytes": "2GiB"}, 1, 1446),
        ({}, {"memory_bytes": "64GiB"}, 1, 3174),
        ({"resident": 1500}, {}, 1, 2049),
        ({"address_space_left": 1000}, {}, 1, 843),
    ],
)
def test_requests_share_what_the_idle_workers_leave_of_the_lowest_limit(
    system, cache, said, settings, workers, pool
):
    system |= said
    budget = Budget(Settings(**settings), cache, Ledger(workers))
    budget.measure_idle()
    assert budget.pool // MIB == pool


def test_a_limit_that_leaves_nothing_for_requests_is_named(cache):
    with pytest.raises(OntoweldError, match="ONTOWELD_MEMORY_BYTES"):
        Budget(Settings(memory_bytes="600MiB"), cache, Ledger(2)).measure_idle()


def test_a_small_request_needs_nothing_from_a_full_pool(budget):
    with ExitStack() as stack:
        assert large(budget, stack, 9999).held == budget.pool
        claim = small(budget, stack)
        claim.need(40 * MIB)
        with pytest.raises(OutgrownError):
            claim.need(100 * MIB, final=True)
        assert claim.expected == 100 * MIB


def test_a_request_that_outgrows_its_memory_while_reading_comes_back_for_twice_as_much(budget):
    with ExitStack() as stack:
        large(budget, stack, 2500)
        claim = large(budget, stack, 100)
        claim.need(600 * MIB)
        with pytest.raises(OutgrownError):
            claim.need(700 * MIB)
        assert claim.expected == 1400 * MIB


@pytest.mark.parametrize(("mebibytes", "final", "expected"), [(100, True, 100), (900, False, 2000)])
def test_sizing_ends_with_the_reading_or_with_the_free_memory(budget, mebibytes, final, expected):
    with ExitStack() as stack:
        large(budget, stack, 2500)
        claim = Claim(budget, Run(), 2000 * MIB)
        with claim.sizing():
            claim.need(50 * MIB)
            with pytest.raises(OutgrownError):
                claim.need(mebibytes * MIB, final=final)
        assert (claim.expected, budget.held) == (expected * MIB, 2500 * MIB)


def test_a_guess_that_was_too_high_is_given_back(budget):
    with ExitStack() as stack:
        claim = large(budget, stack, 3000)
        claim.need(200 * MIB)
        assert claim.held == 3000 * MIB
        claim.need(500 * MIB, final=True)
        assert claim.held == 500 * MIB


def test_what_can_never_fit_is_refused(budget):
    with ExitStack() as stack, pytest.raises(LimitError, match=r"least 3,200 MiB .* 3,174 MiB"):
        small(budget, stack).need(3200 * MIB)


def test_later_requests_cannot_keep_a_waiting_one_out(budget):
    waiter = Claim(budget, Run(), 3000 * MIB)

    def wait():
        with waiter.in_turn():
            return waiter.held

    with ThreadPoolExecutor(1) as thread, ExitStack() as later:
        with ExitStack() as first:
            large(budget, first, 1000).arrival = 0
            turn = thread.submit(wait)
            until(lambda: waiter.wanted)
            small(budget, later).need(160 * MIB)
            with ExitStack() as refused, pytest.raises(OutgrownError):
                small(budget, refused).need(160 * MIB)
            assert not turn.done()
        assert turn.result(60) == 3000 * MIB


def test_a_request_that_is_cancelled_leaves_the_line(budget):
    with ExitStack() as stack:
        large(budget, stack, 1000)
        waiter = Claim(budget, Run(), 3000 * MIB)
        waiter.run.cancel()
        with pytest.raises(CancelledError), waiter.in_turn():
            pass
        assert large(budget, stack, 2000).held == 2000 * MIB


def test_the_cache_has_what_the_requests_leave(budget, cache):
    def fill():
        for key in range(10):
            cache.get(key, object, lambda _: 100 * MIB)
        return cache.bytes // MIB

    assert fill() == 1000
    with ExitStack() as stack:
        large(budget, stack, 2900)
        assert (cache.bytes // MIB, fill()) == (200, 200)
    assert fill() == 1000


def test_past_the_limit_the_cache_goes_and_then_the_largest_request(system, budget, cache):
    cache.get("key", object, lambda _: MIB)
    with ExitStack() as stack:
        claims = [large(budget, stack, size) for size in (100, 200)]
        for claim in claims:
            claim.need(claim.held)
            stack.enter_context(claim.run)
        system["resident"] = 4000
        budget.watch()
        assert cache.bytes == 0
        claims[1].run.check()
        budget.watch()
        claims[0].run.check()
        with pytest.raises(MemoryError):
            claims[1].run.check()


def write_account(folder, pid, **account):
    account = {"pool": 4096 * MIB, "resident": 0, "cached": 0, "shares": []} | account
    (folder / "memory.json").write_text(json.dumps({pid: account}))


def test_another_workers_requests_count_for_as_long_as_it_lives(tmp_path, cache):
    budget = Budget(Settings(), cache, Ledger(2, tmp_path))
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        write_account(tmp_path, other.pid, shares=[[0, 2800 * MIB, 2800 * MIB]])
        with ExitStack() as stack, pytest.raises(OutgrownError):
            small(budget, stack).need(500 * MIB)
        other.communicate(b"\n")
    with ExitStack() as stack:
        assert large(budget, stack, 2500).held == 2500 * MIB


def test_a_request_starts_only_once_another_workers_cache_has_made_room(tmp_path, cache):
    budget = Budget(Settings(), cache, Ledger(2, tmp_path))
    write_account(tmp_path, os.getppid(), cached=1000 * MIB)
    claim = Claim(budget, Run(), 2500 * MIB)
    claim.run.cancel()  # which it notices only if it has to wait
    with pytest.raises(CancelledError), claim.in_turn():
        pass
    write_account(tmp_path, os.getppid(), cached=100 * MIB)
    with claim.in_turn():
        assert claim.held == 2500 * MIB
