"""Ray's own command line, in a process that ends when its stdin is closed.

So a head does not outlive the batch that started it, even if that is killed.
"""

import os
import signal
import threading


def _stop_when_stdin_closes() -> None:
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    from ray.scripts.scripts import main

    threading.Thread(target=_stop_when_stdin_closes, daemon=True).start()
    main()
