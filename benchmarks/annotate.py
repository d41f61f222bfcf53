"""The speed of annotating, beside text2term, against a vocabulary of about 30,000 classes.

    python -m benchmarks.annotate DATA --text2term OTHER_VENV/bin/python --write

Run it from the root of the checkout, on Linux. text2term is best installed in an environment of its
own. It gets a local file without imports, and is stopped if it tries to reach the network.
"""

import argparse
import http.client
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

import psutil
from benchmarks.pages import DOCS, publish, table
from tests.service.server import running

from ontoweld import ontology
from ontoweld.io.files import require_document
from ontoweld.ontology.identifiers import OIO, OWL, RDF, RDFS
from ontoweld.ontology.model import Link, Ontology, Scope

VOCABULARY = ("uberon", "zfa")
LOOKUPS, SHORT, LONG, LONGEST = 300, 1000, 20_000, 100_000

_OFFLINE = """
import json, sys, time
def offline(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        raise SystemExit(f"text2term tried to reach the network: {event}")
sys.addaudithook(offline)
import text2term
terms, vocabulary = sys.argv[1:]
"""
_TEXT2TERM_COMMAND = f"""{_OFFLINE}
text2term.map_terms(terms, vocabulary, output_file="theirs.csv", save_mappings=True)
"""
_TEXT2TERM_WARM = f"""{_OFFLINE}
text2term.cache_ontology(vocabulary, "cached")
terms = open(terms, encoding="utf-8").read().splitlines()
for some in (terms[:1], terms[1:2], terms):
    started = time.perf_counter(), time.process_time()
    text2term.map_terms(some, "cached", use_cache=True).to_csv()
    print(json.dumps([time.perf_counter() - started[0], time.process_time() - started[1]]))
"""
_OURS_WARM = """
import json, sys, time, ontoweld
ontoweld.annotate(["heart"], sys.argv[2])
started = time.perf_counter(), time.process_time()
ontoweld.annotate(*sys.argv[1:]).write("table")
print(json.dumps([time.perf_counter() - started[0], time.process_time() - started[1]]))
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float = 0


def write_vocabulary(parts: Sequence[Ontology], path: Path) -> int:
    """As RDF/XML, which both read: labels, exact synonyms and parents. Gives the classes' count."""
    classes = {}
    for part in parts:
        for entity, iri in enumerate(part.iris):
            lines = [f"<owl:Class rdf:about={quoteattr(iri)}>"]
            for name in range(*part.name_starts[entity : entity + 2]):
                tag = {Scope.LABEL: "rdfs:label", Scope.EXACT: "oio:hasExactSynonym"}
                if element := tag.get(part.names.scope[name]):
                    lines.append(f"<{element}>{escape(part.names.text[name])}</{element}>")
            for parent in part.linked(Link.PARENT, entity):
                lines.append(f"<rdfs:subClassOf rdf:resource={quoteattr(part.iris[parent])}/>")
            if not (part.deprecated[entity] or part.kinds[entity]):
                classes[iri] = "".join([*lines, "</owl:Class>\n"])
    path.write_text(
        f'<?xml version="1.0"?>\n<rdf:RDF xmlns:rdf="{RDF}" xmlns:rdfs="{RDFS}" xmlns:owl="{OWL}"'
        f' xmlns:oio="{OIO}">\n<owl:Ontology rdf:about="https://example.org/vocabulary"/>\n'
        f"{''.join(classes.values())}</rdf:RDF>\n",
        encoding="utf-8",
    )
    return len(classes)


def messy_terms(names: Sequence[str], count: int) -> list[str]:
    """Distinct terms: names as they are, or with a typo, capitals, a code or another order."""
    chance, terms = random.Random(0), dict[str, None]()
    while len(terms) < count:
        name = " ".join(chance.choice(names).split())
        at, (head, _, last) = chance.randrange(len(name)), name.rpartition(" ")
        typo, inverted = name[:at] + name[at + 1 :], f"{last}, {head}".rstrip(", ")
        term = chance.choice([name, name.upper(), typo, typo, inverted, f"K{at:02} {name}"])
        if term[:1].isalpha():
            terms[term.strip()] = None
    return list(terms)


def process(words: Sequence[object], folder: Path) -> tuple[Cost, list[str]]:
    """What a whole process costs, and the lines that it prints."""
    started = time.perf_counter()
    with tempfile.TemporaryFile("w+") as printed:
        child = subprocess.Popen(list(map(str, words)), cwd=folder, stdout=printed, stderr=printed)
        _, status, usage = os.wait4(child.pid, 0)
        printed.seek(0)
        lines = printed.read().splitlines()
    if status:
        raise SystemExit("\n".join(lines[-10:]))
    cpu = usage.ru_utime + usage.ru_stime
    return Cost(time.perf_counter() - started, cpu, usage.ru_maxrss / 977), lines


