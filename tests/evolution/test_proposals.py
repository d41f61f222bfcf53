from dataclasses import replace

import pytest

from ontoweld import alignment
from ontoweld.alignment.model import Alignment, Correspondence
from ontoweld.evolution.adapt import adapt
from ontoweld.evolution.diff import Diff
from ontoweld.evolution.release import Release
from ontoweld.io.documents import Document
from ontoweld.ontology.builder import Builder
from ontoweld.ontology.identifiers import OBO
from ontoweld.ontology.model import Kind, Link
from ontoweld.options import Options
from tests.evolution.samples import S, T, dead, onto, pair, proposed, release_of, scored, short

SKOS = "http://www.w3.org/2004/02/skos/core#"
XREF = "http://www.geneontology.org/formats/oboInOwl#hasDbXref"


def run(release, scores=None, removal=0.0, **options):
    return proposed(release, scored(release, scores), Options(**options), removal)


def outcome(release, *args, **kwargs):
    """The proposals, and the pairs of the adapted alignment."""
    proposals = run(release, *args, **kwargs)
    told = [(each.action, short(each.old), short(each.new)) for each in proposals]
    return told, [short(row) for row in adapt(release, proposals)]


def test_a_replaced_end_follows_its_chain():
    release = release_of(onto(S, "a"), onto(S, "c", a=dead("b"), b=dead("c")), "a=x")
    assert outcome(release) == ([("replace", "a=x", "c=x")], ["c=x"])
    assert run(release)[0].reason == f"“a” was deprecated and is replaced by “c” ({S}c)."
    assert run(release)[0].basis == "dictated"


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


def test_rows_that_state_the_same_pair_give_one_new_claim():
    rows = [pair("a=x", metadata={"author_id": author}) for author in ("one", "two")]
    release = release_of(onto(S, "a"), onto(S, "b", a=dead("b")), *rows)
    assert outcome(release) == ([("replace", "a=x", "b=x"), ("remove", "a=x", None)], ["b=x"])


def test_a_replacement_is_a_new_claim_and_the_proposal_says_whose_the_old_one_was():
    theirs = {"author_label": "A curator", "mapping_date": "2020-02-02", "Checked by": "someone"}
    theirs |= {"mapping_justification": "semapv:ManualMappingCuration", "license": "urn:cc0"}
    old = pair("a=x", confidence=0.8, label1="a", label2="their x", metadata=theirs)
    (proposal,) = run(release_of(onto(S, "a"), onto(S, "b", a=dead("b")), old))
    assert (proposal.new.rated, proposal.new.label1, proposal.new.label2) == (False, "b", "their x")
    assert proposal.new.metadata == {
        "license": "urn:cc0",
        "mapping_justification": "semapv:MappingChaining",
        "mapping_tool": "ontoweld",
    }
    assert proposal.origin == (
        "mapping_justification: semapv:ManualMappingCuration; author_label: A curator; "
        "mapping_date: 2020-02-02"
    )


def test_a_deleted_end_takes_its_row_out_unless_the_matcher_has_a_guess():
    release = release_of(onto(S, "a b kept too"), onto(S, "c kept too"), "a=x", "b=y")
    scores = {"c=x": 0.9, "c=y": 0.8}
    told = [("replace", "a=x", "c=x"), ("remove", "b=y", None)]
    assert outcome(release, scores) == (told, ["a=x"])
    assert outcome(release, scores, apply_guesses=True) == (told, ["c=x"])
    assert [each.basis for each in run(release, scores)] == ["guessed", "dictated"]


def test_a_new_iri_with_the_same_label_is_a_guess_even_for_a_loose_link():
    link = pair("a=x", relation="~", predicate=f"{SKOS}relatedMatch")
    release = release_of(onto(S, "a"), onto(S, b={"label": "A"}), link)
    assert outcome(release) == ([("replace", "a=x", "b=x")], ["a=x"])
    assert outcome(release, apply_guesses=True)[1] == ["b=x"]


