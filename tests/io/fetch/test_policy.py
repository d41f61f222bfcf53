"""Addresses other than loopback appear here only behind a mocked resolver and transport."""

import httpcore
import pytest

from ontoweld.errors import RefusedError
from ontoweld.io.fetch import Fetcher, transport
from ontoweld.settings import Settings

PUBLIC = "93.184.216.34"
BODY = b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok"


class Network:
    def __init__(self):
        self.names, self.answers, self.connected = {}, [BODY], []

    def resolve(self, host, port):
        return self.names[host].pop(0) if host in self.names else [host]

    def connect(self, address, port):
        self.connected.append(address)
        return httpcore.MockStream([self.answers.pop(0)])


@pytest.fixture(autouse=True)
def network(monkeypatch):
    network = Network()
    monkeypatch.setattr(transport, "resolve", network.resolve)
    monkeypatch.setattr(transport, "connect", network.connect)
    return network


def fetch(url, allowed=""):
    return Fetcher(Settings(allowed_hosts=allowed)).fetch(url, "source").content


def moved(location):
    head = f"HTTP/1.1 302 Found\r\nLocation: {location}\r\nConnection: close\r\n"
    return f"{head}Content-Length: 0\r\n\r\n".encode()


@pytest.mark.parametrize(
    "address",
    """127.0.0.1 127.9.9.9 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1
    192.0.0.192 168.63.129.16 224.0.0.1 255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fd00:ec2::254
    fec0::1 ff02::1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::10.0.0.1 ::ffff:0:10.0.0.1 64:ff9b::a00:1
    64:ff9b:1::1 2002:a00:1:: 2001:0:4136:e378:8000:63bf:f5ff:fffe""".split(),  # noqa: SIM905
)
def test_an_address_that_is_not_public_is_refused_before_connecting(network, address):
    network.names["onto.test"] = [[address]]
    with pytest.raises(RefusedError, match=r"source: .*ONTOWELD_ALLOWED_HOSTS"):
        fetch("http://onto.test/a.owl")
    assert network.connected == []


@pytest.mark.parametrize("address", [PUBLIC, "2606:2800:220:1::1", f"64:ff9b::{PUBLIC}"])
def test_a_public_address_is_read(network, address):
    network.names["onto.test"] = [[address]]
    assert fetch("https://onto.test/a.owl") == b"ok"
    assert network.connected == [address]


def test_only_the_public_addresses_of_a_name_are_tried(network):
    network.names["onto.test"] = [["10.0.0.1", PUBLIC]]
    assert fetch("http://onto.test/a.owl") == b"ok"
    assert network.connected == [PUBLIC]


def test_a_redirect_to_a_private_address_is_refused(network):
    network.answers = [moved("http://10.0.0.1/admin")]
    with pytest.raises(RefusedError, match=r"10\.0\.0\.1 is not a public address"):
        fetch(f"http://{PUBLIC}/a.owl")
    assert network.connected == [PUBLIC]


def test_a_name_that_turns_private_between_hops_is_refused(network):
    network.names["onto.test"] = [[PUBLIC], ["10.0.0.1"]]
    network.answers = [moved("/again")]
    with pytest.raises(RefusedError):
        fetch("http://onto.test/a.owl")
    assert network.connected == [PUBLIC]


@pytest.mark.parametrize(
    "entry",
    ["Onto.Test", "*.test", "10.0.0.1", "10.0.0.0/8", "onto.test:81", "a.test, 10.0.0.1:81"],
)
def test_an_allowed_host_is_read(network, entry):
    network.names["onto.test"] = [["10.0.0.1"]]
    assert fetch("http://onto.test:81/a.owl", entry) == b"ok"


@pytest.mark.parametrize("entry", ["test", "other.test", "10.0.0.2", "onto.test:80", "[::1]:81"])
def test_allowing_one_host_allows_no_other(network, entry):
    network.names["onto.test"] = [["10.0.0.1"]]
    with pytest.raises(RefusedError):
        fetch("http://onto.test:81/a.owl", entry)


def test_an_import_is_under_the_policy_even_for_a_trusted_user(tmp_path):
    fetcher = Fetcher(Settings(), trusted=True)
    (tmp_path / "a.owl").write_text("x")
    for url in ("http://127.0.0.1/a.owl", (tmp_path / "a.owl").as_uri()):
        with pytest.raises(RefusedError):
            fetcher.fetch_import(url, "source")
