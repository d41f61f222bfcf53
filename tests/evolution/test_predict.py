"""The whole pipeline, with the bundled weights."""

import json
import shutil
from contextlib import closing

import pytest

from ontoweld import matching
from ontoweld.alignment.orientation import reverse
from ontoweld.errors import ModelError
from ontoweld.evolution import scorer
from ontoweld.evolution.predict import predict
from ontoweld.evolution.predictor import Predictor
from ontoweld.inference import weights
from ontoweld.inference.worker import Worker
from ontoweld.options import Options
from tests.evolution.samples import S, T, aligned, dead, onto, pair, short
from tests.released.files import RELEASE

TARGET = onto(T, "bicycle saddle pedal kickstand")
PART = {"parents": "bicycle"}
OLD = onto(S, "bicycle garage", seat=PART, pedal=PART)
NEW = onto(
    S,
    "bicycle",
    garage={"label": "shed"},
    seat=dead("saddle"),
    saddle=PART,
    pedal=PART | {"definition": "A lever for the foot.", "synonyms": ["treadle"]},
    kickstand=PART,
)
ROWS = "bicycle=bicycle", "seat=saddle", "pedal=pedal"


@pytest.fixture(scope="module")
def worker():
    with closing(Worker()) as worker:
        yield worker


@pytest.fixture(scope="module")
def run(worker):
    matcher, bundled = matching.Matcher.load(worker), Predictor.load(worker)

    def run(old=OLD, new=NEW, rows=ROWS, predictor=bundled, **options):
        encoded = matching.encode(new, matcher), matching.encode(TARGET, matcher)
        given = aligned(*rows)
        return predict(old, TARGET, *encoded, given, matcher, predictor, Options(**options))

    return run


def test_changes_near_the_alignment_are_ranked_and_the_rest_listed(run):
    report = run()
    found = {change.label: change for change in report.changes}
    assert sorted(found) == ["kickstand", "pedal", "saddle", "seat"]
    assert found["seat"].needs_change
    assert found["seat"].probability > found["pedal"].probability
    probabilities = [change.probability for change in report.changes]
    assert probabilities == sorted(probabilities, reverse=True)
    assert [(each.label, each.kinds) for each in report.other_changes] == [("shed", ["label"])]


def test_a_change_that_breaks_a_row_is_flagged_whatever_the_model_says(run, worker):
    arrays, config = weights.load("changes")
    report = run(predictor=Predictor(worker, arrays, config | {"threshold": 2.0}))
    assert [change.label for change in report.changes if change.needs_change] == ["seat"]


def test_rejections_of_retired_terms_stay_and_are_warned_of(run):
    report = run(rows=["pedal=pedal", pair("seat=pedal", rejected=True)])
    assert [short(row) for row in report.adapted] == ["pedal=pedal", "seat=pedal"]
    assert report.warnings[0].startswith("1 of the rows that reject a pair")


def test_the_alignment_is_repaired_and_on_request_extended(run):
    assert len(run().adapted) == 3
    report = run(apply_guesses=True)
    assert [short(row) for row in report.adapted] == [
        "bicycle=bicycle",
        "saddle=saddle",
        "pedal=pedal",
        "kickstand=kickstand",
    ]
    assert report.newly_broken == 1


def test_json_has_old_against_new_and_all_that_a_review_needs(run):
    document = json.loads(run().to_json())
    seat = next(change for change in document["changes"] if change["entity"] == S + "seat")
    assert (seat["side"], seat["kinds"]) == ("source", ["deprecated", "replaced", "parents"])
    assert seat["old"]["parents"] == [{"entity": S + "bicycle", "label": "bicycle"}]
    assert seat["new"]["successors"] == [{"entity": S + "saddle", "label": "saddle"}]
    assert [row["label2"] for row in seat["correspondences"]] == ["saddle", "bicycle"]
    assert seat["reason"].startswith(
        f"“seat” was deprecated and is replaced by “saddle” ({S}saddle). It has a correspondence."
    )
    first = document["proposals"][0]
    assert (first["action"], first["entity1"], first["applied"]) == ("replace", S + "saddle", True)
    assert (first["basis"], first["successors"][0]["entity"]) == ("dictated", S + "saddle")
    assert (first["old"]["entity1"], first["old"]["label1"]) == (S + "seat", "seat")
    assert document["summary"]["proposals"] == {"replace": 1, "remove": 0, "review": 0, "add": 1}
    assert document["newSource"]["deprecated"] == 1


def test_json_carries_the_adapted_alignment(run):
    adapted = json.loads(run().to_json())["adapted"]
    sources = {row["entity1"] for row in adapted["correspondences"]}
    assert (S + "saddle" in sources, S + "seat" in sources) == (True, False)
    assert len(adapted["edits"]) == 1


