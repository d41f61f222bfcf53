"""Which `Host` and `Origin` a service answers. The names here are only ever header values."""

import socket

import pytest
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.testclient import TestClient

from ontoweld.service.browsers import OwnSiteOnly
from ontoweld.settings import Settings
from tests.service.server import running

PAIR = {"source": b"s", "target": b"t"}
LOOPBACK, CONTAINER = "127.0.0.1:8080", "172.18.0.2:8080"
PUBLIC = "https://onto.test/tools/ontoweld"


def status(headers, method="POST", at=LOOPBACK, **settings):
    """The guard's answer, in this process, to a request that seems to arrive at `at`."""
    client = TestClient(OwnSiteOnly(Response(), Settings(**settings)), f"http://{at}")
    try:
        return client.request(method, "/match", headers=headers).status_code
    except HTTPException as error:
        return error.status_code


@pytest.mark.parametrize("at", [LOOPBACK, CONTAINER])
@pytest.mark.parametrize(
    ("host", "expected"),
    [
        ("localhost:49153", 200),  # MELT publishes a container on a port of its choice
        ("LOCALHOST.", 200),
        ("127.0.0.1", 200),
        ("[::1]:8080", 200),
        ("192.168.1.7:8080", 200),
        ("ontoweld.localhost", 200),
        ("host.docker.internal:8080", 200),
        (socket.gethostname(), 200),
        ("other.test:8080", 421),
        ("localhost.other.test", 421),
        ("127.0.0.1.other.test", 421),
        ("localhost:8080@other.test", 421),
        ("localhost, other.test", 421),
    ],
)
def test_only_the_services_own_names_are_answered(host, expected, at):
    assert status({"Host": host}, "GET", at) == expected


@pytest.mark.parametrize(
    "host", ["ontoweld-cpu:8080", "ontoweld.tools.svc", "ontoweld.tools.svc.cluster.local"]
)
def test_containers_call_each_other_by_private_names(host):
    assert [status({"Host": host}, at=at) for at in (CONTAINER, LOOPBACK)] == [200, 421]


@pytest.mark.parametrize(
    "settings",
    [
        {"public_url": PUBLIC},
        {"server_names": "a.test, Onto.test:8443"},
        {"server_names": "*.test"},
        {"api_key": "sesame"},
    ],
)
def test_the_operator_can_allow_a_name(settings):
    assert status({"Host": "onto.test", "Origin": "https://onto.test"}, **settings) == 200


def test_a_rebound_page_cannot_pass_for_a_proxy():
    page = {"Host": "other.test", "Origin": "http://other.test", "Sec-Fetch-Site": "same-origin"}
    assert status(page | {"X-Forwarded-Host": "localhost"}) == 421


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ({}, 200),
        ({"Origin": f"http://{LOOPBACK}"}, 200),
        ({"Origin": "https://onto.test"}, 200),
        ({"Origin": "https://proxy.test", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "https://proxy.test", "X-Forwarded-Host": "proxy.test:443"}, 200),
        ({"Origin": "https://other.test"}, 403),
        ({"Origin": "http://onto.test"}, 403),
        ({"Origin": "http://127.0.0.1:3000"}, 403),
        ({"Origin": "http://127.0.0.1:3000", "Sec-Fetch-Site": "same-site"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_only_the_services_own_page_may_post_or_delete(headers, expected):
    found = [status(headers, method, public_url=PUBLIC) for method in ("POST", "DELETE", "GET")]
    assert found == [expected, expected, 200]


def test_a_running_service_refuses_and_says_what_to_set(fake):
    for path in ("/", "/health", "/page/main.js", "/metrics"):
        refused = fake.client.get(path, headers={"Host": "onto.test:8080"})
        assert refused.status_code == 421
        assert "ONTOWELD_SERVER_NAMES=onto.test," in refused.json()["detail"]
    refused = fake.client.post("/match", files=PAIR, headers={"Origin": "https://other.test"})
    assert (refused.status_code, refused.json()["status"]) == (403, 403)
    assert fake.client.post("/match", files=PAIR, headers={"Origin": fake.url}).status_code == 200


def test_the_setting_reaches_the_service(tmp_path):
    with running(tmp_path, fake=True, server_names="onto.test") as server:
        assert server.client.get("/health", headers={"Host": "onto.test"}).status_code == 200
