from benchmarks.features import CARD, feature_table


def test_the_model_card_lists_the_features_as_they_are_defined(matcher):
    assert feature_table(matcher) in CARD.read_text(encoding="utf-8")
