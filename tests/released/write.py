"""Wrote `0.1.0/`: what a user of that release (commit ddedfac) has on disk.

    python tests/released/write.py CHECKOUT FOLDER

Both the product and the tests' helpers are those of CHECKOUT. A later release gets a folder of
its own; never write an old one again with newer code.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

# A batch knows its inputs by path, size and time, so they lie in the home folder with this time.
INPUT_TIME = 1_700_000_000
FORMATS = ("alignment", "sssom", "json", "turtle")
REVIEW = """\
#curie_map:
#  store: https://example.com/store/
#  ws: https://example.org/workshop#
#mapping_set_id: https://example.org/workshop/review.sssom.tsv
#license: https://www.apache.org/licenses/LICENSE-2.0
subject_id\tpredicate_id\tpredicate_modifier\tobject_id\tmapping_justification\tcomment
ws:Chain\tskos:exactMatch\t\tstore:C1038\tsemapv:UnspecifiedMatching\tgeprüft & <sicher>
ws:SteelFrame\tskos:broadMatch\t\tstore:C1010\tsemapv:UnspecifiedMatching\t
ws:Bell\tskos:exactMatch\tNot\tstore:C1049\tsemapv:UnspecifiedMatching\tanother bell
ws:Dynamo\tskos:exactMatch\t\tsssom:NoTermFound\tsemapv:UnspecifiedMatching\tnot sold
"""
PAIRS = """\
source,target,name,inputAlignment
~/source.ttl,~/target.owl,reviewed,~/review.sssom.tsv
~/source-v2.ttl,~/target.owl
~/late.ttl,~/target.owl,late
"""


def ontoweld(line, status=0, **environment):
    command = [sys.executable, "-m", "ontoweld", *line.split()]
    assert subprocess.run(command, env=os.environ | environment).returncode == status


def write_inputs(examples):
    shutil.copytree(examples, "inputs")
    Path("inputs/review.sssom.tsv").write_text(REVIEW)
    Path("inputs/pairs.csv").write_text(PAIRS)
    Path("inputs/late.ttl").touch()
    for path in Path("inputs").iterdir():
        os.utime(path, (INPUT_TIME, INPUT_TIME))


def write_weights(scratch):
    from tests.training.changes.histories import write_history
    from tests.training.samples import corpus
    from tests.training.test_matcher import packages

    data, vocabularies = corpus(scratch / "data"), packages(scratch / "packages")
    history = write_history(scratch / "tools", snapshots=4)
    ontoweld(
        f"train matcher {data} -o weights --packages {vocabularies} --teacher none --epochs 30"
    )
    shutil.rmtree("weights/checkpoint")
    ontoweld(f"train changes {history} -o weights --members 1", ONTOWELD_MODELS="weights")
    shutil.rmtree("weights/checkpoint", ignore_errors=True)
    ontoweld(f"train matcher {data} -o classifier-alone --stage classifier")
    for snapshot in sorted(history.iterdir())[-2:]:
        shutil.copytree(snapshot, Path("inputs/history", snapshot.name))


def write_alignments():
    pair = "inputs/source.ttl inputs/target.owl"
    Path("alignments").mkdir()
    ontoweld(f"match {pair} --details --top-k 2 -o alignments/detailed.json")
    ontoweld(f"match {pair} --input-alignment inputs/review.sssom.tsv -o alignments/reviewed.json")
    ontoweld(
        f"changes {pair} inputs/reference.sssom.tsv --new-source inputs/source-v2.ttl"
        " -o alignments/adapted.sssom.tsv"
    )
    ontoweld("convert alignments/adapted.sssom.tsv -o alignments/adapted.json")
    Path("alignments/adapted.sssom.tsv").unlink()


def write_batch():
    """The pair `late` fails, as its source is still empty."""
    line = "batch inputs/pairs.csv -o batch --format sssom --threshold 0.6"
    ontoweld(line, status=1, HOME=str(Path("inputs").resolve()), ONTOWELD_MODELS="weights")


def write_results(scratch):
    """The service's folder, and in `jobs.json` what it said of each job after a restart."""
    from tests.service.server import running, until

    def read(**names):
        return {field: Path("inputs", name).read_bytes() for field, name in names.items()}

    def start(route, files):
        return server.client.post(route, files=files, headers={"Prefer": "respond-async"}).json()

    def start_a_long_one():
        terms = "id,label\n" + "".join(f"T:{n},part {n} of kit {n % 97}\n" for n in range(100_000))
        job = start("/match", pair | {"source": terms.encode()})
        until(lambda: server.client.get(job["url"]).json()["status"] == "running")
        return job

    pair, folder = read(source="source.ttl", target="target.owl"), Path("results").resolve()
    release = pair | read(alignment="reference.sssom.tsv", newSource="source-v2.ttl")
    with running(scratch, results=folder) as server:
        jobs = {name: server.ended(start(f"/match?format={name}", pair)) for name in FORMATS}
        jobs["changes"] = server.ended(start("/changes", release))
        jobs["failed"] = server.ended(start("/match", pair | {"target": b"@prefix broken"}))
        server.client.delete((cancelled := start_a_long_one())["url"])
        jobs["cancelled"] = server.ended(cancelled)
        jobs["interrupted"] = start_a_long_one()  # Leaving this block kills the service.
    with running(scratch, results=shutil.copytree(folder, scratch / "results")) as server:
        said = {name: server.client.get(f"/jobs/{job['id']}").json() for name, job in jobs.items()}
    Path("jobs.json").write_text(json.dumps(said, indent=1).replace(server.url, "") + "\n")


if __name__ == "__main__":
    checkout, output = (Path(name).resolve() for name in sys.argv[1:])
    sys.path[:0] = [str(checkout), str(checkout / "app")]
    os.environ |= {"PYTHONPATH": str(checkout / "app"), "ONTOWELD_DEVICE": "cpu"}
    output.mkdir()
    os.chdir(output)
    with tempfile.TemporaryDirectory() as temporary:
        write_inputs(checkout / "examples")
        write_weights(Path(temporary))
        write_alignments()
        write_batch()
        write_results(Path(temporary))
