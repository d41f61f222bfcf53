"""What a fresh process loads, and what it says when an extra is not installed."""

import shutil
import subprocess
import sys

import pytest

SERVE = """
import sys
from fastapi.testclient import TestClient
import ontoweld, ontoweld.batch
from ontoweld.cli import annotate, batch, changes, check, convert, match, serve
from ontoweld.service import create_app
from ontoweld.settings import Settings

def post(route, **names):
    files = {field: open(name, "rb") for field, name in names.items()}
    client.post(route, files=files).raise_for_status()

def report():
    loaded = {".".join(name.split(".")[1:3]) for name in sys.modules if name[:9] == "ontoweld."}
    print(*sorted(n for n in loaded if n.startswith(("baselines", "evaluation", "training"))))

with TestClient(create_app(Settings(results=sys.argv[1]))) as client:
    pair = {"source": "source.ttl", "target": "target.owl"}
    post("/match", **pair)
    post("/changes", **pair, alignment="reference.sssom.tsv", newSource="source-v2.ttl")
    post("/annotate", source="terms.csv", target="target.owl")
    post("/check", **pair, alignment="reference.sssom.tsv")
    post("/convert", alignment="reference.sssom.tsv")
    ontoweld.match(*pair.values())
    report()
    post("/match?method=bento2020", **pair)
    report()
"""

WITHOUT_EXTRAS = """
import sys
sys.modules.update(dict.fromkeys(["ray", "sklearn", "pykeen", "gensim"]))
from ontoweld.cli import main
main()
"""


def python(code, *arguments, cwd):
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)


def test_serving_loads_a_baseline_only_when_a_request_names_it(examples, tmp_path):
    done = python(SERVE, tmp_path, cwd=examples)
    assert done.stdout.splitlines() == ["", "baselines baselines.bento"], done.stderr


@pytest.mark.parametrize(
    ("line", "extra"),
    [
        ("batch pairs.csv -o out --ray 127.0.0.1:1", "ray"),
        ("evaluate history --baseline all", "baselines"),
        ("evaluate history --baseline transe:rf", "baselines"),
        ("evaluate history --baseline rdf2vec", "baselines"),
    ],
)
def test_a_missing_extra_is_named(examples, tmp_path, line, extra):
    (tmp_path / "pairs.csv").write_text(f"{examples}/source.ttl,{examples}/target.owl\n")
    for date in ("2025-01-01", "2026-01-01"):
        folder = shutil.copytree(examples, tmp_path / "history" / date)
        (folder / "reference.sssom.tsv").rename(folder / "alignment.tsv")
    done = python(WITHOUT_EXTRAS, *line.split(), cwd=tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert f"ontoweld[{extra}]" in done.stderr


@pytest.mark.parametrize(
    "command", ["match", "annotate", "changes", "check", "convert", "batch", "serve"]
)
def test_a_commands_help_waits_for_no_parser_or_model(tmp_path, command):
    code = (
        "import atexit, sys; from ontoweld.cli import main\n"
        "atexit.register(lambda: print({'numpy', 'torch', 'lxml', 'httpx'} & set(sys.modules)))\n"
        "main()"
    )
    assert python(code, command, "--help", cwd=tmp_path).stdout.endswith("\nset()\n")
