"""What arrives at the engine, from each encoding."""

import json
import socket
import time

import pytest

from tests.service.fake import digest
from tests.service.server import (
    BOUNDARY,
    answer,
    melt_parts,
    melt_send,
    melt_upload,
    running,
    until,
)

PAIR = {"source": b"s", "target": b"t"}
MELT = "http://oaei.ontologymatching.org/"


def arrived(body):
    return [(row["label1"], row["label2"]) for row in json.loads(body)["correspondences"]]


def options(response):
    return json.loads(response.json()["warnings"][0])


@pytest.mark.parametrize("size", [1, 70_000, 3_000_000, 10_000_000])
def test_an_upload_arrives_unchanged_whatever_its_size(fake, size):
    nearly_a_boundary = f"\r\n--{BOUNDARY[:-1]}\r\n\xff\0".encode("latin-1")
    content = (nearly_a_boundary * (size // 10 + 1))[:size]
    _, body = melt_upload(f"{fake.url}/match?format=json", {"source": content, "target": b"t"})
    assert arrived(body) == [("source", digest(content)), ("target", digest(b"t"))]


def test_an_upload_may_be_cut_into_chunks_anywhere(fake):
    whole = b"".join(melt_parts(PAIR))

    def bytewise():
        for position in range(len(whole)):
            time.sleep(0.0005)
            yield whole[position : position + 1]

    _, body = answer(melt_send(f"{fake.url}/match?format=json", bytewise()))
    assert arrived(body) == [("source", digest(b"s")), ("target", digest(b"t"))]


def test_files_urls_and_inline_content_mix_in_one_multipart_request(fake, origin):
    parts = [
        ("source", (None, origin.add("/mixed", b"s"))),
        ("target", (None, "<a>\n<b>")),
        ("inputAlignment", ("", b"")),
        ("backgroundOntology", ("a.owl", b"1")),
        ("backgroundOntology", ("a.owl", b"2")),
    ]
    assert arrived(fake.client.post("/match?format=json", files=parts).content) == [
        ("source", digest(b"s")),
        ("target", digest(b"<a>\n<b>")),
        ("backgroundOntology", digest(b"1")),
        ("backgroundOntology", digest(b"2")),
    ]


def test_json_is_answered_with_json(fake, origin):
    url = origin.add("/json", b"s")
    fields = {"source": url, "target": url, "inputAlignment": None, "backgroundOntology": [url]}
    response = fake.client.post("/match", json=fields | {"parameters": {"threshold": 0.25}})
    assert [field for field, _ in arrived(response.content)] == [*PAIR, "backgroundOntology"]
    assert options(response) == {"threshold": 0.25}


@pytest.mark.parametrize(
    "part",
    [
        ("parameters.rdf", b'{"matchingClasses": false, "unknown": 1}'),
        (None, '{"matchingClasses": false}'),
        (None, f"{MELT}matchingClasses: false"),
    ],
)
def test_parameters_are_a_file_or_the_map_itself(fake, part):
    response = fake.client.post("/match?format=json", files=PAIR | {"parameters": part})
    assert options(response) == {"matching_classes": False}


def test_the_query_wins_over_parameters_from_a_url(fake, origin):
    url = origin.add("/parameters", b"threshold: 0.1\nrepair: false")
    query = "format=json&threshold=0.9&topK=2&label_properties=urn:a&label_properties=urn:b"
    response = fake.client.post(f"/match?{query}", files=PAIR | {"parameters": (None, url)})
    assert options(response) == {
        "threshold": 0.9,
        "top_k": 2,
        "repair": False,
        "label_properties": ["urn:a", "urn:b"],
    }


def raw(content, kind):
    return {"content": content, "headers": {"Content-Type": kind}}


MULTIPART = f"multipart/form-data; boundary={BOUNDARY}"


@pytest.mark.parametrize(
    ("path", "request_", "status", "field", "words"),
    [
        ("/match", {}, 400, "source", "missing"),
        ("/match", {"files": {"source": b"s"}}, 400, "target", "missing"),
        ("/match", {"files": PAIR | {"inputalignment": b""}}, 400, "inputalignment", "not a field"),
        ("/match", {"files": PAIR, "data": {"threshold": "1"}}, 400, "threshold", "query"),
        ("/match", {"files": [("source", b"s")] * 2}, 400, "source", "more than once"),
        ("/match", {"files": [("backgroundOntology", b"s")] * 40}, 413, "backgroundOntology", "32"),
        ("/match", {"data": {"source": "a.owl", "target": "b.owl"}}, 422, "source", "source=@FILE"),
        ("/match", {"json": {"source": 1}}, 400, "source", "URL as a string"),
        ("/match", {"json": []}, 400, None, "JSON object"),
        ("/match", raw(b"{\n,", "application/json"), 400, None, "line 2: the body is not valid"),
        ("/match", raw(b"[" * 99_999, "application/json"), 400, None, "not valid JSON"),
        ("/match", raw(rb'{"source": "\ud800"}', "application/json"), 400, None, "not valid JSON"),
        ("/match", raw(b" " * 2_000_000, "application/json"), 413, None, "multipart"),
        ("/match", raw(b"<a/>", "application/xml"), 415, None, "multipart/form-data"),
        ("/match", raw(b"x", "multipart/form-data"), 400, None, "no boundary"),
        ("/match", raw(f"--{BOUNDARY}\r\n\0\r\n", MULTIPART), 400, None, "malformed"),
        ("/match", raw(b"".join(melt_parts(PAIR))[:-9], MULTIPART), 400, "target", "ends before"),
        ("/match?format=csv", {"files": PAIR}, 400, "format", "alignment, sssom, json, turtle"),
        ("/match?treshold=1", {"files": PAIR}, 400, "treshold", "not a query parameter"),
        ("/match?threshold=2", {"files": PAIR}, 400, "threshold", "equal to 1"),
        ("/changes", {"files": PAIR | {"alignment": b"a"}}, 400, "newSource", "newTarget"),
    ],
)
def test_a_bad_request_is_told_what_is_wrong(fake, path, request_, status, field, words):
    response = fake.client.post(path, **request_)
    assert (response.status_code, response.json()["field"]) == (status, field)
    assert words in response.json()["detail"]


@pytest.mark.parametrize(
    ("url", "setting"),
    [("file:/elsewhere/a.owl", "FILE_ROOTS"), ("{itself}/health", "ALLOWED_HOSTS")],
)
def test_a_refused_url_names_the_setting(fake, url, setting):
    fields = {"target": (None, url.format(itself=fake.url)), "source": b"s"}
    response = fake.client.post("/match", files=fields)
    assert (response.status_code, response.json()["field"]) == (403, "target")
    assert f"ONTOWELD_{setting}" in response.json()["detail"]


@pytest.fixture(scope="module")
def strict(tmp_path_factory):
    folder = tmp_path_factory.mktemp("strict")
    with running(folder, fake=True, max_upload_bytes="2MiB", stall_seconds=1) as server:
        yield server


def test_the_refusal_of_a_large_upload_reaches_a_client_that_sends_it_all_first(strict):
    status, body = melt_upload(f"{strict.url}/match", {"source": [bytes(1 << 20)] * 60})
    assert status == 413
    assert json.loads(body)["detail"] == (
        "source: the upload is more than 2.0MiB (ONTOWELD_MAX_UPLOAD_BYTES)"
    )


def first_line(server, headers, body=b""):
    with socket.create_connection(("127.0.0.1", server.client.base_url.port), 60) as connection:
        head = "POST /match HTTP/1.1\r\nHost: localhost\r\n"
        head += f"Content-Type: {MULTIPART}\r\n{headers}\r\n\r\n"
        connection.sendall(head.encode() + body)
        return connection.makefile().readline()


def test_a_declared_length_past_the_limit_is_refused_before_the_upload(strict):
    assert " 413 " in first_line(strict, "Content-Length: 9000000\r\nExpect: 100-continue")


def test_an_upload_that_stalls_gives_up_its_place(strict):
    assert " 408 " in first_line(strict, "Content-Length: 1000", b"--")
    assert until(lambda: strict.client.get("/health").json()["queue"] == 0)