def test_identical_versions_give_no_changes(run):
    report = run(new=onto(S, "garage bicycle", pedal=PART, seat=PART))
    assert (report.changes, report.other_changes, report.proposals) == ([], [], [])
    assert list(report.adapted) == list(aligned(*ROWS))


def test_an_alignment_given_the_wrong_way_round_gives_the_same_changes(run):
    report = run(rows=[reverse(pair(row)) for row in ROWS])
    assert report.changes == run().changes
    assert "turned round" in report.warnings[0]


def test_loose_links_are_predicted_on_like_equivalences(run):
    report = run(rows=[pair(row, relation="~") for row in ROWS])
    assert [each.probability for each in report.changes] == [c.probability for c in run().changes]


def test_a_rejected_pair_is_not_proposed(run):
    report = run(rows=[*ROWS, pair("kickstand=kickstand", rejected=True)])
    assert [proposal.action for proposal in report.proposals] == ["replace"]


def test_the_background_lexicon_is_never_used(run, monkeypatch):
    asked, score = [], matching.score

    def watched(source, target, matcher, options, **others):
        asked.append(options.background)
        return score(source, target, matcher, options, **others)

    monkeypatch.setattr(matching, "score", watched)
    run(background=True)
    assert asked == [False, False]


def test_an_empty_alignment_and_a_foreign_release_are_warned_of(run):
    report = run(new=onto(S, "teapot"), rows=[])
    assert [warning[:36] for warning in report.warnings] == [
        "newSource lacks 4 of the old version",
        "the alignment asserts no corresponde",
    ]


def test_a_parent_of_thousands_lists_only_some_of_their_correspondences(run):
    parts = {f"part{i}": PART for i in range(2000)}
    old, new = onto(S, "bicycle", **parts), onto(S, bicycle={"label": "bike"}, **parts)
    (change,) = run(old, new, [f"{name}=pedal" for name in parts]).changes
    assert (len(change.correspondences), change.correspondence_count) == (10, 2000)


def test_weights_for_other_features_are_refused(run, worker):
    arrays, config = weights.load("changes")
    other = Predictor(worker, arrays, config | {"features": config["features"][::-1]})
    with pytest.raises(ModelError, match="trained on other features"):
        run(predictor=other)


def scorer_with(worker, folder, *files):
    for file in files:
        shutil.copy(file, folder)
    return Predictor.load(worker, folder).scorer


TODAYS = [weights.locate(name) for name in matching.MODEL_NAMES]
USERS = {path.stem: path for path in (RELEASE / "weights").glob("*.safetensors")}


@pytest.mark.parametrize(
    "files",
    [
        [USERS["changes"]],
        [USERS["changes"], *TODAYS],
        [USERS["encoder"], USERS["classifier"]],
        [weights.locate("changes"), *TODAYS],
        [weights.locate("changes"), USERS["encoder"], USERS["classifier"]],
    ],
    ids=["own", "own, later matcher", "bundled, own matcher", "all copied", "copied, own matcher"],
)
def test_a_predictor_that_learned_from_the_first_bundled_matcher_gets_it(worker, tmp_path, files):
    kept = weights.header("classifier", scorer.FOLDER)["id"]
    assert scorer_with(worker, tmp_path, *files).ids["classifier"] == kept


def test_a_predictor_that_learned_from_the_matcher_in_use_needs_no_other(worker, tmp_path):
    assert scorer_with(worker, tmp_path, *USERS.values()) is None
    assert scorer.load(worker, {scorer.MATCHER: {"encoder": "1"}}, None) is None


def test_a_classifier_that_was_trained_alone_is_scored_on_the_encoder_of_its_time(worker, tmp_path):
    alone = RELEASE / "classifier-alone" / "classifier.safetensors"
    found = scorer_with(worker, tmp_path, USERS["changes"], alone)
    assert found.ids["encoder"] == weights.header("encoder", scorer.FOLDER)["id"]
    saved = tmp_path / "saved"
    found.classifier.save(saved, {})
    assert weights.header("classifier", saved)["id"] == weights.header("classifier", tmp_path)["id"]


def test_proposals_are_those_of_the_matcher_in_use_and_not_of_the_kept_scorer(worker, run):
    arrays, config = weights.load("changes")
    assert Predictor.load(worker).scorer is not None
    assert run().proposals == run(predictor=Predictor(worker, arrays, config)).proposals


@pytest.mark.parametrize(("other", "count"), [("lexicon", 0), ("classifier", 1)])
def test_a_predictor_whose_matcher_was_replaced_says_so(worker, run, other, count):
    arrays, config = weights.load("changes")
    ids = {name: weights.header(name)["id"] for name in matching.MODEL_NAMES} | {other: "1"}
    report = run(predictor=Predictor(worker, arrays, config | {scorer.MATCHER: ids}))
    assert sum("learned from another matcher" in text for text in report.warnings) == count
