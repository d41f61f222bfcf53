import json
import socket
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest

from ontoweld import read_alignment

WORKSHOP, STORE = "https://example.org/workshop#", "https://example.com/store/"
BELLS = (WORKSHOP + "Bell", STORE + "C1049")


def pairs(content):
    return {(row.entity1, row.entity2) for row in read_alignment(content) if not row.rejected}


def test_the_alignment_goes_to_stdout_and_what_was_read_to_stderr(run):
    result = run("match source.ttl target.owl")
    assert BELLS in pairs(result.out)
    count = len(pairs(result.out))
    assert result.err.splitlines() == [
        "source (Turtle): 54 classes, 4 object properties, 3 data properties; "
        "100% labelled; languages: en",
        "target (RDF/XML): 57 classes, 3 object properties, 3 data properties; "
        "100% labelled; languages: en",
        f"{count} correspondences",
        f"source: {61 - count} of 61 terms unmatched; matches by prefix: ws {count}",
        f"target: {63 - count} of 63 terms unmatched; matches by prefix: store {count}",
    ]


def test_flags_win_over_the_parameters_file(run, here):
    (here / "p.yaml").write_text("threshold: 0.3\nmatchingClasses: false\n")
    result = run("match source.ttl target.owl -f json --parameters p.yaml --threshold 0.4")
    answer = json.loads(result.out)
    assert answer["threshold"] == 0.4
    kinds = {row["kind"] for row in answer["correspondences"]}
    assert "object_property" in kinds
    assert "class" not in kinds


def test_both_kinds_of_property_are_matched_without_the_classes(run):
    result = run("match source.ttl target.owl -f json --no-matching-classes --threshold 0.4")
    kinds = {row["kind"] for row in json.loads(result.out)["correspondences"]}
    assert kinds == {"object_property", "data_property"}


def test_a_rejected_pair_is_not_proposed_and_is_no_cell_for_melt(run, here):
    rows = ["subject_id,object_id,predicate_modifier", ",".join([*BELLS, "Not"])]
    (here / "no.csv").write_text("\n".join(rows))
    xml, sssom = (
        run("match source.ttl target.owl --input-alignment no.csv -f", format)
        for format in ("alignment", "sssom")
    )
    assert BELLS not in pairs(xml.out) | pairs(sssom.out)
    assert [sum(row.rejected for row in read_alignment(each.out)) for each in (xml, sssom)] == [
        0,
        1,
    ]
    assert "warning: the 1 rejected pairs of the input alignment are left out" in xml.err


def test_for_melt_urls_go_in_and_a_url_comes_out(run, here):
    (here / "source.ttl").rename(here / "my sourcé.rdf")
    urls = [(here / name).as_uri().replace("///", "/") for name in ("my sourcé.rdf", "target.owl")]
    (line,) = run("match --melt", *urls).out.decode().splitlines()
    assert line.startswith("file:///")
    result = Path(url2pathname(urlsplit(line).path))
    content = result.read_bytes()
    result.unlink()
    assert content.startswith(b"<?xml")
    assert BELLS in pairs(content)


@pytest.mark.parametrize("options", ["", "-f sssom --no-matching-data-properties --top-k 1"])
def test_a_service_gives_the_same_answer(run, service, monkeypatch, options):
    monkeypatch.setenv("ONTOWELD_API_KEY", "sesame")
    local = run(f"match source.ttl target.owl {options}")
    assert local.status == 0
    assert run(f"match source.ttl target.owl {options} --url", service) == local


def test_a_proxy_does_not_get_the_key_of_a_service_on_this_machine(run, service, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "")
        monkeypatch.setenv("ONTOWELD_API_KEY", "sesame")
        assert BELLS in pairs(run("match source.ttl target.owl --url", service).out)


def test_a_url_that_the_service_may_not_fetch_is_uploaded(run, here, service):
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=here)) as files:
        threading.Thread(target=files.serve_forever, daemon=True).start()
        source = f"http://127.0.0.1:{files.server_port}/source.ttl"
        result = run(f"match {source} target.owl --url {service}/match?api_key=sesame")
        files.shutdown()
    assert BELLS in pairs(result.out)


def test_the_services_error_is_passed_on_without_the_key(run, here, service):
    (here / "empty.owl").touch()
    result = run(f"match source.ttl empty.owl --url {service}/match?api_key=sesame")
    assert (result.status, result.out) == (1, b"")
    assert result.err.startswith(f"error: {service}/match answered 4")
    assert "target: " in result.err
    assert "sesame" not in result.err


def test_a_service_that_is_down_is_one_message(run):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}/"
        result = run("match source.ttl target.owl --url", url)
    assert result.status == 1
    assert result.err.startswith(f"error: no answer from {url}match: ")


def test_running_out_of_memory_is_one_line(run, monkeypatch):
    def run_out(*_):
        raise MemoryError

    monkeypatch.setattr("ontoweld.matching.decide.decision.repair", run_out)
    result = run("match source.ttl target.owl")
    assert result.status == 1
    assert result.err.endswith("error: the input needs more memory than this process can have\n")


@pytest.mark.parametrize("method", ["ontoweld", "bento2020"])
def test_a_scope_takes_repeated_flags_and_commas_and_lists_what_is_unmatched(run, method):
    result = run(
        f"match source.ttl target.owl --method {method} --source-roots ws:Bell,ws:Tyre"
        " --source-roots ws:Saddle --exclude ws:Saddle,ws:TubelessTyre"
        " --ignore-names tyre --list-unmatched"
    )
    assert pairs(result.out) == {BELLS}
    assert f"unmatched in the source: {WORKSHOP}Tyre tyre" in result.err.splitlines()
