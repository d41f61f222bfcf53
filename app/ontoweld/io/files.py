"""Finding inputs in a folder, and writing files safely."""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from secrets import token_hex

from ontoweld.errors import InputError
from ontoweld.io.documents import Document


def find_document(folder: Path, stem: str, field: str | None = None) -> Document | None:
    """The folder's file named `stem.*`, if it has one. Errors call it `field`, or by its path."""
    return require_document(folder, stem, field) if any(folder.glob(f"{stem}.*")) else None


def require_document(folder: Path, stem: str, field: str | None = None) -> Document:
    """The same for a file that has to be there."""
    found = sorted(folder.glob(f"{stem}.*"))
    if len(found) != 1:
        has = ", ".join(path.name for path in found) or "none"
        raise InputError(f"needs one file named {stem}.*, and has {has}", str(folder))
    return Document(field or str(found[0]), found[0])


def check_output(path: Path, inputs: Iterable[Path]) -> None:
    """Refuse, before any work, a path that can't be written or that is one of the `inputs`."""
    if path.is_dir():
        raise InputError(f"{path} is a folder", "output")
    if not path.parent.is_dir():
        raise InputError(f"the folder {path.parent} does not exist", "output")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(f"no permission to write {path}", "output")
    if path.is_file() and any(p.exists() and path.samefile(p) for p in inputs):
        raise InputError(f"{path} is one of the inputs; name another file", "output")


def write_output(path: Path, data: bytes) -> None:
    """Write to a path that the user named, which may be a link, a device or a pipe."""
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)
        else:
            write_atomically(path.resolve(), data)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}", "output") from None


def write_atomically(path: Path, data: bytes, *, durable: bool = True) -> None:
    """Readers see all of `data` or what the file held before. Raises OSError.

    That holds after a power cut too if it is `durable`, at the price of waiting for the disk.
    """
    # Cut short, since a name may already be as long as the file system allows.
    partial = path.with_name(f"{path.stem[:32]}.{token_hex(8)}.tmp")
    try:
        with partial.open("xb") as file:
            with suppress(FileNotFoundError):
                shutil.copymode(path, partial)
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
