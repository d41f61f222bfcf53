"""The API key, proxies, and what the log gives away."""

import re

import pytest

from tests.service.server import melt_upload, running, until

PAIR = {"source": b"s", "target": b"t"}
KEY = "s3cret+key"
BEARER = {"Authorization": f"Bearer {KEY}"}
PUBLIC = "https://onto.test/tools/ontoweld"


@pytest.fixture(scope="module")
def locked(tmp_path_factory):
    settings = {"api_key": KEY, "public_url": f"{PUBLIC}/", "allowed_hosts": "127.0.0.1"}
    with running(tmp_path_factory.mktemp("locked"), fake=True, **settings) as server:
        yield server


@pytest.fixture(scope="module")
def form(origin):
    return dict.fromkeys(PAIR, origin.add("/access", b"s"))


@pytest.mark.parametrize(
    "route",
    [
        "POST /match",
        "POST /changes",
        "POST /convert",
        "GET /jobs/1",
        "DELETE /jobs/1",
        "GET /metrics",
    ],
)
def test_a_missing_or_wrong_key_is_refused(locked, route):
    for credentials in (
        {},
        {"params": {"api_key": "ü"}},
        {"headers": {"Authorization": "Bearer x"}},
    ):
        response = locked.client.request(*route.split(), **credentials)
        assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, "Bearer")


def test_the_key_is_a_bearer_token_or_part_of_the_url(locked):
    assert locked.client.post("/match", files=PAIR, headers=BEARER).status_code == 200
    for spelling in (KEY, "s3cret%2Bkey"):
        assert melt_upload(f"{locked.url}/match?api_key={spelling}", PAIR)[0] == 200


def test_the_refusal_reaches_a_client_in_the_middle_of_a_large_upload(locked):
    assert melt_upload(f"{locked.url}/match", {"source": [bytes(1 << 20)] * 30})[0] == 401


@pytest.mark.parametrize("path", ["/health", "/docs", "/openapi.json", "/examples/source.ttl"])
def test_health_and_static_files_need_no_key(locked, path):
    assert locked.client.get(path).status_code == 200


@pytest.mark.parametrize("forwarded", ["", "/tools/ontoweld"], ids=["stripped", "kept"])
def test_results_are_at_the_public_url_and_need_no_key(locked, form, forwarded):
    url = locked.client.post(f"{forwarded}/match?api_key={KEY}", data=form).text
    assert re.fullmatch(f"{PUBLIC}/results/[0-9a-f]{{32}}", url)
    assert "<Cell>" in locked.client.get(url.replace(PUBLIC, forwarded)).text
    assert locked.client.get(f"{forwarded}/docs/swagger-ui.css").status_code == 200


def test_without_a_public_url_the_headers_of_a_proxy_are_followed(fake, form):
    headers = {"X-Forwarded-Proto": "https", "X-Forwarded-Host": "onto.test"}
    headers |= {"X-Forwarded-Prefix": "/tools/ontoweld/"}
    assert fake.client.post("/match", data=form, headers=headers).text.startswith(f"{PUBLIC}/res")
    job = fake.client.post("/match", data=form, headers=headers | {"Prefer": "respond-async"})
    assert job.headers["Location"] == f"{PUBLIC}/jobs/{job.json()['id']}"
    assert fake.client.get("/openapi.json", headers=headers).json()["servers"] == [{"url": PUBLIC}]


def test_each_request_has_one_log_line_with_its_id_and_its_stages_in_a_header(locked):
    response = locked.client.post("/match", files=PAIR, headers=BEARER)
    id = response.headers["X-Request-ID"]
    stages = re.findall(r"(\w+);dur=[\d.]+", response.headers["Server-Timing"])
    assert stages == ["upload", "queue", "read", "score", "write", "total"]
    lines = until(lambda: [line for line in locked.log.splitlines() if id in line])
    assert len(lines) == 1
    assert f"id={id} method=POST route=/match status=200" in lines[0]


def test_the_log_holds_no_key_credentials_content_or_result_id(locked, form, origin):
    url = origin.url.replace("//", "//user:s3cret@") + "/none?token=s3cret"
    failed = locked.client.post(f"/match?api_key={KEY}", data=form | {"target": url})
    result = locked.client.post("/match", data=form, headers=BEARER).text.rpartition("/")[2]
    locked.client.get(f"/results/{result}")
    headers = BEARER | {"X-Request-ID": "my-id"}
    crashed = locked.client.post(
        "/match", files=PAIR | {"source": b"crash s3cret"}, headers=headers
    )
    assert (failed.status_code, crashed.status_code) == (422, 500)
    until(lambda: "id=my-id method=POST route=/match status=500" in locked.log)
    assert "id=my-id unexpected KeyError" in locked.log
    assert "s3cret" not in locked.log + failed.text + crashed.text
    assert result not in locked.log
