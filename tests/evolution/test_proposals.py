import numpy as np
import pytest

from ontoweld import alignment
from ontoweld.alignment.model import Alignment, Correspondence
from ontoweld.evolution.adapt import adapt
from ontoweld.evolution.diff import Diff
from ontoweld.evolution.proposals import propose
from ontoweld.evolution.release import Release
from ontoweld.io.documents import Document
from ontoweld.ontology.builder import Builder
from ontoweld.ontology.model import Kind, Link
from ontoweld.options import Options
from tests.evolution.samples import S, T, dead, onto, pair, release_of, scored, short

SKOS = "http://www.w3.org/2004/02/skos/core#"
XREF = "http://www.geneontology.org/formats/oboInOwl#hasDbXref"


def run(release, scores=None, touched=0.0, **options):
    touched = np.full(len(release), touched, np.float32)
    return propose(release, scored(release, scores), touched, 0.5, Options(**options))


def outcome(release, *args, **kwargs):
    """The proposals, and the pairs of the adapted alignment."""
    proposals = run(release, *args, **kwargs)
    told = [(each.action, short(each.old), short(each.new)) for each in proposals]
    return told, [short(row) for row in adapt(release.alignment, proposals)]


def test_a_replaced_end_follows_its_chain():
    release = release_of(onto(S, "a"), onto(S, "c", a=dead("b"), b=dead("c")), "a=x")
    assert outcome(release) == ([("replace", "a=x", "c=x")], ["c=x"])
    assert run(release)[0].reason == "“a” was deprecated and is replaced by “c”."


def test_both_ends_can_be_replaced_at_once():
    new_target = onto(T, "z", y={"merged": "x"})
    release = release_of(onto(S, "a"), onto(S, "b", a=dead("b")), "a=x", new_target=new_target)
    assert outcome(release) == ([("replace", "a=x", "b=y")], ["b=y"])


def test_a_merge_gives_no_duplicate():
    new = onto(S, "c", a=dead("c"), b=dead("c"))
    assert outcome(release_of(onto(S, "a b c"), new, "b=x", "a=x")) == (
        [("replace", "a=x", "c=x"), ("remove", "b=x", None)],
        ["c=x"],
    )
    assert outcome(release_of(onto(S, "a b c"), new, "a=x", "c=x"))[1] == ["c=x"]


def test_rows_that_state_the_same_pair_are_each_carried_over():
    rows = [pair("a=x", metadata={"author_id": author}) for author in ("one", "two")]
    release = release_of(onto(S, "a"), onto(S, "b"), *rows)
    adapted = adapt(release.alignment, run(release, {"b=x": 0.9}))
    assert [(short(row), row.metadata["author_id"]) for row in adapted] == [
        ("b=x", "one"),
        ("b=x", "two"),
    ]


def test_a_removed_end_is_rematched_or_else_removed():
    release = release_of(onto(S, "a b"), onto(S, "c"), "a=x", "b=y")
    assert outcome(release, {"c=x": 0.9, "c=y": 0.8}) == (
        [("replace", "a=x", "c=x"), ("remove", "b=y", None)],
        ["c=x"],
    )


def test_a_new_iri_with_the_same_label_inherits_even_a_loose_link():
    link = pair("a=x", relation="~", predicate=f"{SKOS}relatedMatch")
    release = release_of(onto(S, "a"), onto(S, b={"label": "A"}), link)
    assert outcome(release) == ([("replace", "a=x", "b=x")], ["b=x"])


def test_the_matcher_does_not_stand_in_for_a_subsumption():
    release = release_of(onto(S, "a b"), onto(S, "b"), pair("a=x", relation="<"))
    assert outcome(release, {"b=x": 0.9}) == ([("remove", "a=x", None)], [])


def test_a_deprecated_end_without_successor_stays_for_review_with_a_suggestion():
    release = release_of(onto(S, "a"), onto(S, "b", a=dead()), "a=x")
    assert outcome(release, {"b=x": 0.9}) == ([("review", "a=x", "b=x")], ["a=x"])
    assert run(release)[0].newly_broken