def reviewed(release, **options):
    """The reason of the one proposal, which must be a review that a fact calls for."""
    (proposal,) = run(release, apply_guesses=True, **options)
    assert (proposal.action, proposal.basis, proposal.applied) == ("review", "stated", False)
    return proposal.reason


def test_a_term_missing_from_a_release_that_was_not_read_whole_is_reviewed():
    new = replace(onto(S, "b", c=dead("b")), gap="imports that were not read: more.owl")
    assert "not read: more.owl" in reviewed(release_of(onto(S, "a b c"), new, "a=x"))
    assert outcome(release_of(onto(S, "a b c"), new, "c=x"))[1] == ["b=x"]


@pytest.mark.parametrize(
    ("had", "lost", "action"),
    [(2, 1, "remove"), (3, 2, "review"), (20, 4, "remove"), (90, 5, "review"), (200, 9, "remove")],
)
def test_a_release_that_lost_an_implausible_share_removes_no_row(had, lost, action):
    names = [f"a{number}" for number in range(had)]
    release = release_of(onto(S, " ".join(names)), onto(S, " ".join(names[lost:])), "a0=x")
    assert [each.action for each in run(release)] == [action]


def test_a_release_that_is_cut_near_its_end_removes_no_row():
    names = [f"a{number}" for number in range(100, 300)]
    release = release_of(onto(S, " ".join(names)), onto(S, " ".join(names[:-5])), "a299=x")
    assert "cut short" in reviewed(release)


def test_a_mapped_vocabulary_that_is_lost_from_a_large_release_removes_no_row():
    own = " ".join(f"a{number}" for number in range(200))
    release = release_of(onto(S, f"{own} CL:1 CL:2"), onto(S, own), "CL:1=x")
    assert f"2 of the old version's 2 terms under {S}CL:" in reviewed(release)


def test_an_imported_term_that_is_dropped_is_not_deleted():
    old = Builder().entity(S + "a").entity(S + "b").entity(OBO + "GO_1").build()
    release = release_of(old, onto(S, "a b"), Correspondence(OBO + "GO_1", T + "x"))
    assert "imported term" in reviewed(release)


def test_a_term_that_is_renamed_as_its_namespace_moves_is_not_deleted():
    new = onto("https://example.org/moved/", "b c", a={"label": "another name"})
    assert f"no live term under {S}" in reviewed(release_of(onto(S, "a b c"), new, "a=x"))


def test_a_term_that_becomes_an_annotation_property_is_not_deleted():
    new = replace(onto(S, "b c"), non_entities=frozenset([S + "a"]))
    assert "still declares it" in reviewed(release_of(onto(S, "a b c"), new, "a=x"))


def test_versions_given_the_wrong_way_round_remove_no_row():
    old = replace(onto(S, "a b"), versions=["2024-05-31"])
    new = replace(onto(S, "b"), versions=["releases/2023-01-01"])
    assert "is older than the old one" in reviewed(release_of(old, new, "a=x"))


@pytest.mark.parametrize(
    ("new", "named"),
    [
        (onto(S, "b c", a=dead(consider="b c")), ["b", "c"]),
        (onto(S, "b", a=dead("far")), ["far"]),
        (onto(S, "b", a=dead("b far")), ["b", "far"]),
        (onto(S, "b", a=dead("b c"), c=dead()), ["b", "c"]),
        (onto(S, "b CL:1", a=dead("CL:1")), ["CL:1"]),
        (onto(S, "b c d e f g", a=dead("b c d e f g")), list("bcdefg")),
    ],
    ids=["consider", "outside", "half outside", "half dead", "other vocabulary", "many"],
)
def test_a_review_names_every_successor(new, named):
    release = release_of(onto(S, "a b"), new, "a=x")
    assert all(S + name in reviewed(release) for name in named)
    assert [each.entity for each in run(release)[0].successors] == [S + name for name in named]


