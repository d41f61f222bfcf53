"""Write the classifier's and the annotator's features into their cards, from their definitions.

python -m benchmarks.features
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from benchmarks.pages import publish, table

from ontoweld import matching
from ontoweld.annotation.annotator import Annotator
from ontoweld.inference.weights import BUNDLED
from ontoweld.inference.worker import Worker
from ontoweld.matching.evidence import gather
from ontoweld.matching.names.encoding import Glossed
from ontoweld.ontology.builder import Builder
from ontoweld.options import Options
from ontoweld.training.annotator.lists import TermList
from ontoweld.training.annotator.run import decided, retrieve_all, shortlisted
from ontoweld.training.annotator.terms import Sort, Term

THING = Builder().entity("example:thing", "thing").build()
"""Any small task yields every feature."""


def classifier_features(matcher: matching.Matcher) -> str:
    side = matching.encode(THING, matcher)
    side = replace(side, glossed=Glossed.none(side))
    evidence = gather(side, side, matcher, Options())
    later = evidence.neighbours(evidence.candidates.cosine)
    meanings = evidence.meanings | {feature.name: feature.meaning for feature in later}
    return feature_table(matcher.translator.classifier.rounds[-1].features, meanings)


def annotator_features(matcher: matching.Matcher, annotator: Annotator) -> str:
    terms = TermList("things", THING, [Term("thing", frozenset([0]), Sort.NAME)])
    (piece,) = retrieve_all([terms], matcher)
    features = decided(shortlisted(piece, annotator.screen), annotator.ranker).evidence.features
    return feature_table(annotator.judge.features, {name: text for name, text, _ in features})


def feature_table(names: Sequence[str], meanings: Mapping[str, str]) -> str:
    """A row for each sentence, with the features that it defines."""
    rows: dict[str, list[str]] = {}
    for name in names:
        rows.setdefault(meanings[name], []).append(f"`{name}`")
    return table(["Feature", "Meaning"], [[", ".join(names), text] for text, names in rows.items()])


if __name__ == "__main__":
    matcher = matching.Matcher.load(worker := Worker("cpu"))
    publish("features", classifier_features(matcher), BUNDLED / "matcher.md")
    ranker = annotator_features(matcher, Annotator.load(worker))
    publish("features", ranker, BUNDLED / "annotator.md")
