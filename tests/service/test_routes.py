"""The routes, with the real engine."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.service.server import melt_upload

ASYNC = {"Prefer": "respond-async"}


@pytest.mark.parametrize(
    ("format", "media_type", "mark"),
    [
        ("alignment", "application/xml", "<Cell>"),
        ("sssom", "text/tab-separated-values", "subject_id\t"),
        ("json", "application/json", '"correspondences"'),
        ("turtle", "text/turtle", "equivalentClass"),
    ],
)
def test_every_encoding_gives_the_same_document_in_the_format_asked_for(
    service, pair, root, format, media_type, mark
):
    for name, content in pair.items():
        (root / name).write_bytes(content)
    urls = {name: (root / name).as_uri() for name in pair}
    bodies = [{"files": pair}, {"data": urls}, {"json": urls}]
    responses = [service.client.post(f"/match?format={format}", **body) for body in bodies]
    assert {r.headers["content-type"].partition(";")[0] for r in responses} == {media_type}
    assert len({response.text for response in responses}) == 1
    assert mark in responses[0].text


def test_changes_gives_its_report_in_every_encoding(service, release, root):
    for name, content in release.items():
        (root / name).write_bytes(content)
    urls = {name: (root / name).as_uri() for name in release}
    bodies = [{"files": release}, {"data": urls}, {"json": urls}]
    reports = [service.client.post("/changes", **body).json() for body in bodies]
    assert reports[0] == reports[1] == reports[2]
    assert reports[0]["changes"] and reports[0]["proposals"]


@pytest.mark.parametrize(("format", "mark"), [("alignment", "<Cell>"), ("sssom", "subject_id\t")])
def test_changes_with_a_format_gives_the_adapted_alignment(service, release, format, mark):
    assert mark in service.client.post(f"/changes?format={format}", files=release).text


@pytest.mark.parametrize("path", ["/match", "/changes"])
def test_a_job_ends_in_the_document_that_waiting_would_have_given(service, pair, release, path):
    files = pair if path == "/match" else release
    job = service.ended(service.client.post(path, files=files, headers=ASYNC).json())
    assert (job["status"], job["progress"]) == ("done", 1)
    assert service.client.get(job["result"]).text == service.client.post(path, files=files).text


def test_convert_writes_an_alignment_in_another_format(service):
    row = {"entity1": "http://a.test/1", "entity2": "http://b.test/1", "rejected": True}
    files = {"alignment": json.dumps({"correspondences": [row]}).encode()}
    assert "\tNot\t" in service.client.post("/convert?format=sssom", files=files).text


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (b"<!DOCTYPE html><html><body>Not found</body></html>", "HTML"),
        (b"@prefix : <urn:a#> .\n:a :b :c .\n:a :b ; ; ]\n", "line 3"),
        (b"<urn:a> <urn:b> <urn:c> .\n", "no "),
    ],
    ids=["empty", "html", "syntax", "no entities"],
)
def test_bad_content_names_the_field_and_the_cause(service, pair, content, words):
    status, body = melt_upload(f"{service.url}/match", pair | {"target": content})
    assert status == 422
    assert json.loads(body)["field"] == "target"
    assert words in json.loads(body)["detail"]
    assert service.client.post("/match", files=pair).status_code == 200


def test_a_dead_url_names_the_field(service, pair, origin):
    response = service.client.post("/match", files=pair | {"target": (None, f"{origin.url}/gone")})
    assert response.status_code == 422
    assert (
        response.json()["detail"] == f"target: {origin.url}/gone: the server answered 404 Not Found"
    )


def test_health_names_the_device_and_the_models(service, release):
    service.client.post("/changes", files=release)
    health = service.client.get("/health").json()
    assert re.fullmatch(r"cpu|cuda.*", health["device"])
    assert set(health["models"]) == {"matcher", "changes", "annotator", "relations"}


def test_metrics_cover_requests_stages_batches_and_the_cache(service, pair):
    samples = [
        'ontoweld_requests_total{method="POST",route="/match",status="200"}',
        'ontoweld_stage_seconds_count{operation="match",stage="score"}',
        "ontoweld_batch_rows_count",
        "ontoweld_cache_hits_total",
        "ontoweld_cache_misses_total",
    ]
    before = [service.metric(sample) for sample in samples]
    for _ in range(2):
        service.client.post("/match", files=pair | {"source": pair["source"] + b"\n# metrics"})
    grown = [service.metric(sample) - was for sample, was in zip(samples, before, strict=True)]
    assert grown[0] == 2
    assert min(grown) >= 1


def test_concurrent_good_and_bad_requests_get_the_answers_that_they_get_alone(
    service, pair, release
):
    requests = [
        ("/match", pair),
        ("/match?format=json&topK=2", pair),
        ("/match?format=sssom", {"source": pair["target"], "target": pair["source"]}),
        ("/changes", release),
        ("/match", pair | {"source": pair["target"][:999]}),
        ("/match", {"source": b"x"}),
    ]

    def send(number):
        path, files = requests[number % len(requests)]
        if number % 5 == 4 and len(files["source"]) > 999:  # The cache must not answer them all.
            files = files | {"source": files["source"] + b"\n" * number}
        return melt_upload(service.url + path, files)

    alone = [melt_upload(service.url + path, files) for path, files in requests]
    assert [status for status, _ in alone] == [200, 200, 200, 200, 422, 400]
    with ThreadPoolExecutor(16) as clients:
        assert list(clients.map(send, range(96))) == alone * 16


def test_changes_gives_an_untouched_table_back_as_it_came(service, release):
    table = b"Source;Target\r\nhttps://example.org/workshop#Frame;https://example.org/other\r\n"
    answer = service.client.post("/changes?format=table", files=release | {"alignment": table})
    assert (answer.status_code, answer.content) == (200, table)
    refused = service.client.post(
        "/changes?format=table", files=release | {"alignment": b'{"correspondences": []}'}
    )
    assert (refused.status_code, refused.json()["field"]) == (400, "format")


def test_a_scope_comes_by_query_and_a_slip_in_it_is_a_bad_request(service, examples):
    files = {"source": "source.ttl", "target": "target.owl"}
    files = {field: (examples / name).read_bytes() for field, name in files.items()}
    query = "/match?format=json&targetPrefixes=own&sourceRoots=ws:Bell&sourceRoots="
    answer = service.client.post(query + "ws:Bell,ws:Bell", files=files).json()
    assert [row["label1"] for row in answer["correspondences"]] == ["bell"]
    assert answer["coverage"]["source"] == {"terms": 1, "unmatched": 0, "prefixes": {"ws": 1}}
    refused = service.client.post(query + "ws:Bel", files=files)
    assert refused.status_code == 400
    assert "did you mean ws:Bell (bell)" in refused.text
