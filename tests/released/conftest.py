"""What users stored with release 0.1.0 must open whole. `write.py` says how the files were made."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.released.files import RELEASE
from tests.released.write import INPUT_TIME


@pytest.fixture
def here(tmp_path):
    """A copy of the release's files, with the times that its batch saw."""
    shutil.copytree(RELEASE, tmp_path, dirs_exist_ok=True)
    for path in (tmp_path / "inputs").iterdir():
        os.utime(path, (INPUT_TIME, INPUT_TIME))
    return tmp_path


@pytest.fixture
def run(here):
    """Run a command line there, with the weights of the folder `models`. Gives its stdout."""

    def run(line, models="weights", status=0):
        environment = os.environ | {"HOME": str(here / "inputs"), "ONTOWELD_MODELS": models}
        command = [sys.executable, "-m", "ontoweld", *line.split()]
        done = subprocess.run(command, cwd=here, env=environment, capture_output=True)
        assert done.returncode == status, done.stderr.decode()
        return done.stdout

    return run
