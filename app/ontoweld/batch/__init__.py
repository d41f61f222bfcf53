"""Many pairs, one result each. A second run does only what is missing or out of date."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Literal

from ontoweld import matching
from ontoweld.alignment import FORMATS, Result
from ontoweld.alignment.sssom_external import metadata_paths
from ontoweld.alignment.sssom_format import guard
from ontoweld.batch.folder import REPORT, REPORT_COLUMNS, Folder
from ontoweld.batch.pairs import Entry, read_pairs
from ontoweld.batch.work import Answer, Requests, run_locally, run_on_ray
from ontoweld.engine.operations import MATCH
from ontoweld.engine.request import Request
from ontoweld.errors import InputError
from ontoweld.inference import weights
from ontoweld.io.fetch import Fetcher
from ontoweld.io.files import check_output
from ontoweld.options import Options
from ontoweld.settings import Settings

__all__ = ["REPORT", "Batch", "Outcome", "read_pairs", "run_locally", "run_on_ray"]

Runner = Callable[[Requests, Settings], Iterator[tuple[Entry, Answer]]]


@dataclass(frozen=True)
class Outcome:
    entry: Entry
    status: Literal["done", "kept", "failed"]
    """`kept` is a result of an earlier run that is still up to date."""
    correspondences: int | None = None
    error: str = ""
    unmatched: Sequence[int] = ()
    """How many terms of the source and of the target have no row, if that is known."""


class Batch:
    """The results in one folder. Beside each, a stamp records what it was made from."""

    def __init__(
        self,
        folder: Path,
        options: Options,
        format: str,
        settings: Settings,
        *,
        overwrite: bool = False,
    ) -> None:
        """With `overwrite`, it also replaces files that no batch wrote, though never an input."""
        self._folder = Folder(folder, overwrite=overwrite)
        self._options, self._format, self._settings = options, format, settings

    def result(self, entry: Entry) -> Path:
        return self._folder.path / (entry.name + FORMATS[self._format].suffixes[0])

    def run(
        self, entries: Sequence[Entry], runner: Runner = run_locally, keep: Iterable[Path] = ()
    ) -> Iterator[Outcome]:
        """Each pair's outcome once it is known. No input, nor a path in `keep`, is overwritten."""
        trained = self._settings.models
        models = [weights.header(name, trained) for name in matching.model_names(trained)]
        if self._options.relations == "all":
            models.append(weights.header("relations", trained))
        self._folder.path.mkdir(parents=True, exist_ok=True)
        outcomes: dict[Entry, Outcome] = {}
        with Fetcher(self._settings, trusted=True) as fetcher:
            requests = {}
            for entry in entries:
                request = Request(MATCH, list(entry.locations.items()), self._options, self._format)
                try:
                    requests[entry] = request.fetched(fetcher, skip=_is_on_the_web)
                except InputError as error:
                    outcomes[entry] = Outcome(entry, "failed", error=str(error))
            inputs = {*keep, *fetcher.paths}
            for path in (self._folder.path / REPORT, *map(self.result, entries)):
                check_output(path, inputs)

            stamps = {entry: _fingerprint(entry, each, models) for entry, each in requests.items()}
            for entry, stamp in stamps.items():
                if kept := self._finished(entry, stamp):
                    outcomes[entry] = kept
            todo = {entry: each for entry, each in requests.items() if entry not in outcomes}
            self._folder.check([REPORT, *(self.result(entry).name for entry in todo)])
            try:
                yield from list(outcomes.values())
                if todo:
                    for entry, answer in runner(todo, self._settings):
                        outcomes[entry] = self._store(entry, answer, stamps[entry])
                        yield outcomes[entry]
            finally:
                self._write_report(outcomes[entry] for entry in entries if entry in outcomes)

    def _finished(self, entry: Entry, fingerprint: str) -> Outcome | None:
        """The pair's outcome, if it has a result that is up to date."""
        stamp = self._folder.stamp(self.result(entry).name)
        current = stamp.get("fingerprint") == fingerprint and self.result(entry).is_file()
        if not current or (count := stamp.get("correspondences")) is None:
            return None
        return Outcome(entry, "kept", count, unmatched=stamp.get("unmatched", ()))

    def _store(self, entry: Entry, answer: Answer, fingerprint: str) -> Outcome:
        if answer.error is not None:
            return Outcome(entry, "failed", error=answer.error)
        name, count = self.result(entry).name, answer.correspondences
        counts = {"correspondences": count, "unmatched": answer.unmatched}
        self._folder.write(name, answer.content, fingerprint=fingerprint, **counts)
        return Outcome(entry, "done", count, unmatched=answer.unmatched)

    def _write_report(self, outcomes: Iterable[Outcome]) -> None:
        text = io.StringIO()
        writer = csv.writer(text, delimiter="\t", lineterminator="\n")
        writer.writerow(REPORT_COLUMNS)
        for each in outcomes:
            places = (_without_secrets(each.entry.source), _without_secrets(each.entry.target))
            result = "" if each.status == "failed" else self.result(each.entry).name
            cells = [each.status, result, each.correspondences, guard(each.error)]
            writer.writerow([*map(guard, places), *cells, *(each.unmatched or ("", ""))])
        self._folder.write(REPORT, text.getvalue().encode(errors="backslashreplace"))


def _is_on_the_web(location: str) -> bool:
    return location.lower().startswith(("http:", "https:"))


def _fingerprint(entry: Entry, request: Request[Result], models: object) -> str:
    """Changes with the options, the weights, a URL, or a file's size or time."""
    paths = [file.content for file in request.documents if isinstance(file.content, Path)]
    paths += [beside for path in paths for beside in metadata_paths(path) if beside.is_file()]
    files = [(status.st_size, status.st_mtime_ns) for status in map(Path.stat, paths)]
    made_from = [entry.locations, files, request.options.model_dump(exclude_defaults=True), models]
    return sha256(json.dumps(made_from, sort_keys=True).encode()).hexdigest()


def _without_secrets(location: str) -> str:
    """A portal's URLs often carry a password or an API key."""
    return re.sub(r"(?i)^(https?://)(?:[^/]*@)?([^?]*).*", r"\1\2", location)
