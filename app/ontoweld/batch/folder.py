"""A batch's output folder, and which of the files in it the batch may replace."""

import json
import os
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from typing import Any

from ontoweld import alignment
from ontoweld.errors import InputError
from ontoweld.io.documents import Document
from ontoweld.io.files import write_output

REPORT = "report.tsv"
_FIRST_COLUMNS = ("source", "target", "status", "result", "correspondences", "error")
REPORT_COLUMNS = (*_FIRST_COLUMNS, "unmatched_source", "unmatched_target")

_STAMPS = ".ontoweld"


class Folder:
    """Each file that a batch writes has a stamp: a JSON map of the same name under `.ontoweld`.

    Its `digests` tell the batch's own file from one that the user put there or edited. Only with
    `overwrite` are those replaced.
    """

    def __init__(self, path: Path, *, overwrite: bool = False) -> None:
        self.path, self._overwrite = path, overwrite

    def stamp(self, name: str) -> dict[str, Any]:
        """What was recorded with the file; empty if there is no readable stamp."""
        try:
            return dict(json.loads((self.path / _STAMPS / name).read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}

    def check(self, names: Iterable[str]) -> None:
        """Raise InputError if writing these files would replace one of the user's."""
        if not self._overwrite and (theirs := [n for n in names if not self._may_write(n)]):
            more = f" (and {len(theirs) - 1:,} more)" if theirs[1:] else ""
            raise InputError(
                f"{self.path / theirs[0]}{more} was not written by a batch, or was changed since;"
                " move it, name another folder, or give --overwrite",
                "output",
            )

    def write(self, name: str, content: bytes, **facts: object) -> None:
        """Write a file, and a stamp with the `facts`."""
        self.check([name])  # The user may have been at work while the pair was matched.
        path, stamp = self.path / name, self.path / _STAMPS / name
        stamp.parent.mkdir(exist_ok=True)
        digests = [_digest(content)]
        before = [_digest(path.read_bytes())] if path.is_file() else []
        # After an interruption either content is known as ours, and neither as up to date.
        write_output(stamp, json.dumps({"digests": digests + before}).encode())
        write_output(path, content)
        write_output(stamp, json.dumps({"digests": digests, **facts}).encode())

    def _may_write(self, name: str) -> bool:
        path, stamp = self.path / name, self.stamp(name)
        if not path.is_file():
            return not os.path.lexists(path)
        if "digests" in stamp:
            return _digest(path.read_bytes()) in stamp["digests"]
        # Release 0.1.0 gave its report no stamp, and its results a row count but no digest.
        if name == REPORT:
            header = "\t".join(_FIRST_COLUMNS).encode() + b"\n"
            return (self.path / _STAMPS).is_dir() and path.read_bytes().startswith(header)
        return "correspondences" in stamp and _count_rows(path) == stamp["correspondences"]


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()


def _count_rows(path: Path) -> int | None:
    try:
        return len(alignment.read(Document("output", path)))
    except InputError:
        return None
