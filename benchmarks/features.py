"""Write the classifier's features into the model card, from their definitions.

python -m benchmarks.features
"""

from benchmarks.pages import publish, table

from ontoweld import matching
from ontoweld.inference.weights import BUNDLED
from ontoweld.inference.worker import Worker
from ontoweld.matching.scoring import gather
from ontoweld.ontology.builder import Builder
from ontoweld.options import Options

CARD = BUNDLED / "matcher.md"


def feature_table(matcher: matching.Matcher) -> str:
    """Each feature that the classifier reads, with its sentence. Any small task yields them all."""
    side = matching.encode(Builder().entity("example:thing", "thing").build(), matcher)
    evidence = gather(side, side, matcher.encoder, matcher.background, Options())
    later = evidence.neighbours(evidence.candidates.cosine)
    meanings = evidence.meanings | {feature.name: feature.meaning for feature in later}
    rows: dict[str, list[str]] = {}
    for name in matcher.classifier.rounds[-1].features:
        rows.setdefault(meanings[name], []).append(f"`{name}`")
    return table(["Feature", "Meaning"], [[", ".join(names), text] for text, names in rows.items()])


if __name__ == "__main__":
    publish("features", feature_table(matching.Matcher.load(Worker("cpu"))), CARD)
