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
from ontoweld.alignment import Format
from ontoweld.alignment.sssom_format import guard
from ontoweld.batch.pairs import Pair, read_pairs
from ontoweld.batch.work import Answer, Task, run_locally, run_on_ray
from ontoweld.errors import InputError
from ontoweld.inference import weights
from ontoweld.io.fetch import Fetcher
from ontoweld.io.files import SUFFIXES, check_output, write_atomically
from ontoweld.options import Options
from ontoweld.settings import Settings

__all__ = ["REPORT", "Batch", "Outcome", "read_pairs", "run_locally", "run_on_ray"]

Runner = Callable[[Iterable[Task], Settings], Iterator[tuple[Pair, Answer]]]

REPORT = "report.tsv"
_STAMPS = ".ontoweld"


@dataclass(frozen=True)
class Outcome:
    pair: Pair
    status: Literal["done", "kept", "failed"]
    """`kept` is a result of an earlier run that is still up to date."""
    correspondences: int | None = None
    error: str = ""


class Batch:
    """The results in one folder. Beside each, a stamp records what it was made from."""

    def __init__(self, folder: Path, options: Options, format: Format, settings: Settings) -> None:
        self._folder, self._options, self._settings = folder, options, settings
        self._format: Format = format

    def result(self, pair: Pair) -> Path:
        return self._folder / (pair.name + SUFFIXES[self._format])

    def run(
        self, pairs: Sequence[Pair], runner: Runner = run_locally, keep: Iterable[object] = ()
    ) -> Iterator[Outcome]:
        """Each pair's outcome once it is known. No input, nor a path in `keep`, is overwritten."""
        models = [weights.header(name, self._settings.models) for name in matching.MODEL_NAMES]
        (self._folder / _STAMPS).mkdir(parents=True, exist_ok=True)
        outcomes: dict[Pair, Outcome] = {}
        with Fetcher(self._settings, trusted=True) as fetcher:
            tasks = {}
            for pair in pairs:
                try:
                    files = {
                        field: fetcher.fetch(location, field)
                        for field, location in pair.locations.items()
                        if not location.lower().startswith(("http:", "https:"))
                    }
                except InputError as error:
                    outcomes[pair] = Outcome(pair, "failed", error=str(error))
                else:
                    tasks[pair] = Task(pair, files, self._options, self._format)
            inputs = {
                *keep,
                *(file.content for task in tasks.values() for file in task.files.values()),
            }
            for path in (self._folder / REPORT, *map(self.result, pairs)):
                check_output(path, inputs)

            stamps = {pair: _fingerprint(task, models) for pair, task in tasks.items()}
            for pair, stamp in stamps.items():
                if (count := self._finished(pair, stamp)) is not None:
                    outcomes[pair] = Outcome(pair, "kept", count)
            try:
                yield from list(outcomes.values())
                if todo := [task for pair, task in tasks.items() if pair not in outcomes]:
                    for pair, answer in runner(todo, self._settings):
                        outcomes[pair] = self._store(pair, answer, stamps[pair])
                        yield outcomes[pair]
            finally:
                self._write_report(outcomes[pair] for pair in pairs if pair in outcomes)

    def _stamp(self, pair: Pair) -> Path:
        return self._folder / _STAMPS / self.result(pair).name

    def _finished(self, pair: Pair, fingerprint: str) -> int | None:
        """The size of the pair's result, if it has one that is up to date."""
        try:
            stamp = json.loads(self._stamp(pair).read_bytes())
            current = stamp["fingerprint"] == fingerprint and self.result(pair).is_file()
            return int(stamp["correspondences"]) if current else None
        except (OSError, ValueError, LookupError, TypeError):
            return None

    def _store(self, pair: Pair, answer: Answer, fingerprint: str) -> Outcome:
        if answer.error is not None:
            return Outcome(pair, "failed", error=answer.error)
        # Or an interruption could leave the old stamp vouching for the new result.
        self._stamp(pair).unlink(missing_ok=True)
        write_atomically(self.result(pair), answer.content)
        stamp = {"fingerprint": fingerprint, "correspondences": answer.correspondences}
        write_atomically(self._stamp(pair), json.dumps(stamp).encode())
        return Outcome(pair, "done", answer.correspondences)

    def _write_report(self, outcomes: Iterable[Outcome]) -> None:
        text = io.StringIO()
        writer = csv.writer(text, delimiter="\t", lineterminator="\n")
        writer.writerow(["source", "target", "status", "result", "correspondences", "error"])
        for each in outcomes:
            places = (_without_secrets(each.pair.source), _without_secrets(each.pair.target))
            result = "" if each.status == "failed" else self.result(each.pair).name
            writer.writerow(
                [*map(guard, places), each.status, result, each.correspondences, guard(each.error)]
            )
        write_atomically(self._folder / REPORT, text.getvalue().encode(errors="backslashreplace"))


def _fingerprint(task: Task, models: object) -> str:
    """Changes with the options, the weights, a URL, or a file's size or time."""
    files = [
        (status.st_size, status.st_mtime_ns)
        for file in task.files.values()
        if isinstance(file.content, Path) and (status := file.content.stat())
    ]
    made_from = [task.pair.locations, files, task.options.model_dump(exclude_defaults=True), models]
    return sha256(json.dumps(made_from, sort_keys=True).encode()).hexdigest()


def _without_secrets(location: str) -> str:
    """A portal's URLs often carry a password or an API key."""
    return re.sub(r"(?i)^(https?://)(?:[^/]*@)?([^?]*).*", r"\1\2", location)
