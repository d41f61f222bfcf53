"""From a URL or path to a `Document`, under the operator's policy."""

import os
import re
import stat
from pathlib import Path
from shlex import quote
from typing import Self
from urllib.parse import unquote

from ontoweld.errors import FetchError, LimitError, RefusedError
from ontoweld.io.documents import Document
from ontoweld.io.fetch.policy import under_roots
from ontoweld.io.fetch.spool import Spool
from ontoweld.progress import checkpoint
from ontoweld.settings import Settings

__all__ = ["Fetcher", "Spool"]

_SCHEME = re.compile(r"\s*(file(?=:)|[a-z][a-z0-9+.-]+(?=:/))", re.IGNORECASE)
_FILE_URL = re.compile(r"file:(?://(?:localhost)?(?=/)|(?!//))(/[^#]*)(?:#.*)?", re.IGNORECASE)


class Fetcher:
    """Reads the locations of one piece of work. Its documents last until it is left.

    A trusted fetcher, that of the command line and of Python callers, reads whatever its user
    names, plain paths too.
    """

    def __init__(self, settings: Settings, *, trusted: bool = False) -> None:
        self._settings, self._trusted = settings, trusted
        self._spools: list[Spool] = []
        self.paths: set[Path] = set()
        """The local files that it gave out, which no output may replace."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        # Dropped rather than closed: a download may also be a copy that is kept for revalidation.
        self._spools.clear()

    def fetch(self, location: str, field: str) -> Document:
        return self._fetch(location, field, self._trusted)

    def fetch_import(self, url: str, field: str) -> Document:
        """Read a URL that a file names. Nobody vouches for it, so the policy always applies."""
        return self._fetch(url, field, trusted=False)

    def _fetch(self, location: str, field: str, trusted: bool) -> Document:
        checkpoint()
        scheme = found[1].lower() if (found := _SCHEME.match(location)) else None
        if scheme in ("http", "https"):
            from ontoweld.io.fetch.web import download

            spool, url = download(location.strip(), field, self._settings, trusted=trusted)
            self._spools.append(spool)
            return Document(field, spool.content(), url)
        if scheme == "file":
            return self._file(_path_of(location.strip(), field), field, trusted)
        if scheme:
            raise FetchError(f"{scheme}: URLs are not read, only http:, https: and file:", field)
        if trusted:
            return self._file(Path(os.path.expanduser(location)), field, trusted)  # noqa: PTH111
        raise FetchError(
            "expected an http:, https: or file: URL, or an uploaded file"
            f" (with curl: -F {field}=@FILE)",
            field,
        )

    def _file(self, named: Path, field: str, trusted: bool) -> Document:
        path = named if trusted else under_roots(named, self._settings.file_roots)
        if path is None:
            raise RefusedError(self._how_to_allow(named), field)
        try:
            status = path.stat()
            if not (trusted or stat.S_ISREG(status.st_mode)):
                raise FetchError(f"{named} is not a file", field)
            with path.open("rb") as file:
                if not stat.S_ISREG(status.st_mode):
                    # A pipe can be read only once, and readers go back to the start.
                    self._spools.append(spool := Spool())
                    while chunk := file.read(1 << 20):
                        self._check_size(spool.size + len(chunk), field)
                        spool.write(chunk)
                    return Document(field, spool.content())
        except OSError as error:
            raise FetchError(f"cannot read {named}: {error.strerror}", field) from None
        if not trusted:
            self._check_size(status.st_size, field)
        self.paths.add(path)
        return Document(field, path)

    def _how_to_allow(self, named: Path) -> str:
        """Made from the URL alone, so it tells nothing of the disk or of the operator's folders."""
        folder = Path(os.path.normpath(named)).parent
        default = Settings.model_fields["file_roots"].default
        if self._settings.file_roots == default:  # Setting the variable replaces the default.
            change = f"set ONTOWELD_FILE_ROOTS={quote(','.join(map(str, [*default, folder])))}"
        else:
            change = f"add {folder} to ONTOWELD_FILE_ROOTS, after a comma,"
        return (
            "file: URLs are read only from allowed folders, and no link may lead out of them;"
            f" upload the file, or {change} and start the service again"
        )

    def _check_size(self, size: int, field: str) -> None:
        if size > (limit := self._settings.max_upload_bytes):
            raise LimitError(
                f"more than {limit.human_readable()} (ONTOWELD_MAX_UPLOAD_BYTES)", field
            )


def _path_of(url: str, field: str) -> Path:
    """Java writes `file:/data/a.rdf`, others `file:///data/a.rdf`; Windows has a drive first."""
    found = _FILE_URL.fullmatch(url)
    path = unquote(found[1], errors="surrogateescape") if found else ""
    if not path or "\0" in path:
        raise FetchError("a file: URL needs an absolute path, as in file:///data/a.owl", field)
    return Path(path[1:] if os.name == "nt" and path[2:3] == ":" else path)
