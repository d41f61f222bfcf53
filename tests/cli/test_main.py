import os
import re
import subprocess
import sys
from contextlib import suppress

import pytest

from ontoweld.cli import COMMANDS
from ontoweld.options import Options


def imported(result):
    return set(re.findall(r"\| +(\w+)$", result.err, re.MULTILINE))


def test_the_help_lists_every_command_and_imports_nothing_heavy(spawn):
    result = spawn("--help", python=["-X", "importtime"])
    assert all(f"\n  {name} ".encode() in result.out for name in COMMANDS)
    assert "typer" in imported(result)
    assert not imported(result) & {"torch", "numpy", "pydantic", "rich", "httpx", "lxml"}


def test_an_input_error_does_not_wait_for_torch(spawn, here):
    (here / "page.owl").write_text("<!DOCTYPE html><html><body>Not found</body></html>")
    result = spawn("match source.ttl page.owl", python=["-X", "importtime"])
    assert (result.status, result.out) == (1, b"")
    assert "\nerror: target: " in result.err
    assert not imported(result) & {"torch", "rdflib", "httpx", "fastapi"}


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_its_help(run, command):
    result = run(f"{command} --help")
    assert (result.status, result.err) == (0, "")
    assert result.out.startswith(f"Usage: ontoweld {command}".encode())


def test_every_option_is_a_flag(run):
    text = b"".join(run(f"{name} --help").out for name in ("match", "annotate", "changes")).decode()
    assert [
        name for name in Options.model_fields if f"--{name.replace('_', '-')}" not in text
    ] == []


def test_guesses_are_offered_only_where_there_is_a_release(run):
    offered = {name for name in COMMANDS if b"--apply-guesses" in run(f"{name} --help").out}
    assert offered == {"changes", "evaluate"}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("evaluate . --apply-guesses", "--apply-guesses is for histories"),
        ("match source.ttl gone.owl", "target: cannot read gone.owl: No such file or directory"),
        ("match source.ttl target.owl --threshold 7", "threshold: should be less than or equal"),
        ("match source.ttl target.owl -o no/out.rdf", "output: the folder no does not exist"),
        ("match source.ttl target.owl -o source.ttl", "output: source.ttl is one of the inputs"),
        ("match source.ttl target.owl -o out.xlsx", "output: .xlsx is not written"),
        ("match source.ttl target.owl --url nowhere", "url: expected a URL"),
        ("match source.ttl target.owl --melt -f json", "format: MELT reads only"),
        ("convert reference.sssom.tsv -o ./reference.sssom.tsv", "output: reference.sssom.tsv is"),
        ("convert target.owl", "alignment: this RDF/XML is not an alignment"),
    ],
)
def test_an_error_is_one_line_and_changes_nothing(run, here, line, message):
    before = {path: path.read_bytes() for path in here.iterdir()}
    result = run(line)
    assert (result.status, result.out, result.err.count("\n")) == (1, b"", 1)
    assert result.err.startswith(f"error: {message}")
    assert {path: path.read_bytes() for path in here.iterdir()} == before


def test_a_bad_setting_is_named(run, monkeypatch):
    monkeypatch.setenv("ONTOWELD_MAX_ENTITIES", "many")
    assert run("serve").err.startswith("error: ONTOWELD_MAX_ENTITIES: ")


def test_missing_weights_are_an_error(run, here, monkeypatch):
    monkeypatch.setenv("ONTOWELD_MODELS", str(here))
    result = run("match source.ttl target.owl")
    assert (result.status, result.out) == (1, b"")
    assert "holds no .safetensors file" in result.err


def test_a_files_text_cannot_steer_the_terminal(run, here):
    (here / "a.json").write_text('{"correspondences": [], "warnings": ["\\u001b[2J\\nerror: x"]}')
    assert run("convert a.json").err == "warning:  [2J error: x\n0 correspondences\n"


def test_a_terminal_shows_progress_while_stdout_stays_clean(here):
    pty = pytest.importorskip("pty")
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "ontoweld", "match", "source.ttl", "target.owl"]
    with (here / "out").open("wb") as out:
        environment = os.environ | {"TERM": "xterm"}
        process = subprocess.Popen(command, stdout=out, stderr=terminal, env=environment)
    os.close(terminal)
    shown = b""
    with suppress(OSError):
        while chunk := os.read(screen, 4096):
            shown += chunk
    os.close(screen)
    assert process.wait() == 0
    assert "━" in shown.decode()
    assert re.fullmatch(r"<\?xml[^\x1b]*</rdf:RDF>\n", (here / "out").read_text())