def test_a_parent_as_successor_is_reviewed_if_the_release_offers_another_term_too():
    old = onto(S, "b", a={"parents": "b"})
    assert "may be broader" in reviewed(release_of(old, onto(S, "b c", a=dead("b", "c")), "a=x"))
    assert outcome(release_of(old, onto(S, "b c", a=dead("b")), "a=x"))[1] == ["b=x"]


def test_the_one_term_to_consider_is_suggested():
    release = release_of(onto(S, "a"), onto(S, "b", a=dead(consider="b")), "a=x")
    assert outcome(release, {"b=x": 0.9}, apply_guesses=True) == (
        [("review", "a=x", "b=x")],
        ["a=x"],
    )


def test_a_vocabulary_that_moves_to_a_new_namespace_is_followed():
    release = release_of(onto(S, "a"), onto(S, "v2/a", a=dead("v2/a")), "a=x")
    assert outcome(release)[1] == ["v2/a=x"]


def test_a_successor_that_is_the_partner_itself_gives_no_row():
    new = Builder().entity(S + "a", deprecated=True).entity(T + "x")
    new = new.link(Link.REPLACED_BY, S + "a", T + "x").build()
    assert outcome(release_of(onto(S, "a"), new, "a=x")) == ([("review", "a=x", None)], ["a=x"])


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
    assert outcome(release, {"c=x": 0.9}) == ([("replace", "a=x", "c=x")], ["a=x"])
    assert outcome(release, {"c=x": 0.9}, apply_guesses=True)[1] == ["c=x"]


def test_rejections_stay_and_are_not_overruled():
    rows = "a=x", pair("b=x", rejected=True), pair("gone=y", rejected=True)
    release = release_of(onto(S, "a b gone"), onto(S, "b", a=dead("b")), *rows)
    assert outcome(release) == ([("review", "a=x", None)], ["a=x", "b=x", "gone=y"])


def test_a_rejection_holds_for_the_successor_too():
    new = onto(S, "c", a=dead("c"), b=dead("c"))
    release = release_of(onto(S, "a b"), new, "a=x", pair("b=x", rejected=True))
    assert "it is rejected" in reviewed(release)


def conflict(release):
    """What the one proposal, which must be a review that edits nothing, says stands in its way."""
    (proposal,) = run(release)
    assert (proposal.action, proposal.applied) == ("review", False)
    return proposal.reason.partition("is in conflict: ")[2]


def test_a_successor_with_an_exact_match_of_its_own_is_reviewed():
    release = release_of(onto(S, "a b"), onto(S, "b", a=dead("b")), "a=x", pair("b=y", line=7))
    other = f"That other pair is {S}b and {T}y, on line 7."
    assert conflict(release) == f"'b' = 'y' is known already. {other}"
    assert outcome(release) == ([("review", "a=x", "b=x")], ["a=x", "b=y"])
    assert outcome(release, many_to_many=True)[1] == ["b=x", "b=y"]


def test_of_two_terms_merged_into_a_new_one_neither_brings_its_exact_match():
    release = release_of(onto(S, "a b"), onto(S, "c", a=dead("c"), b=dead("c")), "a=x", "b=y")
    assert outcome(release)[0] == [("review", "a=x", "c=x"), ("review", "b=y", "c=y")]
    assert run(release)[0].reason.endswith(f"would follow too. That other pair is {S}c and {T}y.")


CROSS_REFERENCE = {"relation": "~", "predicate": XREF}
RELATED = {"relation": "~", "predicate": f"{SKOS}relatedMatch"}


@pytest.mark.parametrize(
    ("moving", "other", "action"),
    [
        (pair("a=x", **CROSS_REFERENCE), pair("c=y", **CROSS_REFERENCE), "review"),
        (pair("a=x", relation="<"), pair("c=y"), "review"),
        (pair("a=x", relation="<"), pair("c=x"), "review"),
        (pair("a=x", **RELATED), pair("c=y", **RELATED), "replace"),
        (pair("a=x"), pair("b=x"), "replace"),
    ],
    ids=["cross-references", "broader", "same pair", "loose links", "no new partner"],
)
def test_a_successor_that_is_another_terms_partner_is_reviewed(moving, other, action):
    release = release_of(onto(S, "a b c"), onto(S, "b c", a=dead("c")), moving, other)
    assert [each.action for each in run(release)] == [action]


