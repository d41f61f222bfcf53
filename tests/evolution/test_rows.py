"""The evidence against correspondences whose ends are live, and the reviews that follow."""

import pytest

import ontoweld
from ontoweld.evolution.rows import row_evidence
from ontoweld.matching.differences.kinds import Difference
from ontoweld.options import Options
from tests.evolution.samples import S, T, graph_of, node, onto, pair, proposed, release_of, scored


def evidence(release, scores=None, **kwargs):
    columns = row_evidence(release, scored(release, scores, **kwargs)).columns
    return {name: [round(float(value), 2) for value in values] for name, values in columns.items()}


def feature(release, name, entity):
    graph = graph_of(release)
    return graph.features[node(release, entity), graph.feature_names.index(name)]


def test_a_row_is_outbid_by_a_free_entity_that_fits_better():
    release = release_of(onto(S, "a b older"), onto(S, "a b older new"), "a=x", "b=y")
    scores = {"a=x": 0.2, "new=x": 0.9, "b=y": 0.5, "older=y": 0.8, "a=y": 0.99}
    found = evidence(release, scores)
    assert found["outbid"] == found["outbid_by_new"] == [0.7, 0]
    assert found["outbid_before"] == [0, 0.3]


def test_partners_whose_parents_no_longer_correspond_are_marked():
    old = onto(S, "top other", a={"parents": "top"}, b={"parents": "top"})
    new = onto(S, "top other", a={"parents": "other"}, b={"parents": "top"})
    target = onto(T, "z", x={"parents": "z"}, y={"parents": "z"})
    found = evidence(release_of(old, new, "a=x", "b=y", "top=z", target=target))
    assert (found["parents_parted"], found["parents_correspond"]) == ([1, 0, 0], [0, 1, 0])


@pytest.mark.parametrize(
    ("difference", "marked"),
    [
        (Difference.TYPO, []),
        (Difference.OPPOSITE, ["contradicted"]),
        (Difference.NARROWER, ["narrowed"]),
        (Difference.SIBLING, ["reworded"]),
    ],
)
def test_a_rename_is_told_by_the_kind_of_difference_that_it_leaves(difference, marked):
    release = release_of(onto(S, a={"label": "x"}), onto(S, a={"label": "x 2"}), "a=x")
    found = evidence(release, {"a=x": 0.1}, difference=difference)
    assert [name for name in ("contradicted", "narrowed", "reworded") if found[name][0]] == marked


def catalogue(**edited):
    """Nine things use a tool and are mapped to x; one uses nothing, and is mapped to y."""
    things = {f"n{i}": {"uses": "tool"} for i in range(9)} | {"plain": {}}
    rows = [*(f"n{i}=x" for i in range(9)), "plain=y"]
    return release_of(onto(S, "tool", **things), onto(S, "tool", **things | edited), *rows)


def test_a_link_implies_the_partners_of_the_others_that_have_it():
    release = catalogue(n0={}, plain={"uses": "tool"})
    assert evidence(release)["unfounded"] == [0.64] + [0] * 9
    more = [feature(release, "links_imply_more", name) for name in ("plain", "n0", "n1")]
    assert more == pytest.approx([0.47, 0, 0], abs=0.01)


def test_a_new_entity_is_due_as_far_as_those_like_it_are_mapped():
    old = {f"{kind}{i}": {"parents": kind} for kind in ("cell", "organ") for i in range(6)}
    new = old | {"cell9": {"parents": "cell"}, "organ9": {"parents": "organ"}}
    rows = [f"cell{i}=x" for i in range(6)]
    release = release_of(onto(S, "cell organ", **old), onto(S, "cell organ", **new), *rows)
    due = [feature(release, "due", name) for name in ("cell9", "organ9", "cell1")]
    assert due == pytest.approx([0.62, 0.37, 0], abs=0.01)


def test_a_review_says_why():
    split = release_of(onto(S, "a"), onto(S, "a new"), "a=x")
    (review,) = proposed(split, scored(split, {"a=x": 0.1, "new=x": 0.9}), Options(), 0.5)
    assert review.reason == f"“new” ({S}new) has no partner, and now fits “x” better."
    unlinked = catalogue(n0={})
    reviews = proposed(unlinked, scored(unlinked), Options(), 0.5)
    assert "a link that this release takes away" in reviews[0].reason


def test_a_broader_match_is_not_outbid_by_a_namesake():
    release = release_of(onto(S, "a"), onto(S, "a new"), pair("a=x", relation="<"))
    found = proposed(release, scored(release, {"a=x": 0.1, "new=x": 0.9}), Options(), 0.5)
    assert [each.action for each in found if each.old] == []


def test_a_namesake_of_a_vocabulary_that_is_not_mapped_outbids_nothing():
    release = release_of(onto(S, "a"), onto(S, "a"), "a=x", new_target=onto(T, "x y z UBERON:1"))
    assert proposed(release, scored(release, {"a=x": 0.1, "a=UBERON:1": 0.9}), Options(), 0.5) == []


def table(**labels):
    return ("id,label\n" + "".join(f"ex:{id},{label}\n" for id, label in labels.items())).encode()


@pytest.mark.parametrize(
    ("edited", "reviewed"),
    [
        ({"s1": "familial psoriasis", "s9": "psoriasis"}, ["s1"]),
        ({"s2": "decreased heart rate"}, ["s2"]),
        ({"s2": "increased breathing rate"}, ["s2"]),
        ({"s3": "non-asthma"}, ["s3"]),
        ({"s3": "gout"}, ["s3"]),
        ({"s3": "Asthma (disease)", "s4": "anemia", "s9": "measles"}, []),
    ],
    ids=["split", "opposite", "another word", "negated", "another thing", "harmless"],
)
def test_the_bundled_model_asks_about_what_a_release_belies(edited, reviewed):
    names = dict(enumerate(["psoriasis", "increased heart rate", "asthma", "anaemia"], 1))
    source = {f"s{i}": name for i, name in names.items()}
    target = table(**{f"t{i}": name for i, name in names.items()})
    rows = "subject_id,object_id\n" + "".join(f"ex:s{i},ex:t{i}\n" for i in names)
    report = ontoweld.predict_changes(
        table(**source), target, rows.encode(), new_source=table(**source | edited)
    )
    assert [each.entity1[-2:] for each in report.proposals if each.old] == reviewed