@pytest.mark.parametrize(
    ("old", "new", "suggested"),
    [
        (onto(S, "b", a=dead("b")), onto(S, "b", a=dead("b")), "b=x"),
        (onto(S, "b", a=dead()), onto(S, "b"), None),
        (onto(S, "b"), onto(S, "b"), None),
        (onto(S, b={"merged": "a"}), onto(S, b={"merged": "a"}), "b=x"),
    ],
    ids=["deprecated", "deprecated, now removed", "unknown", "merged"],
)
def test_what_was_broken_before_stays_for_review(old, new, suggested):
    release = release_of(old, new, "a=x")
    assert outcome(release) == ([("review", "a=x", suggested)], ["a=x"])
    assert not run(release)[0].newly_broken


def test_a_split_is_reviewed_unless_the_matcher_knows_the_successor():
    release = release_of(onto(S, "a"), onto(S, "b c", a=dead("b c")), "a=x")
    assert outcome(release) == ([("review", "a=x", None)], ["a=x"])
    assert outcome(release, {"c=x": 0.9}) == ([("replace", "a=x", "c=x")], ["c=x"])


def test_rejections_stay_and_are_not_overruled():
    rows = "a=x", pair("b=x", rejected=True), pair("gone=y", rejected=True)
    release = release_of(onto(S, "a b gone"), onto(S, "b", a=dead("b")), *rows)
    assert outcome(release) == ([("review", "a=x", None)], ["a=x", "b=x", "gone=y"])


def conflict(release):
    """What the one proposal, which must be a review that edits nothing, says stands in its way."""
    (proposal,) = run(release)
    assert (proposal.action, proposal.applied) == ("review", False)
    return proposal.reason.partition("is in conflict: ")[2]


def test_a_successor_with_an_exact_match_of_its_own_is_reviewed():
    release = release_of(onto(S, "a b"), onto(S, "b", a=dead("b")), "a=x", "b=y")
    assert conflict(release) == "'b' = 'y' is known already."
    assert outcome(release) == ([("review", "a=x", "b=x")], ["a=x", "b=y"])
    assert outcome(release, many_to_many=True)[1] == ["b=x", "b=y"]


def test_of_two_terms_merged_into_a_new_one_only_one_brings_its_exact_match():
    release = release_of(onto(S, "a b"), onto(S, "c", a=dead("c"), b=dead("c")), "a=x", "b=y")
    assert outcome(release)[0] == [("replace", "a=x", "c=x"), ("review", "b=y", "c=y")]


def test_partners_that_a_replacement_does_not_add_or_that_are_not_exact_do_not_stop_it():
    new = onto(S, "b c", a=dead("c"))
    assert outcome(release_of(onto(S, "a b c"), new, "a=x", "b=x"))[1] == ["c=x", "b=x"]
    broader = pair("a=x", relation="<")
    assert outcome(release_of(onto(S, "a b c"), new, broader, "c=y"))[1] == ["c=x", "c=y"]


def test_an_entity_known_to_have_no_partner_is_neither_a_successor_nor_an_addition():
    none = [Correspondence(S + "b", "https://w3id.org/sssom/NoTermFound")]
    target = onto(T, "x y")
    diffs = Diff(onto(S, "a"), onto(S, "b", a=dead("b"))), Diff(target, target)
    release = Release(*diffs, Alignment([pair("a=x")], asides=none))
    assert conflict(release) == "'b' is known to have no partner."
    assert outcome(release, {"b=y": 0.9}) == ([("review", "a=x", None)], ["a=x"])


def test_a_looser_link_follows_its_successor_whatever_holds_for_exact_matches():
    none = [Correspondence(S + "a", "https://w3id.org/sssom/NoTermFound")]
    source = onto(S, "a")
    diffs = Diff(source, source), Diff(onto(T, "x"), onto(T, y={"merged": "x"}))
    release = Release(*diffs, Alignment([pair("a=x", relation="<")], asides=none))
    assert outcome(release) == ([("replace", "a=x", "a=y")], ["a=y"])


def test_a_pair_that_was_curated_across_kinds_follows_a_successor_of_the_same_kind():
    target = onto(T, x={"kind": Kind.INDIVIDUAL})
    release = release_of(onto(S, "a"), onto(S, "b", a=dead("b")), "a=x", target=target)
    assert outcome(release) == ([("replace", "a=x", "b=x")], ["b=x"])


