from benchmarks.features import annotator_features, classifier_features

from ontoweld.annotation.annotator import Annotator
from ontoweld.inference.weights import BUNDLED


def test_the_model_card_lists_the_features_as_they_are_defined(matcher):
    assert classifier_features(matcher) in (BUNDLED / "matcher.md").read_text(encoding="utf-8")


def test_so_does_the_annotators(matcher):
    features = annotator_features(matcher, Annotator.load(matcher.encoder.worker))
    assert features in (BUNDLED / "annotator.md").read_text(encoding="utf-8")
