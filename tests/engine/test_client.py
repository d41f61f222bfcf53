"""Where the API key goes. The transport is a mock, so nothing is sent anywhere."""

import httpx
import pytest

from ontoweld.engine.client import Client, ServiceError
from ontoweld.engine.operations import MATCH
from ontoweld.engine.request import Request
from ontoweld.io.documents import Document
from ontoweld.io.fetch import Fetcher
from ontoweld.settings import Settings

PUBLIC = "https://onto.test/tools/ontoweld"
REQUEST = Request(MATCH, [(name, Document(name, b"x")) for name in ("source", "target")])
LOCKED = {"json": {"api_key_required": True}}


@pytest.fixture
def send(monkeypatch):
    """Sends a match to a mock that answers `/health` with `health`. Gives what the mock saw."""

    def send(url, health=LOCKED, status=200, **settings):
        seen = []

        def answer(_, request):
            seen.append(request)
            is_health = request.url.path.endswith("/health")
            return httpx.Response(200, **health) if is_health else httpx.Response(status)

        monkeypatch.setattr(httpx.HTTPTransport, "handle_request", answer)
        settings = Settings(api_key="sésame", **settings)
        Client(url, settings).send(REQUEST, Fetcher(settings))
        return seen

    return send


def with_key(requests):
    return [each.method for each in requests if "sésame" in each.headers.get("authorization", "")]


@pytest.mark.parametrize(
    "url",
    [
        "http://127.0.0.1:8080/match",
        "http://localhost:9000/",
        "http://[::1]:8080",
        f"{PUBLIC}/",
        "https://ONTO.test:443/tools/ontoweld/match?threshold=0.8",
    ],
)
def test_the_key_goes_to_its_own_service(send, url):
    assert with_key(send(url, public_url=PUBLIC)) == ["POST"]


@pytest.mark.parametrize("settings", [{}, {"public_url": PUBLIC}])
@pytest.mark.parametrize(
    "url",
    [
        "https://other.test/match",
        "http://localhost.other.test/match",
        "http://onto.test/tools/ontoweld/match",
        "https://onto.test:8443/tools/ontoweld/match",
        "https://onto.test/tools/ontoweld-rival/match",
        f"{PUBLIC}/../rival/match",
        f"{PUBLIC}/match?api_key=another",
        "http://127.0.0.1:8080/match?api_key=another",
    ],
)
def test_the_key_goes_nowhere_else(send, url, settings):
    (request,) = send(url, **settings)
    assert "authorization" not in request.headers


@pytest.mark.parametrize(
    "health", [{"text": "<html>"}, {"json": ["up"]}, {"json": {"api_key_required": False}}]
)
def test_another_matcher_on_this_machine_does_not_get_the_key(send, health):
    seen = send("http://127.0.0.1:9000/match", health)
    assert ([each.method for each in seen], with_key(seen)) == (["GET", "POST"], [])


def test_a_refusal_says_how_to_have_the_key_sent(send):
    with pytest.raises(ServiceError, match=f"was not sent; .* set ONTOWELD_PUBLIC_URL={PUBLIC}/$"):
        send(f"{PUBLIC}/match", status=401)
