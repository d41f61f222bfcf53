"""Input that would end an unguarded process, sent to a real one with little memory and time."""

import gzip
import sys

import pytest

from tests.io.fetch.origin import OK, endless, redirect
from tests.service.server import running

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="caps another process")

ENTITY_BOMB = (
    '<?xml version="1.0"?><!DOCTYPE r [<!ENTITY e0 "ontology">'
    + "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 12))
    + ']><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    + '<rdf:Description rdf:about="urn:a"><rdf:value>&e11;</rdf:value></rdf:Description></rdf:RDF>'
).encode()
GZIP_BOMB = gzip.compress(b"<urn:a> <urn:b> <urn:c> .\n" + b"\n" * (1 << 20)) * 40
DEPTH = 200_000
FUNCTIONAL = b"Prefix(:=<urn:a#>) Ontology(<urn:a> Declaration(Class(:A)) %s)"
OWL_XML = b'<Ontology xmlns="http://www.w3.org/2002/07/owl#">%s</Ontology>'
UPLOADS = {
    "entity bomb": ENTITY_BOMB,
    "compression bomb": GZIP_BOMB,
    "deep functional syntax": FUNCTIONAL
    % (b"SubClassOf(:A " + b"ObjectComplementOf(" * DEPTH + b":B" + b")" * (DEPTH + 1)),
    "deep OWL/XML": OWL_XML % (b"<ObjectComplementOf>" * DEPTH + b"</ObjectComplementOf>" * DEPTH),
    "deep JSON-LD": b'{"@context": {}, "urn:p": '
    + b'{"urn:p": ' * DEPTH
    + b"1"
    + b"}" * (DEPTH + 1),
    "deep triple terms": b"<urn:a> <urn:p> "
    + b"<<( <urn:a> <urn:p> " * DEPTH
    + b"1"
    + b" )>>" * DEPTH
    + b" .",
}
URLS = {
    "drips": endless(OK, b"#", 0.05),
    "never ends": endless(OK, b"#" * 65536),
    "loops": redirect("/hostile/loops"),
    "encodes a bomb": lambda request: request.reply(200, GZIP_BOMB, {"Content-Encoding": "gzip"}),
}


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    with running(
        tmp_path_factory.mktemp("capped"),
        limits={"RLIMIT_DATA": 2 << 30, "RLIMIT_CPU": 120},
        env={"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
        device="cpu",
        allowed_hosts="127.0.0.1",
        max_upload_bytes="32MiB",
        stall_seconds=2,
    ) as server:
        yield server


@pytest.mark.parametrize("name", [*UPLOADS, *URLS])
def test_it_is_refused_and_the_server_carries_on(capped, pair, origin, name):
    part = UPLOADS.get(name) or (None, origin.add(f"/hostile/{name.split()[0]}", URLS[name]))
    response = capped.client.post("/match", files=pair | {"target": part})
    assert response.status_code in (413, 422)
    assert response.json()["field"] == "target"
    assert "<Cell>" in capped.client.post("/match", files=pair).text
