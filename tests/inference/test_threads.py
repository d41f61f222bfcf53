import subprocess
import sys
import threading
import time

import pytest

from ontoweld.errors import CancelledError
from ontoweld.inference.threads import ahead, beside
from ontoweld.progress import Run, checkpoint

OUTLIVING = """
import threading
from ontoweld.inference.threads import ahead, beside

def work():
    threading.main_thread().join()
    with beside(lambda: 6, names=1_000_000) as six:
        print(six(), *ahead(len, ["a", "bb", "ccc", "dddd"]))

threading.Thread(target=work).start()
"""


def test_a_thread_that_outlives_the_main_one_gets_its_outcomes():
    ended = subprocess.run([sys.executable, "-c", OUTLIVING], capture_output=True, text=True)
    assert ended.stdout.split() == ["6", "1", "2", "3", "4"], ended.stderr


def test_no_piece_is_worked_on_twice_where_only_one_thread_can_start(monkeypatch):
    def start_only_the_first(thread):
        if threads:
            raise RuntimeError("can't start new thread")
        threads.append(thread)
        start(thread)

    def work(piece):
        done.append(piece)
        time.sleep(0.02)
        return -piece

    threads, done, start = [], [], threading.Thread.start
    monkeypatch.setattr(threading.Thread, "start", start_only_the_first)
    assert list(ahead(work, [1, 2, 3, 4])) == [-1, -2, -3, -4]
    assert sorted(done) == [1, 2, 3, 4]


def test_work_on_the_other_core_is_cancelled_with_its_run():
    with Run() as run:
        run.cancel()
        with beside(checkpoint, names=1_000_000) as outcome, pytest.raises(CancelledError):
            outcome()
