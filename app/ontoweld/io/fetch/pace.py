"""The limit on transfers that fall silent or only drip."""

import time

HEADWAY_BYTES = 16 << 10


class Pace:
    """A transfer has `seconds` for each `HEADWAY_BYTES`."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self.restart()

    def restart(self) -> None:
        self._bytes = 0
        self._deadline = time.monotonic() + self._seconds

    def count(self, size: int) -> None:
        self._bytes += size
        if self._bytes >= HEADWAY_BYTES:
            self.restart()

    @property
    def seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    @property
    def complaint(self) -> str:
        return (
            f"less than {HEADWAY_BYTES >> 10} KiB arrived in {self._seconds:g} s"
            " (ONTOWELD_STALL_SECONDS)"
        )
