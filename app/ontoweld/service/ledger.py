"""Where the workers of one service tell each other what memory they hold and wait for."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple

import psutil
from filelock import FileLock

_FILE_BYTES = 1 << 16  # written at the start, so that a disk that fills up later does no harm
_LOCK_POLL_SECONDS = 0.001  # the lock is held for less than that


class Share(NamedTuple):
    """One request's part of the memory. It is waiting if it wants more than it holds."""

    arrival: int
    held: int
    wanted: int


@dataclass
class Account:
    """What one worker has."""

    pool: int = 0
    """Each worker measures for itself how much is left to share, so these differ a little."""
    resident: int = 0
    cached: int = 0
    shares: list[Share] = field(default_factory=list)


class Ledger:
    """The accounts of `workers` processes, in a file in `folder`. A lone worker needs no folder."""

    def __init__(self, workers: int = 1, folder: Path | None = None) -> None:
        self.workers, self._path = workers, folder and folder / "memory.json"

    @contextmanager
    def open(self, own: Account) -> Iterator[list[Account]]:
        """The other living workers' accounts. Nobody changes one until `own` is written back."""
        if self._path is None:
            yield []
            return
        with FileLock(self._path.with_suffix(".lock")).acquire(poll_interval=_LOCK_POLL_SECONDS):
            self._path.touch()
            with self._path.open("r+b", buffering=0) as file:
                text = file.read()
                others = {
                    pid: account
                    for pid, account in json.loads(text or "{}").items()
                    if int(pid) != os.getpid() and psutil.pid_exists(int(pid))
                }
                yield [
                    Account(**account | {"shares": list(map(Share._make, account["shares"]))})
                    for account in others.values()
                ]
                written = json.dumps(others | {os.getpid(): asdict(own)}).encode()
                file.seek(0)
                file.write(written.ljust(len(text.rstrip()) if text else _FILE_BYTES))
