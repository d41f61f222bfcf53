"""An export is the same whether or not the review was resumed on the way."""

import random
from dataclasses import replace

import pytest

import ontoweld
from ontoweld import Alignment, Correspondence, Result
from ontoweld.alignment.verdicts import statement
from ontoweld.errors import InputError

FORMATS = ["sssom", "alignment", "turtle", "json"]
WORKSHOP, STORE = "https://example.org/workshop#", "https://example.com/store/"
LEXICAL = {"mapping_justification": "semapv:LexicalMatching"}
KNOWN = [
    Correspondence(f"{WORKSHOP}Bell", f"{STORE}C1049", confidence=0.8, metadata=LEXICAL),
    Correspondence(f"{WORKSHOP}Brake", f"{STORE}C1010", rated=False),
    Correspondence(f"{WORKSHOP}Wheel", f"{STORE}C1020", rejected=True, rated=False),
]


@pytest.fixture(scope="module")
def sides(examples):
    return examples / "source.ttl", examples / "target.owl"


def said(alignment):
    """All that a row says. A format may spell out a predicate that is implied."""
    sssom = ontoweld.write_alignment(alignment, "sssom")
    rows = ontoweld.read_alignment(sssom)
    return [*(replace(row, predicate=None) for row in rows), rows.threshold, rows.options]


@pytest.mark.parametrize("seed", range(12))
def test_a_review_ends_the_same_with_a_resume_halfway(sides, seed):
    chance = random.Random(seed)
    options = {"many_to_many": seed % 3 == 1, "relations": "all" if seed % 3 else "equivalent"}
    result = ontoweld.match(*sides, input_alignment=Alignment(KNOWN), top_k=3, **options)
    known = [row for row in result if row.known]
    picks = [Correspondence(f"{WORKSHOP}Dynamo", STORE + name) for name in ("price", "C1049")]
    rows = [*known, *picks, *chance.sample(result.correspondences[3:], 8)]
    rows += [row for row in result if row.relation != "="]
    rows += chance.sample(sorted(result.candidates, key=lambda row: -row.confidence)[:20], 6)
    threshold = chance.choice([0.05, 0.3, 0.9])

    def some():
        chosen = chance.sample(rows, 12)
        return {statement(row): replace(row, rejected=chance.random() < 0.5) for row in chosen}

    def export(decisions):
        decided = Result(list(decisions.values()), threshold=threshold)
        return ontoweld.review(*sides, result, decided, **options)

    first, later = some(), some()
    file = ontoweld.write_alignment(export(first), FORMATS[seed % 4])
    resumed = ontoweld.resume(*sides, file, top_k=3)
    assert said(ontoweld.review(*sides, *resumed)) == said(export(first))

    cleared = chance.sample(sorted(first), 5)
    kept = [row for row in resumed.decisions if statement(row) not in {*cleared, *later}]
    going_on = replace(resumed.decisions, correspondences=[*kept, *later.values()])
    expected = export({key: row for key, row in first.items() if key not in cleared} | later)
    assert said(ontoweld.review(*sides, resumed.result, going_on)) == said(expected)


def test_an_option_that_is_asked_for_wins_over_the_exports(sides):
    options = {"many_to_many": True, "source_roots": ["ws:Component"]}
    export = ontoweld.review(*sides, ontoweld.match(*sides, **options), top_k=2, **options)
    assert export.options == {"manyToMany": True, "sourceRoots": ["ws:Component"]}
    resumed = ontoweld.resume(*sides, export, many_to_many=False)
    assert resumed.result.options == {"sourceRoots": ["ws:Component"]}


def test_an_exports_invalid_option_is_the_files_fault(sides):
    with pytest.raises(InputError, match="many_to_many should be a valid boolean") as caught:
        ontoweld.resume(*sides, Result([], options={"manyToMany": "perhaps"}))
    assert caught.value.field == "inputAlignment"


def test_clearing_a_rejection_of_the_input_alignment_does_not_assert_its_pair(sides):
    manual = {"mapping_justification": "semapv:ManualMappingCuration"}
    resumed = ontoweld.resume(*sides, Alignment([replace(KNOWN[2], metadata=manual)]))
    assert ontoweld.review(*sides, resumed.result).correspondences[0].rejected


@pytest.mark.parametrize("shared", [0, 1])
def test_an_export_of_other_ontologies_is_turned_away_though_they_share_terms(sides, shared):
    export = ontoweld.review(*sides, ontoweld.match(*sides))
    rows = [replace(row, entity2=f"urn:other:{n}") for n, row in enumerate(export)]
    other = replace(export.target, iri="urn:other")
    export = replace(export, correspondences=[*rows, *KNOWN[:shared]], target=other)
    with pytest.raises(InputError, match=r"other ontologies \(.*urn:other\)") as caught:
        ontoweld.resume(*sides, export)
    assert caught.value.field == "inputAlignment"


def test_an_export_of_an_earlier_release_resumes_and_says_what_is_gone(sides):
    export = ontoweld.review(*sides, ontoweld.match(*sides))
    rows = [replace(row, entity2=f"{STORE}gone{n}") for n, row in enumerate(export)]
    export = replace(export, correspondences=[*rows[:40], *export.correspondences[40:]])
    warnings = ontoweld.resume(*sides, export).result.warnings
    assert warnings[-1].startswith("inputAlignment: 40 undecided pairs are left out")
