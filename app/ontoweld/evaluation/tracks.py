"""A matcher's scores on tracks in MELT's local layout."""

import re
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ontoweld import alignment as alignments
from ontoweld import ontology as ontologies
from ontoweld.alignment.model import RELATION_NAMES, Alignment
from ontoweld.alignment.orientation import orient
from ontoweld.alignment.scoring import Cell, Counts, Rates, judge, macro_average
from ontoweld.alignment.verdicts import statement
from ontoweld.engine.core import Engine
from ontoweld.engine.operations import MATCH
from ontoweld.engine.parameters import read_options
from ontoweld.engine.request import Request, listed
from ontoweld.errors import InputError, ModelError, OntoweldError
from ontoweld.io.fetch import Fetcher
from ontoweld.io.files import find_document, require_document
from ontoweld.ontology.model import Kind, Ontology
from ontoweld.options import Options

if TYPE_CHECKING:
    from ontoweld.engine.client import Client

GROUPS = ("classes", "properties", "instances", "unknown")
_GROUP_OF = {Kind.CLASS: "classes", Kind.CONCEPT: "classes", Kind.INDIVIDUAL: "instances"}
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


@dataclass(frozen=True)
class Case:
    """A folder with `source.*`, `target.*` and `reference.*`."""

    folder: Path

    @property
    def name(self) -> str:
        return f"{self.folder.parent.name}/{self.folder.name}"

    @property
    def partial(self) -> bool:
        return any((folder / "PARTIAL").exists() for folder in (self.folder, self.folder.parent))


@dataclass(frozen=True)
class Scores:
    counts: Counts = field(default_factory=Counts)
    non_trivial: Counts = field(default_factory=Counts)
    """Of the pairs whose labels are different bags of words. Its recall is MELT's R+."""
    kinds: Mapping[str, Counts] = field(default_factory=dict)
    seconds: float = 0.0
    warnings: Sequence[str] = ()
    """About the case's reference and exclusions, such as that they were turned round."""
    relations: Mapping[str, Counts] = field(default_factory=dict)
    """With `relations=all`: for each relation that the reference has."""

    def to_dict(self) -> dict[str, Any]:
        relations = {name: _figures(counts) for name, counts in self.relations.items()}
        return _figures(self.counts) | {
            "non_trivial_recall": self.non_trivial.recall,
            "seconds": self.seconds,
            "kinds": {kind: _figures(counts) for kind, counts in self.kinds.items()},
            **({"relations": relations} if relations else {}),
        }


@dataclass(frozen=True)
class TrackResult:
    cases: Sequence[tuple[str, Scores]]
    failures: Sequence[tuple[str, str]]
    """Each failed case with its error. As in MELT, these are left out of the averages."""

    @property
    def micro(self) -> Scores:
        scores = [each for _, each in self.cases]
        return Scores(
            sum((each.counts for each in scores), Counts()),
            sum((each.non_trivial for each in scores), Counts()),
            _pooled([each.kinds for each in scores], GROUPS),
            sum(each.seconds for each in scores),
            relations=_pooled([each.relations for each in scores], RELATION_NAMES.values()),
        )

    @property
    def macro(self) -> Rates:
        return macro_average(scores.counts for _, scores in self.cases)

    @property
    def macro_non_trivial_recall(self) -> float:
        """Over the cases that have such pairs."""
        hard = (scores.non_trivial for _, scores in self.cases)
        return macro_average(counts for counts in hard if counts.correct + counts.missed).recall

    def to_dict(self) -> dict[str, Any]:
        return {
            "cases": [
                {"case": name, **scores.to_dict(), "warnings": list(scores.warnings)}
                for name, scores in self.cases
            ],
            "failures": [{"case": name, "error": error} for name, error in self.failures],
            "micro": self.micro.to_dict(),
            "macro": asdict(self.macro) | {"non_trivial_recall": self.macro_non_trivial_recall},
        }


def _pooled(cases: Sequence[Mapping[str, Counts]], names: Iterable[str]) -> dict[str, Counts]:
    found = {name: [case[name] for case in cases if name in case] for name in names}
    return {name: sum(counts, Counts()) for name, counts in found.items() if counts}


def find_cases(*folders: Path) -> list[Case]:
    """The cases in or below these folders."""
    found: list[Path] = []
    for folder in folders:
        if not (below := sorted(path.parent for path in folder.resolve().rglob("reference.*"))):
            raise InputError(
                f"{folder} holds no test case, which is a folder with source.*, target.* and "
                "reference.*"
            )
        found += below
    return [Case(folder) for folder in dict.fromkeys(found)]


