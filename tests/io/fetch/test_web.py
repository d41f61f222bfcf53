import gzip
import shutil
import socket
import ssl
import subprocess
import threading
import time
from email.utils import formatdate

import pytest

from ontoweld.errors import CancelledError, FetchError, LimitError, ParseError, RefusedError
from ontoweld.io.fetch import Fetcher, transport
from ontoweld.progress import Run
from ontoweld.settings import Settings
from tests.io.fetch.origin import OK, Origin, endless, redirect


@pytest.fixture
def origin():
    with Origin() as server:
        yield server


def fetch(url, trusted=False, **settings):
    settings = Settings(**{"allowed_hosts": "127.0.0.1", **settings})
    with Fetcher(settings, trusted=trusted) as fetcher, fetcher.fetch(url, "source").open() as file:
        return file.read()


def test_redirects_are_followed_and_rdf_is_asked_for(origin):
    origin.add("/a.owl", b"content")
    assert fetch(origin.add("/purl", redirect("/a.owl"))) == b"content"
    assert origin.seen[1]["Accept"].startswith("application/rdf+xml")


@pytest.mark.parametrize("host", ["127.0.0.1", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"])
def test_loopback_is_refused_by_default_however_it_is_spelt(origin, host):
    with pytest.raises(RefusedError, match="ONTOWELD_ALLOWED_HOSTS"):
        fetch(f"http://{host}:{origin.server_port}/a.owl", allowed_hosts="")
    assert origin.seen == []


def test_a_trusted_user_reads_loopback(origin):
    assert fetch(origin.add("/a.owl", b"content"), trusted=True, allowed_hosts="") == b"content"


def test_a_proxy_in_the_environment_is_not_used(origin, monkeypatch):
    with Origin() as proxy:
        for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url)
        assert fetch(origin.add("/a.owl", b"content")) == b"content"
    assert proxy.seen == []


@pytest.mark.parametrize("trusted", [False, True])
def test_a_redirect_cannot_lead_to_a_file(origin, tmp_path, trusted):
    (tmp_path / "a.owl").write_text("x")
    url = origin.add("/purl", redirect((tmp_path / "a.owl").as_uri()))
    with pytest.raises(RefusedError, match="not http or https"):
        fetch(url, trusted, file_roots=[tmp_path])


@pytest.mark.parametrize(
    ("route", "settings", "error", "words"),
    [
        (None, {}, FetchError, "404 Not Found"),
        (redirect("/a"), {}, FetchError, "more than 10 redirects"),
        (redirect("http://127.0.0.1:x/"), {}, FetchError, "not valid HTTP"),
        (
            endless(b"HTTP/1.0 302 x\r\nLocation: /a\r\n\r\n", b"x" * 999),
            {},
            FetchError,
            "redirects",
        ),
        (endless(OK, b"x", 0.01), {"stall_seconds": 0.2}, FetchError, "STALL_SECONDS"),
        (endless(OK[:-2], b"x", 0.01), {"stall_seconds": 0.2}, FetchError, "STALL_SECONDS"),
        (endless(OK, b"x" * 65536), {"max_upload_bytes": "2MB"}, LimitError, "MAX_UPLOAD_BYTES"),
        (endless(OK, b"x" * 9999, 0.01), {"max_fetch_seconds": 0.2}, LimitError, "MAX_FETCH_SEC"),
        (lambda r: r.reply(200, b"x", {"Content-Length": 10**12}), {}, LimitError, "MAX_UPLOAD"),
        (lambda r: r.reply(200, b"x", {"Content-Length": 9}), {}, FetchError, "cut off"),
        pytest.param(
            lambda r: r.reply(200, b"xyz", {"Content-Encoding": "gzip"}),
            {},
            FetchError,
            "damaged",
            marks=pytest.mark.xfail(strict=True, reason="a body that is no gzip is taken as plain"),
        ),
        (
            lambda r: r.reply(200, b"\x1f\x8b", {"Content-Encoding": "gzip"}),
            {},
            ParseError,
            "truncated",
        ),
        (
            lambda r: r.reply(200, gzip.compress(bytes(9 << 20)), {"Content-Encoding": "gzip"}),
            {"max_expanded_bytes": "2MB"},
            LimitError,
            "MAX_EXPANDED_BYTES",
        ),
    ],
)
def test_a_server_that_misbehaves_is_given_up_on(origin, route, settings, error, words):
    with pytest.raises(error, match=f"^source: {origin.url}/a: .*{words}"):
        fetch(origin.add("/a", route), **settings)


def test_a_closed_port_is_an_error_of_the_field():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(FetchError, match=r"^source: .*refused"):
            fetch(f"http://127.0.0.1:{unused.getsockname()[1]}/")


@pytest.mark.parametrize(
    "url", ["http://", "http:/a", "http://127.0.0.1:x", "http://127.0.0.1:99999/"]
)
def test_a_malformed_url_is_an_error_of_the_field(url):
    with pytest.raises(FetchError, match="source: this is not a valid URL"):
        fetch(url)


def test_gzip_encoding_is_undone(origin):
    packed = gzip.compress(b"x" * 3_000_000)
    url = origin.add("/a", lambda r: r.reply(200, packed, {"Content-Encoding": "gzip"}))
    assert fetch(url) == b"x" * 3_000_000


def test_cancelling_stops_a_download_that_is_waiting(origin):
    url = origin.add("/a", endless(OK, b"x", 5))
    with Run() as run, pytest.raises(CancelledError):
        threading.Timer(0.1, run.cancel).start()
        fetch(url)


def test_credentials_reach_their_own_server_and_nothing_else(origin):
    with Origin() as other:
        origin.add("/a", redirect(other.add("/b", b"content")))
        base = origin.url.replace("//", "//user:secret@")
        fetcher = Fetcher(Settings(allowed_hosts="127.0.0.1"))
        assert fetcher.fetch(f"{base}/a?apikey=secret", "source").url == f"{origin.url}/a"
    assert origin.seen[0]["Authorization"] == "Basic dXNlcjpzZWNyZXQ="
    assert other.seen[0]["Authorization"] is None
    with pytest.raises(FetchError) as caught:
        fetcher.fetch(f"{base}/missing?apikey=secret", "source")
    assert "secret" not in str(caught.value)


class Versioned:
    def __init__(self, body, headers):
        self.body, self.headers, self.sent = body, headers, 0

    def __call__(self, request):
        condition = request.headers["If-None-Match"] or request.headers["If-Modified-Since"]
        if condition in self.headers.values():
            return request.reply(304)
        self.sent += 1
        request.reply(200, self.body, self.headers)


@pytest.mark.parametrize(
    "headers", [{"ETag": '"1"'}, {"Last-Modified": formatdate(0, usegmt=True)}]
)
def test_an_unchanged_url_is_revalidated_and_a_changed_one_read_again(origin, headers):
    route = Versioned(b"1" * 2_000_000, headers)
    url = origin.add(f"/{len(str(headers))}", route)
    assert [fetch(url), fetch(url)] == [b"1" * 2_000_000] * 2
    assert (route.sent, len(origin.seen)) == (1, 2)
    route.body, route.headers = b"2", {"ETag": '"2"'}
    assert fetch(url) == b"2"


def test_what_must_not_be_kept_is_downloaded_again(origin):
    route = Versioned(b"1", {"ETag": '"1"', "Cache-Control": "no-store"})
    url = origin.add("/private", route)
    assert (fetch(url), fetch(url), route.sent) == (b"1", b"1", 2)


def test_the_copies_stay_within_their_bound(origin):
    first, second = (Versioned(b"x" * 600, {"ETag": '"1"'}) for _ in range(2))
    for path, route in [("/1", first), ("/2", second), ("/2", second), ("/1", first)]:
        fetch(origin.add(path, route), url_cache_bytes=1000)
    assert (first.sent, second.sent) == (2, 1)


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_https_checks_the_certificate_against_the_name_and_not_the_address(tmp_path, monkeypatch):
    pem = tmp_path / "both.pem"
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=a -addext subjectAltName=DNS:a.test"
    subprocess.run([*make.split(), "-keyout", pem, "-out", pem], check=True, capture_output=True)
    server_side = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    server_side.load_cert_chain(pem)
    monkeypatch.setattr(transport, "tls_context", lambda: ssl.create_default_context(cafile=pem))
    monkeypatch.setattr(transport, "resolve", lambda host, port: ["127.0.0.1"])

    def after_a_pause(request):
        time.sleep(0.5)
        request.reply(200, b"content")

    origin = Origin()
    origin.socket = server_side.wrap_socket(origin.socket, server_side=True)
    with origin:
        origin.add("/a", after_a_pause)
        assert fetch(f"https://a.test:{origin.server_port}/a") == b"content"
        with pytest.raises(FetchError, match="CERTIFICATE_VERIFY_FAILED"):
            fetch(f"https://b.test:{origin.server_port}/a")
