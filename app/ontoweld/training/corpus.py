"""A training folder: `corpus/`, and perhaps `train/`, `test/`, `terms/`, `broader/`, `history/`."""

import csv
import lzma
import tarfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from ontoweld import alignment, ontology
from ontoweld.alignment.model import Correspondence
from ontoweld.errors import InputError
from ontoweld.io.documents import Document
from ontoweld.io.files import require_document
from ontoweld.matching.decide.pairs import Pair
from ontoweld.ontology.model import Ontology

RESERVED = ("ma", "ebucore", "gr", "gs1", "frbr", "bibo")
"""Vocabularies that training leaves alone, so that answers on unseen ones can be read."""

_KBPEDIA_PREFIXES = b"""
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""


@dataclass(frozen=True, eq=False)
class Task:
    """Two ontologies and the equivalences between them, as entity numbers."""

    track: str
    name: str
    source: Ontology
    target: Ontology
    pairs: Sequence[Pair]
    complete: bool
    """Otherwise an unlisted pair is wrong only if one of its ends has a listed partner."""
    unsure: Sequence[Pair] = ()
    absent: int = 0
    """How many more pairs the reference lists, of entities that the ontologies do not have."""
    wrong: Sequence[Pair] = ()
    """In a task that is not complete, further pairs that are known to be wrong."""


def numbered(rows: Sequence[Correspondence], source: Ontology, target: Ontology) -> list[Pair]:
    pairs = ((source.index.get(row.entity1), target.index.get(row.entity2)) for row in rows)
    return sorted({(a, b) for a, b in pairs if a is not None and b is not None})


def _case(folder: Path, reference: Document) -> Task:
    source, target = (ontology.read(require_document(folder, s)) for s in ("source", "target"))
    rows = [row for row in alignment.read(reference) if not row.rejected]
    pairs, unsure = (
        numbered([row for row in rows if row.relation == relation], source, target)
        for relation in "=?"
    )
    listed = len({(row.entity1, row.entity2) for row in rows if row.relation == "="})
    track = folder.parent
    complete = not (track / "PARTIAL").exists()
    return Task(
        track.name, folder.name, source, target, pairs, complete, unsure, listed - len(pairs)
    )


def _local_name(iri: str) -> str:
    return unquote(iri.rpartition("/")[2])


class Corpus:
    def __init__(self, folder: Path) -> None:
        if not (folder / "corpus" / "ontologies").is_dir():
            raise InputError("there is no corpus/ontologies in this folder", str(folder))
        self.folder = folder

    @cached_property
    def ontologies(self) -> dict[str, Ontology]:
        """By the start of the file's name, with their cross-references."""
        found: dict[str, Ontology] = {}
        for path in sorted((self.folder / "corpus" / "ontologies").iterdir()):
            if (title := path.name.split(".")[0].split("-")[0]) not in found:
                content = self._typologies(path) if ".tar" in path.suffixes else path
                found[title] = ontology.read(Document(str(path), content), cross_references=True)
        return found

    @cached_property
    def vocabularies(self) -> dict[str, Ontology]:
        """The general vocabularies, by their files' names up to the first dot."""
        paths = sorted((self.folder / "corpus" / "vocabularies").glob("*"))
        titled = {path.name.split(".")[0]: path for path in paths}
        return {
            title: ontology.read(Document(str(path), path))
            for title, path in titled.items()
            if title not in RESERVED
        }

    @staticmethod
    def _typologies(path: Path) -> bytes:
        """KBpedia's archive of Turtle fragments as one document."""
        with tarfile.open(path) as archive:
            files = filter(None, map(archive.extractfile, archive))
            return b"\n".join([_KBPEDIA_PREFIXES, *(file.read() for file in files)])

    @cached_property
    def mappings(self) -> list[Correspondence]:
        """Every curated row of `corpus/mappings`, rejections too."""
        folder, rows = self.folder / "corpus" / "mappings", list[Correspondence]()
        for path in sorted(folder.glob("*.sssom.tsv*")):
            rows += alignment.read(Document(str(path), path))
        for path in sorted(folder.glob("kbpedia-*.csv.xz")):
            with lzma.open(path, "rt", encoding="utf-8") as lines:
                rows += [
                    Correspondence(r[0], r[2], label1=_local_name(r[0]), label2=_local_name(r[2]))
                    for r in csv.reader(lines)
                    if r[1:2] == ["owl:equivalentClass"]
                ]
        return rows

    def tracks(self, part: str, track: str = "*") -> Iterator[Task]:
        """The cases under `train` or `test`."""
        for path in sorted((self.folder / part).glob(f"{track}/*/reference.rdf")):
            yield _case(path.parent, Document(str(path), path))

    def term_lists(self, part: str) -> Iterator[Task]:
        """The cases under `terms/train` or `terms/test`. A term may have several right targets."""
        for path in sorted((self.folder / "terms" / part).glob("*/reference.*")):
            yield _case(path.parent, Document(str(path), path))

    def broader_cases(self, part: str) -> Iterator[Task]:
        """The cases under `broader/train` or `broader/test`. Their pairs are terms and parents."""
        for path in sorted((self.folder / "broader" / part).glob("*/reference.*")):
            yield _case(path.parent, Document(str(path), path))

    def histories(self) -> Iterator[list[Path]]:
        """Each history's dated folders, oldest first."""
        for folder in sorted((self.folder / "history").glob("*")):
            yield sorted(path.parent for path in folder.glob("*/alignment.*"))

    @staticmethod
    def additions(old: Path, new: Path) -> Task:
        """The correspondences that one step of a history added."""
        before = {
            (row.entity1, row.entity2) for row in alignment.read(require_document(old, "alignment"))
        }
        after = alignment.read(require_document(new, "alignment"))
        added = [row for row in after if (row.entity1, row.entity2) not in before]
        source, target = (
            ontology.read(require_document(new, side)) for side in ("source", "target")
        )
        return Task(
            new.parent.name, new.name, source, target, numbered(added, source, target), False
        )
