import json

import pytest


@pytest.mark.parametrize(
    ("name", "start"),
    [("a.rdf", b"<?xml"), ("a.TSV", b"#curie_map"), ("a.json", b"{"), ("a.ttl", b"@prefix")],
)
def test_the_ending_chooses_the_format_and_nothing_is_lost(run, here, name, start):
    assert run("convert reference.sssom.tsv -o", name) == (0, b"", "51 correspondences\n")
    assert (here / name).read_bytes().startswith(start)
    assert run("convert -f sssom", name).out == run("convert -f sssom reference.sssom.tsv").out


def test_the_flag_wins_over_the_ending(run, here):
    run("convert reference.sssom.tsv -o a.rdf --format json")
    assert len(json.loads((here / "a.rdf").read_bytes())["correspondences"]) == 51


def test_it_works_in_a_pipe(spawn):
    result = spawn("convert - -f json -o -", input="urn:a:1,urn:b:Größe\n".encode())
    assert json.loads(result.out)["correspondences"] == [
        {"entity1": "urn:a:1", "entity2": "urn:b:Größe", "relation": "="}
    ]


def test_the_terminal_hears_what_a_format_cannot_hold(run, here):
    (here / "a.csv").write_text("urn:a:1,urn:b:Größe\n", "utf-8")
    assert run("convert a.csv -f sssom").err.startswith("warning: 1 identifiers, such as urn:b:Grö")