def test_a_successor_of_another_kind_is_reviewed():
    new = onto(S, a=dead("b"), b={"kind": Kind.OBJECT_PROPERTY})
    release = release_of(onto(S, "a"), new, "a=x")
    assert conflict(release) == "the two are of different kinds, object property and class."


def test_no_applied_proposal_makes_a_class_unsatisfiable():
    target = (
        Builder().entity(T + "x", "x").entity(T + "y", "y").entity(T + "z", "z", parents=[T + "x"])
    )
    target = target.link(Link.DISJOINT, T + "x", T + "y").build()
    new = onto(S, "c", a=dead("b"), b={"parents": "c"})
    release = release_of(onto(S, "a c"), new, "a=x", "c=y", target=target)
    assert conflict(release) == "together with 'c' = 'y' it makes 'x' unsatisfiable."
    assert outcome(release, {"b=z": 0.9})[1] == ["a=x", "c=y"]
    assert outcome(release, repair=False)[1] == ["b=x", "c=y"]


def test_additions_are_for_new_and_renamed_entities_with_free_partners():
    new = onto(S, "a passed new rival", renamed={"label": "other"})
    target = onto(T, "w x y z")
    release = release_of(onto(S, "a passed renamed"), new, "a=w", target=target)
    scores = {"new=x": 0.9, "rival=x": 0.8, "rival=w": 0.99, "renamed=y": 0.7, "passed=z": 0.99}
    assert outcome(release, scores)[1] == ["a=w", "new=x", "renamed=y"]
    assert len(outcome(release, scores, many_to_many=True)[1]) == 5


def test_an_addition_takes_the_alignments_own_predicate():
    release = release_of(onto(S, "a"), onto(S, "a b"), pair("a=x", relation="~", predicate=XREF))
    new = run(release, {"b=y": 0.9})[0].new
    assert (new.relation, new.predicate, new.confidence) == ("~", XREF, 0.9)


def test_an_addition_is_justified_by_a_curie_and_names_our_tool():
    release = release_of(onto(S, "a"), onto(S, "a b"), "a=x")
    assert run(release, {"b=y": 0.9})[0].new.metadata == {
        "mapping_justification": "semapv:CompositeMatching",
        "mapping_tool": "ontoweld",
    }


def test_no_correspondence_is_dropped_on_a_probability():
    release = release_of(onto(S, "a b"), onto(S, "b", a={"definition": "New."}), "a=x", "b=y")
    assert outcome(release, touched=1.0) == ([("review", "a=x", None)], ["a=x", "b=y"])


def test_a_rename_that_parts_two_namesakes_is_reviewed():
    release = release_of(onto(S, a={"label": "x"}), onto(S, a={"label": "other"}), "a=x")
    assert outcome(release, {"a=x": 0.1}) == ([("review", "a=x", None)], ["a=x"])
    assert outcome(release, {"a=x": 0.9}) == ([], ["a=x"])


@pytest.mark.parametrize("format", ["alignment", "sssom", "json", "turtle"])
def test_every_format_keeps_the_metadata_and_lists_every_edit(format):
    kept = pair("kept=z", relation="~", predicate=XREF, metadata={"comment": "as it was"})
    moved = pair("a=x", relation="<", predicate=f"{SKOS}broadMatch", metadata={"comment": "mine"})
    new = onto(S, "kept b c", a=dead("b"))
    target = onto(T, "w x y z")
    release = release_of(onto(S, "a gone kept"), new, kept, moved, "gone=y", target=target)
    adapted = adapt(release.alignment, run(release, {"c=w": 0.9}))
    assert [edit.partition(": ")[0] for edit in adapted.edits] == [
        f"replace {S}a < {T}x by {S}b < {T}x",
        f"remove {S}gone = {T}y",
        f"add {S}c ~ {T}w",
    ]
    written = alignment.write(adapted, format)
    assert all(edit.partition(": ")[0].split()[1].encode() in written for edit in adapted.edits)
    rows = {short(row): row for row in alignment.read(Document("alignment", written))}
    assert {name: (row.predicate, row.metadata.get("comment")) for name, row in rows.items()} == {
        "kept=z": (XREF, "as it was"),
        "b=x": (f"{SKOS}broadMatch", "mine"),
        "c=w": (XREF, None),
    }
