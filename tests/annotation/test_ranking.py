from itertools import product

import pytest

from ontoweld.annotation import ranking
from ontoweld.errors import CancelledError
from ontoweld.ontology.builder import Builder
from ontoweld.ontology.model import Kind, Link, Scope
from ontoweld.options import Options
from ontoweld.progress import Run
from tests.annotation.samples import NAMES, Vocabulary, listed

SURE = 0.9
TIDIED = " (ignoring a code, unit or bracket)"


@pytest.fixture(scope="module")
def vocabulary(matcher):
    return Vocabulary(listed(), matcher)


@pytest.mark.parametrize("term", ["fever", "FEVER", "46,XY gonadal dysgenesis", "3D printing"])
def test_a_label_is_a_sure_match(vocabulary, term):
    best = vocabulary.best(term)
    assert (best.label.lower(), best.difference) == (term.lower(), "the same name")
    assert best.confidence >= SURE


@pytest.mark.parametrize(
    ("term", "label"),
    [
        ("fevr", "fever"),
        ("hypertention", "hypertension"),
        ("hypotention", "hypotension"),
        ("myocardail infraction", "myocardial infarction"),
        ("MYOCARDIAL INFARC", "myocardial infarction"),
        ("abd. pain", "abdominal pain"),
        ("chr obstr pulm dis", "chronic obstructive pulmonary disease"),
        ("COPD", "chronic obstructive pulmonary disease"),
        ("vit B12", "vitamin B12"),
        ("fracture, femur", "femur fracture"),
        ("S72.9 Fracture of femur", "femur fracture"),
        ("I21.9 - heart attack", "myocardial infarction"),
        ("1. cough", "cough"),
        ("creatinine, serum mg/dL", "serum creatinine"),
        ("Body weight 70 kg", "body weight"),
        ("Body temp (°C)", "body temperature"),
        ("Sodium [Moles/volume]", "sodium"),
        ("MI (myocardial infarction)", "myocardial infarction"),
        ("Diabetes (type 2)", "type 2 diabetes mellitus"),
        ("nonhodgkin lymphoma", "non-Hodgkin lymphoma"),
        ("lorry driver", "truck driver"),
        ("Köchin", "Koch/Köchin"),
        ("Koch (m/w/d)", "Koch/Köchin"),
        ("Ingenieur/in - Maschinenbau", "Maschinenbauingenieur/Maschinenbauingenieurin"),
        ("Schiffsingenieurin", "ship engineer"),
    ],
)
def test_a_messy_term_is_mapped(vocabulary, term, label):
    best = vocabulary.best(term)
    assert best.label == label
    assert best.confidence >= vocabulary.annotator.threshold


@pytest.mark.parametrize(
    ("term", "name", "difference"),
    [
        ("pyrexia", "pyrexia", "the same name"),
        ("hypertention", "hypertension", "a misspelling"),
        ("COPD", "chronic obstructive pulmonary disease", "an abbreviation"),
        ("fracture, femur", "femur fracture", "another inflection, spelling or word order"),
        ("I21.9 - heart attack", "heart attack", "the same name" + TIDIED),
    ],
)
def test_the_difference_is_that_of_the_term_as_given(vocabulary, term, name, difference):
    assert vocabulary.best(term)[2:] == (name, difference)


@pytest.mark.parametrize(
    "term",
    [
        *("no fever", "No pyrexia", "fever (absent)", "Fever - negative", "denies fever"),
        *("fever-free", "r/o fever", "without fever", "kein Fieber", "afebrile"),
        *("fever (-)", "fever -ve"),
        *("non-smoker", "nonsmoker", "not a smoker", "never smoked", "unemployed"),
    ],
)
def test_a_negation_stays_unmapped_and_says_why(vocabulary, term):
    best = vocabulary.best(term)
    assert best.confidence < vocabulary.annotator.threshold
    assert best.difference == "a negation or an opposite"


def test_a_term_does_not_match_its_own_negation(matcher):
    assert Vocabulary(listed(["non-smoker", "cough"]), matcher).best("smoker").confidence <= 0.2


def test_a_minus_sign_is_read_in_the_vocabulary_too(matcher):
    best = Vocabulary(listed(["fever (-)", "fever"]), matcher).best("fever (-)")
    assert (best.label, best.confidence > 0.5) == ("fever (-)", True)


def test_a_negated_part_counts_only_against_names_that_have_it(vocabulary):
    assert vocabulary.best("migraine w/o aura").label == "migraine"


def test_an_opposite_is_no_typo(vocabulary):
    best = vocabulary.best("hypokalemic paralysis")
    assert best.confidence < SURE
    assert best.difference == "a negation or an opposite"


@pytest.mark.parametrize("term", ["banana", "n/a", "12345", "vitamin B6", "発熱"])
def test_a_term_that_the_vocabulary_lacks_stays_unmapped(vocabulary, term):
    assert vocabulary.best(term).confidence < vocabulary.annotator.threshold


def test_a_missing_value_maps_only_to_an_entity_of_that_name(matcher):
    names = ["null allele", "nanism", "abdominal pain", "Unknown", "sodium"]
    found = Vocabulary(listed(names), matcher)
    for term in ("NULL", "nan", "n.a.", "#N/A", "NA", "(none)", "not applicable"):
        assert found.best(term).confidence <= 0.05, term
    unknown, sodium = found.best("unknown"), found.best("Na")
    assert (unknown.label, sodium.label) == ("Unknown", "sodium")
    assert unknown.confidence >= found.annotator.threshold
    assert sodium.confidence > 0.05