def evaluate_cases(
    cases: Iterable[Case],
    engine: Engine,
    overrides: Mapping[str, object] | None = None,
    client: "Client | None" = None,
) -> TrackResult:
    """Match each case with the engine, or through `client`. `overrides` win over its parameters.

    The times leave out loading the weights. They include what the engine's cache saves.
    """
    if client is None:
        _ = engine.matcher
    scored, failures = [], []
    for case in cases:
        try:
            parameters = find_document(case.folder, "parameters", "parameters")
            options = read_options(parameters, overrides)
            scored.append((case.name, _evaluate(case, engine, options, client)))
        except ModelError:
            raise
        except (OntoweldError, OSError) as error:
            failures.append((case.name, str(error)))
    return TrackResult(scored, failures)


def _evaluate(case: Case, engine: Engine, options: Options, client: "Client | None") -> Scores:
    settings = engine.settings
    source, target = (require_document(case.folder, side, side) for side in ("source", "target"))
    document = require_document(case.folder, "reference", "reference")
    reference = alignments.read(document, settings, findings=False)
    given = find_document(case.folder, "input", "input")
    inputs = listed({"source": source, "target": target, "inputAlignment": given})
    with Fetcher(settings, trusted=True) as fetcher:
        started = time.perf_counter()
        if client is None:
            detailed = options.model_copy(update={"details": True})
            found = engine.run(Request(MATCH, inputs, detailed), fetcher)
            seconds = time.perf_counter() - started
        else:
            answer = client.send(Request(MATCH, inputs, options, "alignment"), fetcher)
            seconds = time.perf_counter() - started
            found = client.read(answer)
        first, second = found.ontologies or (
            ontologies.read(side, options, settings, fetch=fetcher.fetch_import)
            for side in (source, target)
        )
    reference = orient(reference, first, second)
    warnings = [f"reference: {warning}" for warning in reference.warnings]
    if exclusion := find_document(case.folder, "evaluationexclusion", "evaluationexclusion"):
        excluded = orient(alignments.read(exclusion, settings, findings=False), first, second)
        warnings += (f"evaluationexclusion: {warning}" for warning in excluded.warnings)
        # As in MELT, only the system's rows lose them: the reference is scored as it stands.
        left_out = {statement(row) for row in excluded if not row.rejected}
        found = replace(found, correspondences=[r for r in found if statement(r) not in left_out])
    scores = score(found, reference, first, second, partial=case.partial, seconds=seconds)
    if options.relations == "all":
        scores = replace(scores, relations=by_relation(found, reference, partial=case.partial))
    return replace(scores, warnings=warnings)


def by_relation(found: Alignment, reference: Alignment, *, partial: bool) -> dict[str, Counts]:
    """A reference that has no row of some relation says nothing about that one."""
    stated = {row.relation for row in reference if not row.rejected}
    return {
        name: judge(found, reference, partial=partial, relations=relation).counts()
        for relation, name in RELATION_NAMES.items()
        if relation in stated
    }


def score(
    found: Alignment,
    reference: Alignment,
    source: Ontology,
    target: Ontology,
    *,
    partial: bool = False,
    seconds: float = 0.0,
) -> Scores:
    """The equivalences found, against those of the reference."""

    def group(cell: Cell) -> str:
        for iri, ontology in ((cell[0], source), (cell[1], target)):
            if iri in ontology.index:
                return _GROUP_OF.get(Kind(ontology.kinds[ontology.index[iri]]), "properties")
        return "unknown"

    def is_hard(cell: Cell) -> bool:
        words = _words(cell[0], source)
        return not words or words != _words(cell[1], target)

    judged = judge(found, reference, partial=partial)
    groups = {cell: group(cell) for cell in judged.correct | judged.wrong | judged.missed}
    kinds = {
        name: judged.counts({cell for cell, its in groups.items() if its == name}.__contains__)
        for name in GROUPS
        if name in groups.values()
    }
    return Scores(judged.counts(), judged.counts(is_hard), kinds, seconds)


def _words(iri: str, ontology: Ontology) -> set[str]:
    label = ontology.labels[ontology.index[iri]] if iri in ontology.index else ""
    return set(re.findall(r"[^\W_]+", _CAMEL_HUMP.sub(" ", label).lower()))


def _figures(counts: Counts) -> dict[str, Any]:
    rates = {"precision": counts.precision, "recall": counts.recall, "f1": counts.f1}
    return rates | asdict(counts)
