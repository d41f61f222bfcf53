import numpy as np
import pytest

from ontoweld.matching.names.normalise import key, normalise, normalise_all
from ontoweld.matching.names.signatures import signatures, substitution
from ontoweld.matching.names.words import Words


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("hasPostalCode", "has postal code"),
        ("Steam_Turbine", "steam turbine"),
        ("mRNA", "mrna"),
        ("Café crème", "cafe creme"),
        ("Type III secretion", "type 3 secretion"),
        ("X-ray", "x ray"),
        ("second floor", "2 floor"),
        ("Ca2+", "ca 2 plus"),
        ("line\nbreak\ttab", "line break tab"),
        ("Сердце", "сердце"),
        ("καρδιά", "καρδια"),
        ("心脏", "心 脏"),
        ("हृदय", "हृदय"),
    ],
)
def test_normalisation(written, expected):
    assert normalise(written) == expected


def test_a_name_is_normalised_alike_alone_and_among_others():
    names = ["CD4-", "and", "ﬁn", "a\rb", "", "+", "x\u2028y", "Crohn's"]
    assert normalise_all(names) == [normalise(name) for name in names]


def test_word_order_plural_and_british_spelling_share_a_key():
    assert key("colours of the harbour") == key("harbor color")
    assert key("left wing") != key("right wing")


def test_a_substitution_is_recognised_whatever_words_surround_it():
    found = signatures(
        Words.from_names(["car door", "door of automobile", "car", "automobile", "van"])
    )
    changes = substitution(found[[0, 3, 4]], found[[1, 2, 2]])
    assert changes[0] == changes[1] != changes[2]


def test_signatures_are_those_that_stored_lexicons_hold():
    assert signatures(Words.from_names(["steam turbines"])).tolist() == [-6295752648472456308]


def test_the_head_of_a_name_is_the_word_before_of_or_else_the_last():
    words = Words.from_names(["front door", "door of car", "of note"])
    assert np.array(words.vocabulary)[words.heads].tolist() == ["door", "door", "note"]
