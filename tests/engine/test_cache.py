import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from ontoweld.engine.cache import Cache
from ontoweld.errors import CancelledError
from ontoweld.progress import Run


def test_the_least_recently_used_value_goes_first():
    cache, computed = Cache(8), []
    for key in ["aaaa", "bbbb", "aaaa", "cccc", "aaaa", "bbbb"]:
        assert cache.get(key, lambda key=key: computed.append(key) or key, len) == key
    assert computed == ["aaaa", "bbbb", "cccc", "bbbb"]
    assert (cache.hits, cache.misses, cache.bytes) == (2, 4, 8)


def test_a_value_larger_than_the_cache_displaces_nothing():
    cache = Cache(8)
    cache.get("small", lambda: "ab", len)
    assert cache.get("large", lambda: "x" * 9, len) == "x" * 9
    assert cache.bytes == 2


def slowly(started, release, outcome):
    def compute():
        started.set()
        release.wait(10)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    return compute


def test_concurrent_requests_compute_once():
    cache, started, release = Cache(100), threading.Event(), threading.Event()
    with ThreadPoolExecutor(8) as pool:
        first = pool.submit(cache.get, "key", slowly(started, release, "first"), len)
        started.wait(10)
        others = [pool.submit(cache.get, "key", lambda: "again", len) for _ in range(7)]
        release.set()
    assert {future.result() for future in (first, *others)} == {"first"}
    assert (cache.hits, cache.misses) == (7, 1)


def test_one_callers_cancellation_does_not_fail_another():
    cache, started, release = Cache(100), threading.Event(), threading.Event()
    with ThreadPoolExecutor(2) as pool:
        first = pool.submit(cache.get, "key", slowly(started, release, CancelledError()), len)
        started.wait(10)
        second = pool.submit(cache.get, "key", lambda: "second", len)
        release.set()
    assert isinstance(first.exception(), CancelledError)
    assert second.result() == "second"


def test_a_waiting_caller_can_be_cancelled():
    cache, started, release = Cache(100), threading.Event(), threading.Event()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(cache.get, "key", slowly(started, release, "first"), len)
        started.wait(10)
        with Run() as run, pytest.raises(CancelledError):
            run.cancel()
            cache.get("key", lambda: "again", len)
        release.set()


def test_those_who_wait_share_a_value_too_large_to_keep(monkeypatch):
    cache, started, release = Cache(1), threading.Event(), threading.Event()
    monkeypatch.setattr("ontoweld.engine.cache.checkpoint", release.set)  # Someone is waiting.
    with ThreadPoolExecutor(1) as pool:
        pool.submit(cache.get, "key", slowly(started, release, "first"), len)
        started.wait(10)
        assert cache.get("key", lambda: "again", len) == "first"
    assert cache.bytes == 0


def test_a_cache_that_shrinks_keeps_the_most_recently_used_values():
    cache = Cache(8)
    for key in ["aaa", "bb", "c", "aaa"]:
        cache.get(key, lambda key=key: key, len)
    cache.resize(4)
    assert [cache.get(key, lambda: "", len) for key in ["aaa", "c", "bb"]] == ["aaa", "c", ""]
