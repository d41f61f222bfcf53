"""A folder of dated snapshots, each with two ontologies and the alignment curated for them."""

import re
from dataclasses import dataclass
from functools import cached_property
from hashlib import file_digest
from itertools import pairwise
from pathlib import Path

from ontoweld import alignment, ontology
from ontoweld.alignment.model import Alignment
from ontoweld.alignment.orientation import orient
from ontoweld.errors import InputError
from ontoweld.io.documents import Document
from ontoweld.io.files import require_document
from ontoweld.ontology.model import Ontology
from ontoweld.options import Options
from ontoweld.settings import Settings

PARTS = ("source", "target", "alignment")


@dataclass(frozen=True)
class Snapshot:
    folder: Path

    @cached_property
    def documents(self) -> dict[str, Document]:
        return {part: require_document(self.folder, part) for part in PARTS}

    @cached_property
    def digests(self) -> dict[str, str]:
        digests = {}
        for part in PARTS:
            with self.documents[part].open() as file:
                digests[part] = file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
        return digests


@dataclass(frozen=True)
class Step:
    old: Snapshot
    new: Snapshot

    @property
    def name(self) -> str:
        return f"{self.new.folder.parent.name}/{self.new.folder.name}"


@dataclass(frozen=True)
class Contents:
    """What a snapshot's files hold."""

    source: Ontology
    target: Ontology
    alignment: Alignment


class StepReader:
    """Reads steps in turn. A file that recurs from one to the next is read once."""

    def __init__(self, options: Options, settings: Settings) -> None:
        self.options, self._settings = options, settings
        self._ontologies: dict[str, Ontology] = {}

    def read(self, step: Step) -> tuple[Contents, Contents]:
        needed = {*step.old.digests.values(), *step.new.digests.values()}
        self._ontologies = {key: kept for key, kept in self._ontologies.items() if key in needed}
        return self._contents(step.old), self._contents(step.new)

    def _contents(self, snapshot: Snapshot) -> Contents:
        source, target = self._ontology(snapshot, "source"), self._ontology(snapshot, "target")
        curated = alignment.read(snapshot.documents["alignment"], self._settings)
        return Contents(source, target, orient(curated, source, target))

    def _ontology(self, snapshot: Snapshot, part: str) -> Ontology:
        if (digest := snapshot.digests[part]) not in self._ontologies:
            document = snapshot.documents[part]
            self._ontologies[digest] = ontology.read(document, self.options, self._settings)
        return self._ontologies[digest]


def is_history(folder: Path) -> bool:
    """Whether a subfolder holds an `alignment.*` beside a `source.*`."""
    return any(any(path.parent.glob("source.*")) for path in folder.glob("*/alignment.*"))


def steps_of(folder: Path) -> list[Step]:
    """In order of the snapshots' names, with numbers compared as numbers."""
    if not folder.is_dir():
        raise InputError("no such folder", str(folder))
    folders = {path.parent for part in PARTS for path in folder.resolve().glob(f"[!.]*/{part}.*")}
    if len(folders) < 2:
        raise InputError(
            "a history needs at least two snapshots: folders such as 2024-05-31, each with"
            f" source.*, target.* and alignment.*; this one has {len(folders)}",
            str(folder),
        )
    snapshots = [Snapshot(path) for path in sorted(folders, key=_time)]
    for snapshot in snapshots:
        _ = snapshot.documents  # a missing file is reported before any work is done
    return [Step(*pair) for pair in pairwise(snapshots)]


def _time(folder: Path) -> list[tuple[str, int]]:
    if re.fullmatch(r"\d\d?[-._]\d\d?[-._]\d{4}", folder.name):
        raise InputError("write the year first, as in 2024-05-31, so that it sorts", str(folder))
    return [(text, int(digits or 0)) for text, digits in re.findall(r"(\D*)(\d*)", folder.name)]