def warm(python: object, script: str, terms: Path, vocabulary: Path) -> list[Cost]:
    _, lines = process([python, "-c", script, terms, vocabulary], terms.parent)
    return [Cost(*json.loads(line)) for line in lines if line.startswith("[")]


def served(terms: Sequence[str], long_list: Path, vocabulary: Path) -> tuple[Cost, Cost]:
    """One term a request, by the median time and the server's mean CPU time; then a whole list."""
    with running(vocabulary.parent) as server:
        stored = server.client.post("/vocabularies", files={"target": vocabulary.read_bytes()})
        target, worker = stored.json()["target"], psutil.Process(server.process.pid)
        connection = http.client.HTTPConnection(server.url.removeprefix("http://"))

        def look_up(term: str) -> float:
            body, started = json.dumps({"source": [term], "target": target}), time.perf_counter()
            connection.request("POST", "/annotate", body, {"Content-Type": "application/json"})
            if "summary" not in json.loads(answer := connection.getresponse().read()):
                raise SystemExit(answer.decode())
            return time.perf_counter() - started

        look_up("haert")
        before = sum(worker.cpu_times()[:2])
        seconds = statistics.median(map(look_up, terms))
        between, started = sum(worker.cpu_times()[:2]), time.perf_counter()
        fields = {"files": {"source": long_list.read_bytes()}, "data": {"target": target}}
        server.client.post("/annotate?format=table", timeout=None, **fields).raise_for_status()
        whole = Cost(time.perf_counter() - started, sum(worker.cpu_times()[:2]) - between)
        return Cost(seconds, (between - before) / len(terms)), whole


def rate(cost: Cost) -> str:
    return f"{LONG / cost.seconds:,.0f} ({LONG / cost.cpu_seconds:,.0f})"


def compared(data: Path, text2term: Path | None, folder: Path) -> str:
    parts = [ontology.read(require_document(data / "corpus/ontologies", n)) for n in VOCABULARY]
    classes = write_vocabulary(parts, vocabulary := folder / "vocabulary.owl")
    terms = messy_terms([name for part in parts for name in part.names.text], LONGEST)
    lists = {count: folder / f"{count}.txt" for count in (SHORT, LONG, LONGEST)}
    for count, path in lists.items():
        path.write_text("\n".join(terms[:count]), encoding="utf-8")

    def commands(*start: object, end: Sequence[str] = ()) -> list[Cost]:
        counts = SHORT, SHORT, LONGEST
        *short, longest = (process([*start, lists[n], vocabulary, *end], folder)[0] for n in counts)
        return [min(short), longest]

    single, over_http = served(terms[:LOOKUPS], lists[LONG], vocabulary)
    results = {
        "Ontoweld": [
            single,
            *warm(sys.executable, _OURS_WARM, lists[LONG], vocabulary),
            *commands(sys.executable, "-m", "ontoweld", "annotate", end=["-o", "ours.csv"]),
        ]
    }
    if text2term:
        results["text2term"] = [
            *warm(text2term, _TEXT2TERM_WARM, lists[LONG], vocabulary)[1:],
            *commands(text2term, "-c", _TEXT2TERM_COMMAND),
        ]
    columns = [
        [
            f"{one.seconds * 1000:,.1f} ({one.cpu_seconds * 1000:,.1f})",
            rate(long),
            rate(over_http) if name == "Ontoweld" else "no service",
            f"{cold.seconds:.1f} ({cold.cpu_seconds:.1f})",
            f"{longest.seconds:.0f} ({longest.cpu_seconds:.0f})",
            f"{longest.megabytes:,.0f}",
        ]
        for name, (one, long, cold, longest) in results.items()
    ]
    figures = [
        "One term, vocabulary cached, ms",
        f"Terms a second, {LONG:,} terms, vocabulary cached, in Python",
        "The same over HTTP",
        f"The cold command, {SHORT:,} terms, s",
        f"The cold command, {LONGEST:,} terms, s",
        "Its peak memory, MB",
    ]
    return table([f"Against {classes:,} classes", *results], zip(figures, *columns, strict=True))


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--text2term", type=Path, help="a Python that can import it")
    parser.add_argument("--write", action="store_true", help="put the table into the docs")
    given = parser.parse_args(arguments)
    with tempfile.TemporaryDirectory() as folder:
        python = given.text2term and given.text2term.absolute()
        text = compared(given.data, python, Path(folder))
    publish("annotate-speed", text, DOCS / "performance.md" if given.write else None)


if __name__ == "__main__":
    main()
