"""How often `relations=all` finds a term's nearest broader term, and how far it can be trusted.

    python -m benchmarks.relations DATA --write

`results` only reports. Choose features and settings by `left-out`, which never scores on `test/`.
"""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from benchmarks.pages import DOCS, publish, table

from ontoweld import matching
from ontoweld.inference.worker import Worker
from ontoweld.matching.decide.constraints import Constraints
from ontoweld.matching.decide.relating import Chooser
from ontoweld.matching.models.relations import Outcome, Relations
from ontoweld.options import Options
from ontoweld.training.corpus import Corpus, Task
from ontoweld.training.relations.cases import as_given
from ontoweld.training.relations.examples import Piece
from ontoweld.training.relations.run import shortlisted, train_relations, training_pieces

TRACKS = ("largebio", "bio-ml", "species")
"""Those that are large enough to be scored when left out."""
RIGHT = {
    "<": (Outcome.NEAREST, Outcome.HIGHER),
    ">": (Outcome.NARROWER,),
    "~": (Outcome.SAME,),
}


class Figures(NamedTuple):
    """Of the terms whose partner was deleted."""

    nearest: float
    """The share that get a `<` row to a parent of that partner."""
    true: float
    """The share of their `<` rows that lead to such a parent or above it."""
    confidence: float
    """The mean of those rows."""
    no_false_match: float
    """The share that get no `=` row."""


def measure(task: Task, matcher: matching.Matcher, model: Relations, **options: bool) -> Figures:
    terms, outcomes = as_given(task).forward
    sides = [matching.encode(side, matcher) for side in (task.source, task.target)]
    found = matching.match(*sides, matcher, Options(relations="all", **options), relations=model)
    listed = {task.source.iris[term] for term in terms}
    rows = [row for row in found if row.entity1 in listed]
    broader = [row for row in rows if row.relation == "<"]
    pairs = [(task.source.index[r.entity1], task.target.index[r.entity2]) for r in broader]
    return Figures(
        nearest=len({term for term, _ in set(pairs) & set(task.pairs)}) / len(terms),
        true=np.mean([outcomes[pair] in RIGHT["<"] for pair in pairs]),
        confidence=np.mean([row.confidence for row in broader]),
        no_false_match=1 - len({row.entity1 for row in rows if row.relation == "="}) / len(terms),
    )


def results(corpus: Corpus, matcher: matching.Matcher, model: Relations) -> str:
    rows = [
        [task.name + note, *(f"{x:.3f}" for x in measure(task, matcher, model, background=lexicon))]
        for task in corpus.broader_cases("test")
        for lexicon, note in ((True, ""), (False, ", without the lexicon"))
    ]
    return table(["Case", "Nearest", "True", "Mean confidence", "No false match"], rows)


def left_out(corpus: Corpus, matcher: matching.Matcher) -> str:
    """Each large track's cases, scored by networks that were trained without them."""
    pieces, rows = training_pieces(corpus, matcher), []
    for track in TRACKS:
        model = train_relations([piece for piece in pieces if piece.track != track])
        for is_list, note in ((False, ""), (True, ", as lists")):
            own = [piece for piece in pieces if (piece.track, piece.is_list) == (track, is_list)]
            rows.append([track + note, *_by_relation(own, model)])
    return table(["Track left out", "Nearest", *(f"`{relation}`" for relation in RIGHT)], rows)


def _by_relation(pieces: Sequence[Piece], model: Relations) -> list[str]:
    """The share of nearest terms found, and for each relation: true rows, and mean confidence."""
    nearest, judged = 0, defaultdict(list)
    for piece in (shortlisted(piece, model.first) for piece in pieces):
        setting, outcomes = piece.setting, piece.outcomes
        sides = setting.source.ontology, setting.target.ontology
        constraints = Constraints.from_alignment(None, *sides, Options())
        choose = Chooser(setting, constraints, setting.matcher.threshold)
        rows = choose(piece.candidates, model.second(piece.candidates.features))
        broader = (new for new in rows if new.relation == "<")
        nearest += len({new.term for new in broader if outcomes[new.row] == Outcome.NEAREST})
        for new in rows:
            judged[new.relation].append((outcomes[new.row] in RIGHT[new.relation], new.confidence))
    terms = sum(len(setting.terms) for setting in {piece.setting for piece in pieces})
    cells = ("{:.2f} ({:.2f})".format(*np.mean(judged[relation], 0)) for relation in RIGHT)
    return [f"{nearest / terms:.2f}", *cells]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=["results", "left-out"])
    parser.add_argument("--models", type=Path, help="other weights than the bundled ones")
    parser.add_argument("--write", action="store_true", help="put the tables in docs/quality.md")
    arguments = parser.parse_args()
    corpus, worker = Corpus(arguments.data), Worker()
    matcher = matching.Matcher.load(worker, arguments.models)
    page = DOCS / "quality.md" if arguments.write else None
    if arguments.only != "left-out":
        model = Relations.load(worker, arguments.models)
        publish("relations", results(corpus, matcher, model), page)
    if arguments.only != "results":
        publish("relations-left-out", left_out(corpus, matcher), page)


if __name__ == "__main__":
    main()
