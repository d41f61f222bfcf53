"""MELT's requests, replayed byte for byte as its Java client sends them."""

import gzip
import json
import re
import shlex
from urllib.parse import quote_plus
from urllib.request import ProxyHandler, Request, build_opener
from xml.etree import ElementTree

import pytest

from tests.service.server import answer, melt_send, melt_upload, running

ALIGN = "{http://knowledgeweb.semanticweb.org/heterogeneity/alignment#}"
RESOURCE = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}resource"
FORM = "application/x-www-form-urlencoded"


def ontology(prefix, *classes, properties=()):
    lines = ["@prefix owl: <http://www.w3.org/2002/07/owl#> ."]
    lines += [f"<http://{prefix}.test/#{name}> a owl:Class ." for name in classes]
    lines += [f"<http://{prefix}.test/#{name}> a owl:ObjectProperty ." for name in properties]
    return "\n".join(lines).encode()


PAIR = {
    "source": ontology("a", "Heart", "Kidney", "Xq", properties=["supplies"]),
    "target": ontology("b", "Heart", "Kidney", "Wz", properties=["supplies"]),
}
SAME = {("Heart", "Heart"), ("Kidney", "Kidney"), ("supplies", "supplies")}


def cells(document):
    """Reads as strictly as MELT's SAX parser does."""
    assert document.startswith(b"<?xml")
    root = ElementTree.fromstring(document.replace(b'alignment"', b'alignment#"'))
    assert root.find(f"{ALIGN}Alignment") is not None
    found = set()
    for cell in root.iter(f"{ALIGN}Cell"):
        assert b"rdf:resource" in document
        assert cell.findtext(f"{ALIGN}relation") == "="
        assert 0 <= float(cell.findtext(f"{ALIGN}measure")) <= 1
        first, second = (cell.find(f"{ALIGN}entity{n}").get(RESOURCE) for n in (1, 2))
        found.add((first.removeprefix("http://a.test/#"), second.removeprefix("http://b.test/#")))
    return found


@pytest.mark.parametrize("filename", ["{}.rdf", "same", "my%20t?rget.owl", ""])
def test_a_chunked_upload_is_answered_with_alignment_xml_whatever_its_names(service, filename):
    status, body = melt_upload(f"{service.url}/match", PAIR, filename)
    assert (status, cells(body)) == (200, SAME)


def test_a_final_slash_is_not_redirected(service):
    assert melt_upload(f"{service.url}/match/", PAIR)[0] == 200


def test_no_matches_is_a_valid_alignment_without_cells(service):
    files = {"source": ontology("a", "Heart"), "target": ontology("b", properties=["reviews"])}
    status, body = melt_upload(f"{service.url}/match", files)
    assert (status, cells(body)) == (200, set())


@pytest.mark.parametrize("write", [json.dumps, lambda m: "\n".join(f"{k}: {m[k]}" for k in m)])
def test_parameters_come_as_json_or_yaml_with_full_uris_and_unknown_keys(service, write):
    keys = {"matchingClasses": False, "topicDistance": 5.0, "useOntologyCache": True}
    parameters = write({f"http://oaei.ontologymatching.org/{k}": v for k, v in keys.items()})
    _, body = melt_upload(f"{service.url}/match", PAIR | {"parameters": parameters.encode()})
    assert cells(body) == {("supplies", "supplies")}


def input_alignment(*rows):
    maps = "".join(
        f'<map><Cell><entity1 rdf:resource="http://a.test/#{a}"/><relation>{relation}</relation>'
        f'<entity2 rdf:resource="http://b.test/#{b}"/></Cell></map>'
        for a, relation, b in rows
    )
    return (
        f'<rdf:RDF xmlns="{ALIGN[1:-2]}" xmlns:rdf="{RESOURCE[1:-9]}">'
        f"<Alignment>{maps}</Alignment></rdf:RDF>"
    ).encode()


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([], SAME),
        ([("Xq", "=", "Wz")], SAME | {("Xq", "Wz")}),
        ([("Heart", "%", "Heart")], SAME - {("Heart", "Heart")}),
    ],
)
def test_given_cells_are_returned_and_negative_examples_are_not(service, rows, expected):
    _, body = melt_upload(f"{service.url}/match", PAIR | {"inputAlignment": input_alignment(*rows)})
    assert cells(body) == expected


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8"])
def test_form_mode_gives_each_result_a_bare_url_that_can_be_read_again(service, root, encoding):
    (root / "my söurce.rdf").write_bytes(PAIR["source"])
    (root / "target.rdf").write_bytes(PAIR["target"])
    source = quote_plus(f"file:{root}/my%20söurce.rdf", encoding=encoding)
    form = f"source={source}&target={quote_plus(f'file://{root}/target.rdf')}".encode()
    answers = [answer(melt_send(f"{service.url}/match", form, FORM)) for _ in range(2)]
    assert [status for status, _ in answers] == [200, 200]
    urls = [body.decode("ascii") for _, body in answers]
    assert urls[0] != urls[1]
    for url in urls * 2:
        assert url.startswith(f"{service.url}/results/")
        request = Request(url, headers={"Accept": "text/xml, application/rdf+xml"})
        with build_opener(ProxyHandler({})).open(request) as response:
            assert cells(response.read()) == SAME


def test_form_mode_takes_http_urls_and_with_a_format_gives_the_document(service, origin):
    fields = {name: origin.add(f"/melt/{name}", gzip.compress(PAIR[name])) for name in PAIR}
    assert cells(service.client.post("/match?format=alignment", data=fields).content) == SAME


def test_files_in_the_temporary_folder_are_read_once_the_refusal_is_followed(tmp_path):
    track, temporary = tmp_path / "oaei_track_cache", tmp_path / "my temp"
    files = {
        "source": (track / "source.rdf", PAIR["source"]),
        "target": (track / "target.rdf", PAIR["target"]),
        "inputAlignment": (temporary / "alignment123.rdf", input_alignment(("Xq", "=", "Wz"))),
        "parameters": (
            temporary / "params456.yaml",
            b"!!java.util.Properties\n"
            b"http://oaei.ontologymatching.org/matchingObjectProperties: false\n",
        ),
    }
    for path, content in files.values():
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
    form = {field: path.as_uri().replace("///", "/") for field, (path, _) in files.items()}
    environment = {"HOME": str(tmp_path)}
    with running(tmp_path, fake=True, env=environment) as server:
        refused = server.client.post("/match", data=form)
    assert (refused.status_code, refused.json()["field"]) == (403, "inputAlignment")
    (setting,) = shlex.split(re.search(" set (.+) and start", refused.json()["detail"])[1])
    assert setting == f"ONTOWELD_FILE_ROOTS=~/oaei_track_cache,{temporary}"
    with running(tmp_path, env=environment | dict([setting.split("=", 1)])) as server:
        result = server.client.get(server.client.post("/match", data=form).text)
    assert cells(result.content) == {("Heart", "Heart"), ("Kidney", "Kidney"), ("Xq", "Wz")}
