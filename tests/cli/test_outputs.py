"""No command replaces an input, or a file that it was not asked to replace."""

import shutil

import numpy as np
import pytest
from safetensors.numpy import save

from ontoweld.inference import weights


def test_an_imported_file_is_an_input(run, here, monkeypatch):
    monkeypatch.setenv("ONTOWELD_FILE_ROOTS", str(here))
    imported = here / "source.ttl"
    before = imported.read_bytes()
    (here / "main.ttl").write_text(
        f"<urn:main> <http://www.w3.org/2002/07/owl#imports> <{imported.as_uri()}> ."
    )
    result = run("match main.ttl target.owl --follow-imports -o source.ttl")
    assert "source.ttl is one of the inputs" in result.err
    assert imported.read_bytes() == before


def test_the_metadata_beside_a_table_is_an_input(run, here):
    (here / "reference.sssom.yml").write_text("license: mine\n")
    result = run("convert reference.sssom.tsv -f sssom -o reference.sssom.yml")
    assert "reference.sssom.yml is one of the inputs" in result.err
    assert (here / "reference.sssom.yml").read_text() == "license: mine\n"


def test_a_file_on_stdin_is_an_input(spawn, here):
    with (here / "reference.sssom.tsv").open("rb") as file:
        result = spawn("convert - -o reference.sssom.tsv", stdin=file)
    assert "reference.sssom.tsv is one of the inputs" in result.err


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("train changes history -o .", "changes.md"),
        ("train changes history -o .", "changes.safetensors"),
        ("train bento data -o .", "bento2020.md"),
        ("train bento data -o out --work .", "bento2020.safetensors"),
        ("train matcher data -o .", "encoder.safetensors"),
        ("train matcher data -o .", "checkpoint/encoder.safetensors"),
    ],
)
def test_training_replaces_no_strangers_file(run, here, line, name):
    (here / name).parent.mkdir(exist_ok=True)
    content = b"# What changed\n" if name.endswith(".md") else save({"weight": np.ones(2)})
    (here / name).write_bytes(content)
    assert run(line).err.startswith(f"error: output: {name} is not a")
    assert (here / name).read_bytes() == content


def test_training_may_replace_earlier_weights_but_not_those_it_starts_from(run, here):
    for name in ("changes.safetensors", "changes.md"):
        shutil.copy(weights.BUNDLED / name, here)
    assert run("train changes history -o .").err.endswith("history: no such folder\n")
    assert "holds the weights to start from" in run("train changes history -o . --fine-tune .").err
