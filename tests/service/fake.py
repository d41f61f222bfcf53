"""The service with an engine that starts at once and does what the source's first line says.

It answers with one correspondence per input, whose labels are the field and a digest of the
bytes, so that a test can see exactly what arrived.
"""

import hashlib
import os
import signal
import sys
import time
from pathlib import Path

from ontoweld.alignment.model import Correspondence
from ontoweld.alignment.result import Result
from ontoweld.engine import core
from ontoweld.engine.operations import CHANGES, MATCH
from ontoweld.errors import ModelError, ParseError
from ontoweld.progress import advance, checkpoint, memory, stage
from ontoweld.service import serve, server


def digest(content):
    return hashlib.sha256(content).hexdigest()


def wait_for(path):
    while not Path(path).exists():
        checkpoint()
        time.sleep(0.01)


class Engine(core.Engine):
    damage = None

    def check(self):
        pass

    def load(self):
        if os.environ.get("FAKE_LOAD_FAILS"):
            raise ModelError("the weights do not fit")
        wait_for(os.environ.get("FAKE_LOAD_AFTER", "/"))

    def verify(self):
        if self.damage == "thread":
            raise RuntimeError("the inference thread has ended")
        wait_for(os.environ.get("FAKE_VERIFY_AFTER", "/"))

    def describe(self):
        return {"device": "cpu", "models": {}, "pid": os.getpid()}

    def close(self):
        pass

    def run(self, request, fetcher):
        if request.operation is CHANGES:
            raise ParseError("not an ontology", "source")
        if request.operation is not MATCH:
            return super().run(request, fetcher)
        contents, options = [], request.options
        with stage("read"):
            for document in (d for field in MATCH.fields for d in request.all(field.name)):
                with document.open() as file:
                    contents.append((document.field, file.read()))
        self.load()
        order, _, argument = contents[0][1].partition(b"\n")[0].decode("latin-1").partition(" ")
        with stage("score"):
            if order == "need":  # so many MiB, until a file exists
                size, _, path = argument.partition(" ")
                memory().need(int(size) << 20, final=True)
                wait_for(path or "/")
            elif order == "exhaust":  # each time, only the first time, or with damage
                if self.damage != "once":
                    self.damage = argument
                    raise MemoryError
            elif order == "wait":
                wait_for(argument)
            elif order == "advance":
                advance(0.25)
                wait_for(argument)
            elif order == "panic":
                raise BaseException("as a Rust parser does")
            elif order == "crash":
                raise KeyError(argument)
        cells = [
            Correspondence(f"http://a.test/{n}", f"http://b.test/{n}", label1=f, label2=digest(c))
            for n, (f, c) in enumerate(contents * (int(argument) if order == "repeat" else 1))
        ]
        return Result(cells, warnings=[options.model_dump_json(exclude_defaults=True)])


def no_host(host, port):
    raise OSError("no such host")


if __name__ in ("__main__", "__mp_main__"):
    core.Engine = Engine
    if os.environ.get("FAKE_IMPATIENT"):
        signal.signal(signal.SIGALRM, signal.SIG_IGN)  # as a container's first process starts out
        server._LAST_SECONDS = 1
    if os.environ.get("FAKE_NO_HOSTS"):
        from ontoweld.io.fetch import transport

        transport.resolve = no_host
if __name__ == "__main__":
    serve(port=0, workers=int(sys.argv[1]))
