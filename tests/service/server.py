"""A real service process on loopback, and a client that talks to it as MELT does."""

import contextlib
import http.client
import os
import re
import signal
import subprocess
import sys
import time
import uuid
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import httpx

ROOT = Path(__file__).parents[2]
_NOT_INHERITED = re.compile("ONTOWELD_(?!MODELS$|DEVICE$)")


@dataclass
class Server:
    process: subprocess.Popen
    log_path: Path
    results: Path
    url: str = ""
    client: httpx.Client = None

    @property
    def log(self):
        return self.log_path.read_text()

    def metric(self, sample):
        """The value of a sample, such as `ontoweld_queue_running{lane="small"}`."""
        found = re.search(rf"^{re.escape(sample)} (.+)$", self.client.get("/metrics").text, re.M)
        return float(found[1]) if found else 0

    def ended(self, job):
        """Wait for a job to end, and return its last state."""

        def state():
            current = self.client.get(f"/jobs/{job['id']}").json()
            return current if current["status"] not in ("queued", "running") else None

        return until(state)


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


@contextlib.contextmanager
def running(folder, *, fake=False, workers=1, wait=True, limits=None, env=None, **settings):
    """Run the service with `settings`, by their field names. Its files go under `folder`.

    With `fake` its engine is that of `fake.py`. `limits` maps names in `resource` to caps.
    With `workers=None` the service chooses their number.
    """
    settings = {"results": Path(folder, "results"), **settings}
    environment = {k: v for k, v in os.environ.items() if not _NOT_INHERITED.match(k)}
    environment |= {f"ONTOWELD_{name.upper()}": str(value) for name, value in settings.items()}
    if fake:
        command = [sys.executable, "-m", "tests.service.fake", str(workers)]
    else:
        command = [sys.executable, "-m", "ontoweld", "serve", "--port=0"]
        command += [f"--workers={workers}"] if workers else []
    log_path = Path(folder, f"{uuid.uuid4().hex}.log")
    with log_path.open("w") as log:
        process = subprocess.Popen(
            command,
            cwd=ROOT,
            env=environment | (env or {}),
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    server = Server(process, log_path, Path(settings["results"]))

    def address():
        assert process.poll() is None, server.log
        return re.search(r"Listening on (\S+)", server.log)

    try:
        for name, cap in (limits or {}).items():
            import resource

            resource.prlimit(process.pid, getattr(resource, name), (cap, cap))
        if wait:
            server.url = until(address)[1]
        with httpx.Client(base_url=server.url, timeout=120, trust_env=False) as server.client:
            yield server
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL if workers == 1 else signal.SIGTERM)
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(10)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


BOUNDARY = "-_Zq3x-7_kTT0"
MELT_HEADERS = {
    "Connection": "Keep-Alive",
    "User-Agent": "Apache-HttpClient/4.5.14 (Java/17)",
    "Accept-Encoding": "gzip,deflate",
}


def melt_parts(files, filename="{}.rdf"):
    for name, content in files.items():
        yield (
            f'--{BOUNDARY}\r\nContent-Disposition: form-data; name="{name}"; '
            f'filename="{filename.format(name)}"\r\nContent-Type: application/octet-stream\r\n'
            "Content-Transfer-Encoding: binary\r\n\r\n"
        ).encode()
        yield from [content] if isinstance(content, bytes) else content
        yield b"\r\n"
    yield f"--{BOUNDARY}--\r\n".encode()


def melt_send(url, body, content_type=f"multipart/form-data; boundary={BOUNDARY}"):
    """Send the whole body, chunked unless it is bytes, before anything is read."""
    parts = urlsplit(url)
    connection = http.client.HTTPConnection(parts.netloc, timeout=120)
    target = url.removeprefix(f"http://{parts.netloc}")
    connection.request("POST", target, body, MELT_HEADERS | {"Content-Type": content_type})
    return connection


def answer(connection):
    with contextlib.closing(connection):
        response = connection.getresponse()
        return response.status, response.read()


def melt_upload(url, files, filename="{}.rdf"):
    return answer(melt_send(url, melt_parts(files, filename)))
