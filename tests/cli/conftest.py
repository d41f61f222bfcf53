import shutil
import subprocess
import sys
from typing import NamedTuple

import pytest

from ontoweld.cli import main


class Result(NamedTuple):
    status: int
    out: bytes
    err: str


@pytest.fixture
def here(tmp_path, examples, monkeypatch):
    """A working directory with a copy of the examples."""
    shutil.copytree(examples, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def run(here, capfdbinary):
    """Run a command line in this process, which saves importing torch for each."""

    def run(line, *more):
        with pytest.raises(SystemExit) as stop:
            main([*line.split(), *map(str, more)])
        out, err = capfdbinary.readouterr()
        return Result(stop.value.code, out, err.decode())

    return run


@pytest.fixture
def spawn(here):
    def spawn(line, *more, python=(), **keywords):
        command = [sys.executable, *python, "-m", "ontoweld", *line.split(), *more]
        done = subprocess.run(command, capture_output=True, check=False, **keywords)
        return Result(done.returncode, done.stdout, done.stderr.decode())

    return spawn


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    from tests.service.server import running

    with running(tmp_path_factory.mktemp("service"), api_key="sesame") as server:
        yield server.url
