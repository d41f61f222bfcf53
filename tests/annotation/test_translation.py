"""Terms in another language than the vocabulary's, with the bundled weights."""

import time

import pytest

import ontoweld
from ontoweld.annotation.sheets import pipeline
from ontoweld.annotation.translation import Translation
from tests.matching.test_languages import ENGLISH, GENERA, TRANSLATIONS, named

OTHERS = "gift, poison, left kidney, right kidney, art director, cough, null allele, DNA"
VOCABULARY = named("t:", f"{ENGLISH}, {OTHERS}", "en").build()
GERMAN = TRANSLATIONS["de"].split(", ")


def labels(terms, vocabulary=VOCABULARY, **options):
    return [row and row.label2 for row in ontoweld.annotate(terms, vocabulary, **options).answers]


@pytest.mark.parametrize("language", TRANSLATIONS)
def test_a_list_in_each_language_finds_english_names(language):
    assert labels(TRANSLATIONS[language].split(", ")) == ENGLISH.split(", ")


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ("Gift", "poison"),
        ("linke Niere", "left kidney"),
        ("Niere (links)", "left kidney"),
        ("Niere (rechts)", "right kidney"),
        ("R05 Husten", "cough"),
        ("Husten (R05)", "cough"),
        ("Art Director", "art director"),
        ("DNA", "DNA"),
        ("kein Husten", None),
        ("Husten (-)", None),
        ("Husten (nein)", None),
        ("NULL", None),
        ("???", None),
    ],
)
def test_terms_among_german_ones(term, expected):
    assert labels([term, *GERMAN])[0] == expected


@pytest.mark.parametrize(
    ("term", "language"),
    [("toux (absente)", "fr"), ("niega tos", "es"), ("kašel neguje", "cs"), ("hustenfrei", "de")],
)
def test_a_denied_finding_is_not_the_finding(term, language):
    (row,) = ontoweld.annotate([term], VOCABULARY, source_language=language, threshold=0)
    assert row.label2 == "cough"
    assert row.confidence <= 0.2


@pytest.mark.parametrize("language", ["de", "deu", "de-AT"])
def test_the_option_gives_the_language_of_a_short_list(language):
    assert labels(["Gift"]) == ["gift"]
    assert labels(["Gift"], source_language=language) == ["poison"]


def test_the_answer_says_how_the_term_was_read():
    row = ontoweld.annotate(GERMAN, VOCABULARY).answers[1]
    assert row.label1 == "Krankenhaus"
    assert row.explanation.difference == "names in two languages, read as “hospital”"


def test_the_pieces_of_a_long_list_share_one_translation(monkeypatch):
    def slowly(*arguments):
        time.sleep(0.2)  # as for a large vocabulary
        prepared.append(needed(*arguments))
        return prepared[-1]

    prepared, needed = [], Translation.needed
    monkeypatch.setattr(Translation, "needed", slowly)
    monkeypatch.setattr(pipeline, "_QUERIES_AT_ONCE", 4)
    assert labels(GERMAN) == ENGLISH.split(", ")
    assert len(prepared) == 1


def test_a_vocabulary_in_the_language_of_the_terms_needs_no_translation():
    vocabulary = named("t:", f"Geschenk, Gift, {TRANSLATIONS['de']}", "de").build()
    found = ontoweld.annotate(["Gift", "Spital"], vocabulary, source_language="de", threshold=0)
    assert found.answers[0].label2 == "Gift"
    assert not any("read as" in row.explanation.difference for row in found.answers)


def test_latin_names_that_look_italian_find_themselves():
    vocabulary = named("t:", f"Rosa, Salvia, Avena, Erica, pink, sage, {ENGLISH}", "en").build()
    assert labels(GENERA.split(", "), vocabulary)[:4] == ["Rosa", None, "Salvia", "Erica"]


def test_words_that_both_languages_have_do_not_make_a_false_friend_english():
    vocabulary = named("t:", "gift, poison, library, hotel, internet", "en").build()
    assert labels(["Gift", "Hotel", "Internet", *GERMAN], vocabulary)[0] == "poison"