@pytest.mark.parametrize(("term", "first"), list(product(["cold", "colds", "J00 COLD"], "ab")))
def test_a_label_goes_before_a_synonym(matcher, term, first):
    other = "b" if first == "a" else "a"
    synonyms = ["cold", "head cold", "cold infection", "cold virus", "acute cold"]
    builder = (
        listed().entity(f"x:{first}", "cold").entity(f"x:{other}", "coryza", synonyms=synonyms)
    )
    assert Vocabulary(builder, matcher).best(term).label == "cold"


def test_a_general_entity_goes_before_a_subtype_that_borrows_its_name(matcher):
    builder = listed().entity("x:c", "neoplasm of the mammary gland", synonyms=["breast cancer"])
    builder.entity("x:b", "familial neoplasm", parents=["x:c"])
    synonyms = ["breast cancer", "cancer of breast", "breast cancer disease"]
    builder.entity("x:a", "breast cancer 1", synonyms=synonyms, parents=["x:b"])
    rows = Vocabulary(builder, matcher).rank(["breast cancer"], options=Options(top_k=1))[0]
    assert [row.label for row in rows] == ["neoplasm of the mammary gland", "breast cancer 1"]


def test_an_obsolete_entity_gives_way_to_a_live_one_and_lends_its_name_to_its_successor(matcher):
    builder = listed().entity("x:a", "heart attack", deprecated=True)
    builder.entity("x:b", "obsolete quinsy", deprecated=True).entity("x:c", "throat abscess")
    found = Vocabulary(builder.link(Link.REPLACED_BY, "x:b", "x:c"), matcher)
    assert found.best("heart attack").label == "myocardial infarction"
    assert found.best("quinsy")[::2] == ("throat abscess", "obsolete quinsy")


def test_a_terms_synonym_finds_the_entity(vocabulary):
    assert vocabulary.best(["ailment 17", "cough"]).label == "cough"


def test_rejected_entities_stay_out_for_their_term_alone(vocabulary):
    rejected = [(1, vocabulary.labels.index("femur fracture"))]
    rows = vocabulary.rank(["", "femur fracture", "femur fracture"], rejected)
    assert [[row.label for row in own] for own in rows] == [[], ["fracture"], ["femur fracture"]]


def test_a_term_has_no_row_once_all_is_rejected(matcher):
    assert Vocabulary(listed(["fever"]), matcher).rank(["fever"], [(0, 0)]) == [[]]


def test_only_the_kinds_that_the_options_allow_are_found(matcher):
    builder = listed().entity("x:owner", "owner", kind=Kind.OBJECT_PROPERTY)
    found = Vocabulary(builder, matcher)
    assert found.best("fever", matching_classes=False).label == "owner"
    assert found.best("fever").label == "fever"
    nothing = Options(matching_classes=False, matching_object_properties=False)
    assert found.rank(["fever"], options=nothing) == [[]]


def test_a_vocabulary_without_live_entities_gives_no_rows(matcher):
    builder = Builder().entity("x:a", "fever", deprecated=True)
    assert Vocabulary(builder, matcher).rank(["fever"]) == [[]]


def test_a_background_ontology_links_names_that_share_nothing(vocabulary):
    own = Builder().entity("y:1", "zorbix").name("y:1", "cough", Scope.EXACT).build()
    (rows,) = vocabulary.rank(["zorbix"], background=[own], options=Options(background=False))
    assert rows[0].label == "cough"


ODD = ["???", "x", "of the", "😀", "a " * 900, "x" * 5000, "\0", "\u0301", "\ud800", "a\nb\u2028c"]


def test_every_term_with_any_text_gets_a_row(vocabulary):
    rows = vocabulary.rank([*ODD, "", " \t", []])
    assert list(map(len, rows)) == [1] * len(ODD) + [0, 0, 0]


def test_candidates_follow_by_confidence_and_leave_the_answer_as_it_is(vocabulary):
    (rows,) = vocabulary.rank(["driver"], options=Options(top_k=12))
    confidences = [row.confidence for row in rows]
    assert len({row.label for row in rows}) == 13
    assert confidences == sorted(confidences, reverse=True)
    assert sum(confidences) <= 1.001
    assert rows[0] == vocabulary.best("driver")


def test_a_terms_rows_do_not_depend_on_the_other_terms(matcher, monkeypatch):
    sides = ["left", "right", "upper", "lower", "acute", "chronic", "mild", "severe"]
    names = [f"{a} {b} {name}" for a, b, name in product(sides[:4], sides[4:], NAMES)]
    large, options = Vocabulary(listed(names), matcher), Options(top_k=3)
    terms = [*ODD, *(name[:-2] for name in names[::23]), "no fever", "Koch/Köchin", "acute MI"]
    alone = [large.rank([term], options=options)[0] for term in terms]
    assert large.rank(terms, options=options) == alone
    monkeypatch.setattr(ranking, "NAMES_AT_ONCE", 7)
    assert large.rank(terms[::-1], options=options) == alone[::-1]


def test_a_long_list_can_be_cancelled(vocabulary, monkeypatch):
    monkeypatch.setattr(ranking, "NAMES_AT_ONCE", 2)
    with Run() as run, pytest.raises(CancelledError):
        run.cancel()
        vocabulary.rank(["fever"] * 9)
