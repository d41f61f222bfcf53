"""Connecting to Ray, and a Ray of one node that talks to no other machine."""

import os
import secrets
import site
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ontoweld.errors import OntoweldError

Environment = Mapping[str, str | None]
"""Changes to the environment variables. None removes one."""

_START_SECONDS = 300  # A start takes seconds, even on a busy machine.
_POLL_SECONDS = 0.1


@contextmanager
def connected(address: str, *, with_gpus: bool) -> Iterator[tuple[Any, Environment]]:
    """The `ray` module, connected, and the variables that a task should set before it works.

    The address `local` starts a Ray for as long as the block lasts.
    """
    if find_spec("ray") is None:
        raise OntoweldError("--ray needs Ray: pip install 'ontoweld[ray]'")
    if address == "auto":  # Ray would do the same, and start with its defaults if this is `local`.
        address = os.environ.get("RAY_ADDRESS") or address
    with ExitStack() as stack:
        for_tasks: Environment = {}
        if address == "local":
            # Tasks read the user's files and URLs, so they get back what the head has changed.
            for_tasks = {name: os.environ.get(name) for name in ("HOME", "no_proxy")}
            address, environment = stack.enter_context(local_head(gpus=None if with_gpus else 0))
            stack.callback(set_variables, {name: os.environ.get(name) for name in environment})
            set_variables(environment)
        import ray  # Only now, since it reads the environment as it is imported.

        try:
            # What the nodes print would end up on stdout.
            ray.init(address, log_to_driver=False, logging_level="ERROR")
        except (ConnectionError, ValueError, RuntimeError, ray.exceptions.RayError) as error:
            raise OntoweldError(f"cannot connect to Ray at {address}: {error}") from None
        stack.callback(ray.shutdown)
        yield ray, for_tasks


def set_variables(changes: Environment) -> None:
    for name, value in changes.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value


@contextmanager
def local_head(gpus: int | None) -> Iterator[tuple[str, dict[str, str]]]:
    """Run a Ray head on loopback. Gives its address, and the variables that its clients need.

    With its defaults, Ray would listen on every interface, probe the clouds' metadata addresses and
    report to its makers. It schedules on `gpus` GPUs, or with None on all that it finds.
    """
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with (
        tempfile.TemporaryDirectory(dir=_ray_folder(), ignore_cleanup_errors=True) as home,
        socket.socket() as deaf,
    ):
        deaf.bind(("127.0.0.1", 0))
        # Without this file the head probes the metadata addresses, usage stats or not.
        Path(home, "ray_bootstrap_config.yaml").write_text("max_workers: 0\n")
        environment = {
            "HOME": home,
            "PYTHONUSERBASE": site.getuserbase(),  # `pip install --user` went to the real home
            "RAY_TMPDIR": home,
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": secrets.token_hex(32),
            "RAY_USAGE_STATS_ENABLED": "0",
            # The head would still tell its makers that usage stats are off.
            "RAY_USAGE_STATS_REPORT_URL": f"http://127.0.0.1:{deaf.getsockname()[1]}/",
            "no_proxy": "*",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # loopback only, on Linux too
        }
        command = [
            sys.executable, "-P", Path(__file__).with_name("head.py"), "start", "--head", "--block",
            f"--port={port}", "--node-ip-address=127.0.0.1", "--include-dashboard=false",
            "--disable-usage-stats", *([] if gpus is None else [f"--num-gpus={gpus}"]),
        ]  # fmt: skip
        inherited = {name: value for name, value in os.environ.items() if name != "RAY_ADDRESS"}
        log = Path(home, "log")
        with (
            log.open("wb") as file,
            # Leaving the block closes the head's stdin, and waits for it to end.
            subprocess.Popen(
                list(map(str, command)),
                env=inherited | environment,
                stdin=subprocess.PIPE,
                stdout=file,
                stderr=file,
                start_new_session=True,
            ) as head,
        ):
            _wait_until_started(head, log)
            yield f"127.0.0.1:{port}", environment


def _ray_folder() -> str | None:
    """Where Ray would put its sockets; None for the temporary folder. macOS's is too deep."""
    if named := os.environ.get("RAY_TMPDIR"):
        Path(named).mkdir(parents=True, exist_ok=True)
        return named
    return "/tmp" if sys.platform == "darwin" else None


def _wait_until_started(head: "subprocess.Popen[bytes]", log: Path) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while b"Ray runtime started" not in log.read_bytes():
        if head.poll() is not None or time.monotonic() > deadline:
            last_line = log.read_text(errors="replace").strip().rpartition("\n")[2]
            raise OntoweldError(f"cannot start Ray: {last_line}")
        time.sleep(_POLL_SECONDS)
