"""The manual's commands work, its links lead somewhere, and its generated tables are current.

Each page's `sh` and `python` blocks run in order, in a folder that has the bundled examples. The
service that they name is one that the test starts.
"""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from benchmarks.reference import TABLES

from ontoweld import read_alignment
from ontoweld.checking.report import TITLES
from ontoweld.cli import main
from tests.service.server import ROOT, running
from tests.training.changes.histories import write_history

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SERVICE = "http://127.0.0.1:8080"
OWN_PROGRAMS = ("ontoweld", "curl", "cp examples/", "echo")
"""Other commands install, build or need Java. `service/test_packaging.py` tries those it can."""
ONLY_PARSED = re.compile(r"^ontoweld serve|\bDATA\b")
"""The fixture is the service, and the data folder is not bundled."""


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with running(tmp_path_factory.mktemp("service")) as server:
        yield server.url


@pytest.fixture
def shell(service, examples, tmp_path, monkeypatch, capfdbinary):
    """Runs a command line; Ontoweld's own in this process, which saves importing torch for each."""
    shutil.copytree(examples, tmp_path / "examples")
    write_history(tmp_path / "my-history", snapshots=4)
    monkeypatch.chdir(tmp_path)
    stored = {}

    def shell(line):
        assert "://" not in line.replace(SERVICE, ""), "a command that is run must stay on loopback"
        line = line.replace(SERVICE, service).replace("vocabulary:ID", stored.get("target", ""))
        words = shlex.split(line, comments=True)
        if "ontoweld" in words:
            status = ontoweld(words)
        else:
            line = line.replace("curl", "curl --fail-with-body --silent --noproxy '*'", 1)
            status = subprocess.run(["sh", "-c", line], check=False).returncode
        output = b"".join(capfdbinary.readouterr()).decode(errors="replace")
        if found := re.search(r"vocabulary:\w+", output):
            stored["target"] = found[0]
        return status, output

    def ontoweld(words):
        start = words.index("ontoweld")
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as stop:
            for assignment in words[:start]:
                patch.setenv(*assignment.split("=", 1))
            main(words[start + 1 :])
        return stop.value.code

    return shell


def blocks(page):
    return re.findall(r"(?sm)^```(sh|python)\n(.*?)^```", page.read_text(encoding="utf-8"))


def commands(block):
    lines = block.replace("\\\n", " ").splitlines()
    return [line for line in lines if re.sub(r"^\w+=\S+ ", "", line).startswith(OWN_PROGRAMS)]


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=lambda page: page.name)
def test_the_commands_of_a_page_work(page, shell):
    for language, block in blocks(page):
        if language == "python":
            exec(block, {})
            continue
        for line in commands(block):
            # An unknown command or flag is refused even when help is asked for.
            status, output = shell(f"{line} --help" if ONLY_PARSED.search(line) else line)
            assert status == (3 if "# exits with 3" in line else 0), f"{line}\n{output}"


@pytest.mark.data
def test_the_zebrafish_example_gives_only_new_rows_for_cell_types(shell, data):
    (block,) = (block for _, block in blocks(ROOT / "docs/matching.md") if "zfa" in block)
    (line,) = commands(block)
    status, output = shell(line.replace("DATA", os.fspath(data)))
    rows = [row for row in Path("new.sssom.tsv").read_text().splitlines() if row[:4] == "ZFA:"]
    assert status == 0, output
    predicates = {row.split("\t")[2] for row in rows}
    assert {"semapv:crossSpeciesExactMatch", "skos:broadMatch"} <= predicates
    assert all("\tCL:" in row for row in rows)
    known = read_alignment(data / "corpus/mappings/zfa-cl.sssom.tsv.xz")
    new = read_alignment(Path("new.sssom.tsv"))
    assert not {(r.entity1, r.entity2) for r in new} & {(r.entity1, r.entity2) for r in known}


@pytest.mark.parametrize("name", TABLES)
def test_the_reference_is_what_benchmarks_reference_writes(name):
    page = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    assert f"<!-- {name} -->\n\n{TABLES[name]()}\n\n<!-- /{name} -->" in page


def test_every_kind_of_finding_is_explained():
    page = (ROOT / "docs/changes.md").read_text(encoding="utf-8")
    assert [kind for kind in TITLES if f"`{kind}`" not in page] == []


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for page in (*PAGES, ROOT / "CHANGELOG.md", *(ROOT / "models").glob("*.md")):
        for link in re.findall(r"\]\((?!https?:)(.+?)\)", page.read_text(encoding="utf-8")):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {link}")
    assert broken == []
