"""The files in a `--work` folder, whose names change with all that shapes their contents."""

from collections.abc import Callable
from hashlib import sha256
from pathlib import Path

from ontoweld.io.files import write_atomically

PACKAGE = Path(__file__).parents[2]
_KEY_DIGITS = 24  # 96 bits: a short file name, and no collision


def digest_code(package: Path) -> str:
    """Of every module, since reading, matching and diffing all shape what is kept."""
    modules = sorted(package.rglob("*.py"))
    return sha256(b"\0".join(module.read_bytes() for module in modules)).hexdigest()


CODE = digest_code(PACKAGE)
"""Taken on import, so that editing a file during a run does not mislabel the run's results."""


def kept(folder: Path | None, name: str, inputs: object, make: Callable[[], bytes]) -> bytes:
    """What `make` gives. A `folder` keeps it for this code and these `inputs`, by their `repr`."""
    if folder is None:
        return make()
    folder.mkdir(parents=True, exist_ok=True)
    key = sha256(repr((CODE, inputs)).encode()).hexdigest()
    if not (path := folder / f"{key[:_KEY_DIGITS]}-{name}").exists():
        write_atomically(path, make())
    return path.read_bytes()
