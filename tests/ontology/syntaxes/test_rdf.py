import pytest

from ontoweld.errors import ParseError
from tests.ontology.samples import EX, PREFIXES, load, turtle


def test_an_error_has_its_line():
    with pytest.raises(ParseError, match=r"source, line 3: broken Turtle: .*nope"):
        turtle(":A a owl:Class .\n\n:B a nope:Class .")


def test_bad_bytes_are_replaced_with_a_warning():
    ontology = load(f'{PREFIXES} :A a owl:Class ; rdfs:label "café" .'.encode("latin-1"))
    assert ontology.labels == ["caf\ufffd"]
    assert ontology.warnings == ("some bytes are not valid UTF-8, and were read as \ufffd",)
    assert turtle(':A a owl:Class ; rdfs:label "caf\ufffd" .').warnings == ()


def test_statements_about_statements_are_passed_over():
    ontology = turtle(':A a owl:Class {| :said "so" |} . :B :doubts <<( :C a owl:Class )>> .')
    assert ontology.iris == [EX + "A"]


def test_prose_that_looks_like_a_directive_is_only_text():
    prose = "a base <5 and a prefix: < " + "long " * 1000
    assert turtle(f':A a owl:Class ; rdfs:comment "{prose}" .').definitions == [prose.strip()]


def test_prefixes_are_kept():
    assert turtle(":A a owl:Class .").prefixes["fma"] == "http://purl.org/sig/ont/fma/"
