"""What MELT, SEALS and operators rely on in the files that package the service."""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tomllib
import zipfile
from urllib.request import urlopen
from xml.etree import ElementTree

import pytest
import yaml

from ontoweld.settings import Settings
from tests.service.server import ROOT

VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
SETTINGS = {f"ONTOWELD_{name.upper()}" for name in Settings.model_fields}


def test_the_image_listens_on_one_port_as_an_ordinary_user():
    final = (ROOT / "Dockerfile").read_text().rpartition("\nFROM ")[2]
    assert re.findall(r"^(?:USER|EXPOSE) .*", final, re.M) == ["USER 10001", "EXPOSE 8080"]
    assert 'CMD ["serve", "--host", "0.0.0.0", "--port", "8080"]' in final


def test_compose_publishes_on_loopback_keeps_results_and_passes_the_settings_on():
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
    for service in services.values():
        assert service["ports"] == ["${ONTOWELD_BIND:-127.0.0.1}:${ONTOWELD_PORT:-8080}:8080"]
        assert service["volumes"] == ["results:/data/results"]
        assert set(service["environment"]) == SETTINGS - {"ONTOWELD_RESULTS"}
    (device,) = services["ontoweld"]["deploy"]["resources"]["reservations"]["devices"]
    assert device["capabilities"] == ["gpu"]
    assert "deploy" not in services["ontoweld-cpu"]


@pytest.fixture
def make(tmp_path):
    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    shutil.copytree(ROOT / "seals", tmp_path / "seals")
    environment = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}", "MAKEFLAGS": ""}
    return lambda *words: subprocess.run(
        ["make", *words], cwd=tmp_path, env=environment, check=True
    )


def test_the_oaei_archive_names_its_image_even_if_docker_does_not(make, tmp_path):
    (tmp_path / "docker").write_text('#!/bin/sh\n[ "$1" = build ] || tar -cf "$3" Makefile\n')
    (tmp_path / "docker").chmod(0o755)
    make("oaei-cpu")
    with tarfile.open(
        tmp_path / f"dist/ontoweld-cpu-{VERSION}-web-latest.tar.gz", "r:gz"
    ) as archive:
        assert json.load(archive.extractfile("repositories")) == {"ontoweld-cpu": {"latest": ""}}


def test_the_seals_package_has_its_folders_and_all_that_its_descriptor_names(make, tmp_path):
    for name in ("matching-base", "commons-io", "json", "slf4j-api", "snakeyaml"):
        (tmp_path / f"{name}.jar").touch()
    make("seals", f"JARS={tmp_path}")
    with zipfile.ZipFile(tmp_path / f"dist/ontoweld-{VERSION}-seals.zip") as package:
        descriptor = ElementTree.fromstring(package.read("descriptor.xml"))
        names = set(package.namelist())
    assert descriptor.tag == "{http://www.seals-project.eu/resources/res/tools/bundle/v1}package"
    assert descriptor.get("version") == VERSION
    named = {
        f"bin/{e.text}"
        for tag in ("script", "jar", "lib")
        for e in descriptor.iterfind(f".//{{*}}{tag}")
    }
    assert names >= named | {"bin/", "lib/", "conf/", "conf/external/external_command.txt"}


def test_the_seals_command_prints_the_url_of_the_alignment_last(service, examples, tmp_path):
    command = (ROOT / "seals/conf/external/external_command.txt").read_text()
    command = re.sub(r"\$\[.*?\]", "", command).replace("http://127.0.0.1:8080", service.url)
    command = command.replace("${source}", (examples / "source.ttl").as_uri())
    command = command.replace("${target}", (examples / "target.owl").as_uri())
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    output = subprocess.check_output(
        [sys.executable, "-m", *command.split()], env=environment, text=True
    )
    with urlopen(output.splitlines()[-1]) as result:
        assert b"<Cell>" in result.read()
    assert output.splitlines()[-1].startswith("file:")


def test_the_documented_seals_run_keeps_its_result_and_its_jar(tmp_path):
    """In place of the client, a script that writes to `-f` and then empties its working folder."""
    (java := tmp_path / "java").write_text(
        '#!/bin/sh\ntest -f "$2" && test "$PWD" = "$SEALS_HOME" || exit 1\n'
        'echo cells > "$8" && rm -f ./*.rdf ./*.jar\n'
    )
    java.chmod(0o755)
    (tmp_path / "seals-omt-client.jar").touch()
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/oaei.md").read_text(), re.S)
    (commands,) = (block for block in blocks if "seals-omt-client" in block)
    environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "TMPDIR": str(tmp_path)}
    subprocess.run(["sh", "-ec", commands], cwd=tmp_path, env=environment, check=True)
    assert (tmp_path / "alignment.rdf").read_text() == "cells\n"
    assert (tmp_path / "seals-omt-client.jar").exists()
