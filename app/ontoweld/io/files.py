"""Writing a result to a path that the user names."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from secrets import token_hex

from ontoweld.errors import InputError

SUFFIXES = {"alignment": ".rdf", "sssom": ".sssom.tsv", "json": ".json", "turtle": ".ttl"}


def check_output(path: Path, inputs: Iterable[object]) -> None:
    """Refuse, before any work, a path that can't be written or that is one of the `inputs`."""
    if path.is_dir():
        raise InputError(f"{path} is a folder", "output")
    if not path.parent.is_dir():
        raise InputError(f"the folder {path.parent} does not exist", "output")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(f"no permission to write {path}", "output")
    if path.is_file() and any(
        isinstance(p, Path) and p.exists() and path.samefile(p) for p in inputs
    ):
        raise InputError(f"{path} is one of the inputs; name another file", "output")


def write_atomically(path: Path, data: bytes) -> None:
    """Whatever happens, the file holds either all of `data` or what it held before."""
    try:
        if path.exists() and not path.is_file():  # a device or a pipe
            path.write_bytes(data)
        else:
            _replace(path.resolve(), data)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}", "output") from None


def _replace(path: Path, data: bytes) -> None:
    partial = path.with_name(f".{token_hex(8)}.partial")
    try:
        with partial.open("xb") as file:
            if path.exists():
                shutil.copymode(path, partial)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
