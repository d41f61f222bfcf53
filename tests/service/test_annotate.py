import pytest

from ontoweld import ontology
from ontoweld.errors import FetchError
from ontoweld.io.documents import Document
from ontoweld.service.results import Results
from ontoweld.service.vocabularies import Vocabularies
from ontoweld.settings import Settings
from tests.annotation.sheets.samples import VOCABULARY, annotate, column
from tests.service.server import running

FILES = {"source": b"fever\ntax return\n", "target": VOCABULARY}


def look_up(client, target, *terms):
    return client.post("/annotate", json={"source": list(terms), "target": target})


def test_the_answer_follows_the_encoding_as_for_a_match(service, root):
    assert service.client.post("/annotate", files=FILES).text.count("<Cell>") == 1
    for name, content in FILES.items():
        (root / f"annotate-{name}").write_bytes(content)
    urls = {name: (root / f"annotate-{name}").as_uri() for name in FILES}
    assert service.client.post("/annotate", json=urls).json()["summary"]["unmapped"] == 1
    stored = service.client.post("/annotate", data=urls).text
    assert service.client.get(stored).text.count("<Cell>") == 1


@pytest.mark.parametrize(
    ("format", "media_type", "start"),
    [
        ("table", "text/csv", b"term,"),
        ("tsv", "text/tab-separated-values", b"term\t"),
        ("xlsx", "application/vnd.openxmlformats", b"PK"),
    ],
)
def test_a_job_stores_a_table(service, format, media_type, start):
    headers = {"Prefer": "respond-async"}
    job = service.client.post(f"/annotate?format={format}", files=FILES, headers=headers).json()
    answer = service.client.get(service.ended(job)["result"])
    assert answer.headers["content-type"].startswith(media_type)
    assert answer.content.startswith(start)


def test_an_unclear_column_is_refused_until_the_query_names_one(service):
    files = FILES | {"source": b"n,left,right\n1,fever,cough"}
    refusal = service.client.post("/annotate", files=files)
    assert (refusal.status_code, "'left', 'right'" in refusal.json()["detail"]) == (422, True)
    answer = service.client.post("/annotate?column=right&format=table", files=files)
    assert column(answer.content, "right_match_id") == ["S:2"]


def test_a_list_of_terms_holds_only_strings(service):
    assert look_up(service.client, "file:/nowhere", {"a": 1}).status_code == 400


def test_what_is_no_vocabulary_is_not_stored(service):
    assert service.client.post("/vocabularies", files={"target": b"fever"}).status_code == 422
    assert service.client.post("/vocabularies", json={"target": "file:/a"}).status_code == 400
    assert not list(service.results.glob("*.vocabulary"))


@pytest.mark.parametrize("id", ["0" * 32, "../results", ""])
def test_an_unknown_vocabulary_is_to_be_sent_again(service, id):
    refusal = look_up(service.client, f"vocabulary:{id}", "fever")
    assert (refusal.status_code, refusal.json()["field"]) == (422, "target")
    assert "/vocabularies again" in refusal.json()["detail"]


def test_a_stored_vocabulary_serves_every_worker_and_only_with_the_key(service, tmp_path):
    stored = service.client.post("/vocabularies", files={"target": VOCABULARY})
    assert (stored.status_code, stored.json()["summary"]["counts"]) == (201, {"class": 6})
    target = stored.json()["target"]
    id = target.removeprefix("vocabulary:")
    with running(tmp_path, results=service.results, api_key="sesame") as other:
        client = other.client
        assert look_up(client, target, "fever").status_code == 401
        assert client.post("/vocabularies", files={"target": VOCABULARY}).status_code == 401
        assert client.delete(f"/vocabularies/{id}").status_code == 401
        assert client.get(f"/results/{id}").status_code == 404
        client.headers["Authorization"] = "Bearer sesame"
        (row,) = look_up(client, target, "fracture, femur").json()["correspondences"]
        assert row["label2"] == "femur fracture"
        assert client.delete(f"/vocabularies/{id}").status_code == 204
    assert look_up(service.client, target, "fever").status_code == 422  # though it is cached here


def test_a_table_is_the_same_as_that_of_a_result_which_describes_its_candidates(service):
    terms = ["feever", "no cough", "fracture, femur", "tax return"]
    files = FILES | {"source": "\n".join(terms).encode()}
    found = annotate(terms)
    assert all(row.explanation.difference for row in found.candidates)
    assert service.client.post("/annotate?format=table", files=files).content == found.write()


def test_a_vocabulary_that_goes_while_a_request_waits_is_to_be_sent_again(tmp_path):
    vocabularies = Vocabularies(Results(Settings(results=str(tmp_path))))
    id = vocabularies.put(Document("target", VOCABULARY + b"S:9,rash,,"))
    ((_, waiting),) = vocabularies.resolved([("target", f"vocabulary:{id}")])
    vocabularies.remove(id)
    with pytest.raises(FetchError, match="target: the file has been removed; send it again"):
        ontology.read(waiting)