def test_a_terms_rows_follow_it_together():
    release = release_of(onto(S, "a"), onto(S, "b", a=dead("b")), "a=x", pair("a=y", relation="<"))
    assert outcome(release)[1] == ["b=x", "b=y"]


def test_a_partner_that_the_release_deletes_is_not_in_the_way():
    old, new = onto(S, "a b"), onto(S, "b", a=dead("b"))
    release = release_of(old, new, "a=x", "b=y", new_target=onto(T, "x z"))
    assert outcome(release)[1] == ["b=x"]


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
    harm = "together with 'c' = 'y' it makes 'x' unsatisfiable."
    assert conflict(release) == f"{harm} That other pair is {S}c and {T}y."
    assert outcome(release, {"b=z": 0.9}, apply_guesses=True)[1] == ["a=x", "c=y"]
    assert outcome(release, repair=False)[1] == ["b=x", "c=y"]


def test_additions_are_for_new_and_renamed_entities_with_free_partners():
    new = onto(S, "a passed new rival", renamed={"label": "other"})
    target = onto(T, "w x y z")
    release = release_of(onto(S, "a passed renamed"), new, "a=w", target=target)
    scores = {"new=x": 0.9, "rival=x": 0.8, "rival=w": 0.99, "renamed=y": 0.7, "passed=z": 0.99}
    assert outcome(release, scores) == (
        [("add", None, "new=x"), ("add", None, "renamed=y")],
        ["a=w"],
    )
    assert outcome(release, scores, apply_guesses=True)[1] == ["a=w", "new=x", "renamed=y"]
    assert len(run(release, scores, many_to_many=True)) == 4


@pytest.mark.parametrize("relation", ["<", ">"])
def test_a_term_with_a_broader_or_narrower_match_is_offered_its_new_equivalent(relation):
    same, known = onto(S, "a"), pair("a=x", relation=relation)
    release = release_of(same, same, known, target=onto(T, "x"), new_target=onto(T, "x y"))
    assert outcome(release, {"a=y": 0.9})[0] == [("add", None, "a=y")]


def test_additions_and_guesses_stay_within_the_mapped_vocabularies():
    new_target = onto(T, "y z UBERON:1 UBERON:2")
    release = release_of(onto(S, "a b"), onto(S, "a b"), "a=x", new_target=new_target)
    scores = {"a=UBERON:1": 0.9, "b=UBERON:2": 0.9}
    assert outcome(release, scores) == ([("remove", "a=x", None)], [])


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
    reviews = [("review", "a=x", None), ("review", "b=y", None)]
    assert outcome(release, removal=1.0, apply_guesses=True) == (reviews, ["a=x", "b=y"])


def test_a_rename_that_parts_two_namesakes_is_reviewed():
    release = release_of(onto(S, a={"label": "x"}), onto(S, a={"label": "other"}), "a=x")
    assert outcome(release, {"a=x": 0.1}) == ([("review", "a=x", None)], ["a=x"])
    assert outcome(release, {"a=x": 0.9}) == ([], ["a=x"])


@pytest.mark.parametrize("format", ["alignment", "sssom", "json", "turtle"])
def test_every_format_keeps_the_other_rows_metadata_and_lists_every_edit(format):
    kept = pair("kept=z", relation="~", predicate=XREF, metadata={"comment": "as it was"})
    moved = pair("a=x", relation="<", predicate=f"{SKOS}broadMatch", metadata={"comment": "mine"})
    new = onto(S, "kept b c", a=dead("b"))
    target = onto(T, "w x y z")
    release = release_of(onto(S, "a gone kept"), new, kept, moved, "gone=y", target=target)
    adapted = adapt(release, run(release, {"c=w": 0.9}, apply_guesses=True))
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
        "b=x": (f"{SKOS}broadMatch", None),
        "c=w": (XREF, None),
    }
