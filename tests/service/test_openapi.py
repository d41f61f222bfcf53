"""The documentation and the static files."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from ontoweld.options import TERM_OPTIONS, Options
from tests.service.server import running


@pytest.mark.parametrize("path", ["/match", "/changes", "/annotate", "/check"])
def test_every_encoding_and_option_is_documented(fake, path):
    operation = fake.client.get("/openapi.json").json()["paths"][path]["post"]
    assert list(operation["requestBody"]["content"]) == [
        "multipart/form-data",
        "application/x-www-form-urlencoded",
        "application/json",
    ]
    names = {parameter["name"] for parameter in operation["parameters"]}
    options = {field.alias for field in Options.model_fields.values()}
    own = {"/annotate": set(TERM_OPTIONS), "/changes": {"applyGuesses"}}
    common = options.difference(*own.values())
    assert names == {"format", "Prefer", *common, *own.get(path, ())}


def test_the_docs_load_nothing_from_other_hosts(fake):
    page = fake.client.get("/docs").text
    links = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert [fake.client.get(f"/{link}").status_code for link in links] == [200, 200, 200]
    assert "//" not in page


def test_the_page_is_at_the_root_and_at_match_under_a_strict_policy(fake):
    for path in ("/", "/match", "/page/index.html"):
        response = fake.client.get(path)
        assert (response.status_code, response.headers["Content-Type"][:9]) == (200, "text/html")
        policy = response.headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'none'; script-src 'self'; style-src 'self';")


def test_the_examples_are_served_and_nothing_beside_them(fake, pair):
    assert fake.client.get("/examples/target.owl").content == pair["target"]
    for path in ("/examples/%2e%2e/pyproject.toml", "/page/%2e%2e/app.py", "/examples/%00"):
        assert fake.client.get(path).status_code == 404


def test_schemathesis_finds_no_answer_outside_the_document(tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,"
    checks += "response_headers_conformance,response_schema_conformance"
    # It makes up URLs, so the service gets a resolver that knows no host.
    with running(tmp_path, fake=True, env={"FAKE_NO_HOSTS": "1"}, file_roots=tmp_path) as server:
        command = [Path(sys.executable).with_name("schemathesis"), "run", "--checks", checks]
        command += [
            "--seed=1",
            "--max-examples=15",
            "--phases=fuzzing",
            "--suppress-health-check=all",
        ]
        command += ["--generation-database=none", f"{server.url}/openapi.json"]
        environment = os.environ | {"NO_PROXY": "*"}
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
    assert done.returncode == 0, done.stdout
    assert server.log.count("route=/match") >= 15
