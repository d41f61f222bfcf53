import json

import pytest

from ontoweld.engine.parameters import MELT, read_options, write_options
from ontoweld.errors import InputError, LimitError
from ontoweld.io.documents import Document
from ontoweld.options import Options


def options_of(content, **overrides):
    data = content.encode() if isinstance(content, str) else content
    return read_options(Document("parameters", data), overrides)


def test_melts_keys_and_our_own_fill_the_options():
    values = {
        MELT + "matchingInstances": False,
        MELT + "matchingRDFProperties": False,
        MELT + "matchingInstanceTypes": ["http://example.org/Person"],
        MELT + "sourceLanguage": "de",
        MELT + "topicDistance": 0.2,
        "someone else's": {"x": 1},
        "topK": 5.0,
        "many_to_many": True,
        "threshold": 0,
    }
    assert options_of(json.dumps(values)) == Options(
        matching_instances=False,
        matching_rdf_properties=False,
        matching_instance_types=("http://example.org/Person",),
        source_language="de",
        top_k=5,
        many_to_many=True,
        threshold=0,
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text", ['{"threshold": 0.7, "background": false}', "threshold: 0.7\r\nbackground: no\r\n"]
)
def test_json_and_yaml_are_read_as_editors_save_them(text, encoding):
    assert options_of(text.encode(encoding)) == Options(threshold=0.7, background=False)


def test_overrides_win_whatever_their_spelling():
    assert options_of("topK: 3\nthreshold: 0.2", top_k="4") == Options(top_k=4, threshold=0.2)


@pytest.mark.parametrize("text", ["", "{}", "# nothing\n", f'{{"{MELT}matchingClasses": "x"}}'])
def test_saying_nothing_gives_the_defaults(text):
    assert options_of(text) == Options()


@pytest.mark.parametrize(
    "text",
    [
        "!!java.util.Properties\n@matchingClasses: false\n@matchingInstanceTypes: [urn:b, urn:a]",
        "--- !!java.util.Properties {'@matchingClasses': false, @matchingInstanceTypes:\n"
        "  !!java.util.ArrayList ['urn:b', 'urn:a']}",
        "!<tag:yaml.org,2002:java.util.HashMap>\n@matchingClasses: !!java.lang.Boolean 'false'\n"
        "@matchingInstanceTypes: !!set {'urn:b': null, 'urn:a': null}\n"
        "@serializationFolder: !!java.io.File 'cache'\n"
        "@jenaOntModelSpec: !!org.example.Outer$Spec {language: !!java.net.URI 'urn:owl'}",
    ],
    ids=["block", "flow", "nested"],
)
def test_javas_tags_are_passed_over(text):
    expected = Options(matching_classes=False, matching_instance_types=("urn:b", "urn:a"))
    assert options_of(text.replace("@", MELT)) == expected


def test_norwegian_is_a_language_and_one_iri_is_a_list():
    found = options_of("sourceLanguage: no\nlabelProperties: http://example.org/name")
    assert (found.source_language, found.label_properties) == ("no", ("http://example.org/name",))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("threshold: 70", "parameters: threshold should be less than or equal to 1, not 70"),
        ("threshold: .nan", "parameters: threshold should be"),
        ("targetLanguage: German", "target_language: should be an ISO 639 code"),
        ("method: magic", "parameters: method should be 'ontoweld'"),
        ("threshold=0.7", "parameters: expected a JSON or YAML map"),
        ('{"threshold": 0.7\n"topK": 1}\n', "parameters, line 2: neither JSON nor YAML"),
        ("a: &a [1]\nb: [*a, *a]", "aliases"),
        ("a: !!python/object:os.getcwd []", "neither JSON nor YAML"),
        ("[" * 100_000, "nesting"),
    ],
    ids=range(9),
)
def test_bad_parameters_are_named(text, message):
    with pytest.raises(InputError, match=message):
        options_of(text)


def test_a_bad_override_is_not_blamed_on_the_file():
    with pytest.raises(InputError, match=r"^top_k: should be less than or equal to 20, not 99"):
        options_of("{}", top_k=99)


def test_a_large_file_is_refused():
    with pytest.raises(LimitError):
        options_of(b" " * (2 << 20))


def test_written_options_use_melts_keys():
    options = Options(matching_classes=False, threshold=0.5)
    assert json.loads(write_options(options)) == {MELT + "matchingClasses": False, "threshold": 0.5}
    assert options_of(write_options(options)) == options
