"""Time and peak memory of reading an ontology, by syntax and size.

    python -m benchmarks.reading                      # generated files of 4, 40 and 400 MB
    python -m benchmarks.reading --files a.owl b.obo  # your own

Each file is read in a fresh process. Times are CPU seconds, and memory is the peak above that of
the process before it reads.
"""

import argparse
import random
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from string import Template, ascii_lowercase
from typing import NamedTuple

from ontoweld.io.documents import Document
from ontoweld.ontology import read
from ontoweld.ontology.identifiers import OBO, OIO, OWL, RDF, RDFS
from ontoweld.settings import Settings

NAMESPACES = {"obo": OBO, "oio": OIO, "owl": OWL, "rdf": RDF, "rdfs": RDFS}
XMLNS = " ".join(f'xmlns:{name}="{iri}"' for name, iri in NAMESPACES.items())
TEXTS = {
    "label": "rdfs:label",
    "exact": "oio:hasExactSynonym",
    "related": "oio:hasRelatedSynonym",
    "definition": "obo:IAO_0000115",
}


def annotations(pattern: str) -> str:
    """The pattern once for each text, with its property in place of `%p` or `%P` (in full)."""
    parts = []
    for key, name in TEXTS.items():
        prefix, local = name.split(":")
        filled = pattern.replace("%p", name).replace("%P", NAMESPACES[prefix] + local)
        parts.append(filled.replace("%t", f"${key}"))
    return "".join(parts)


class Syntax(NamedTuple):
    opening: str
    term: str
    """A class with a label, two synonyms, a definition, a parent and a whole that it is part of."""
    closing: str = ""
    separator: str = ""
    share: float = 1.0
    """Of each size, for a syntax whose own limit is lower."""


RDF_XML = Syntax(
    f"<rdf:RDF {XMLNS}>\n",
    f'<owl:Class rdf:about="{OBO}T_$n">\n'
    + annotations("  <%p>%t</%p>\n")
    + f'  <rdfs:subClassOf rdf:resource="{OBO}T_$parent"/>\n  <rdfs:subClassOf><owl:Restriction>'
    f'<owl:onProperty rdf:resource="{OBO}BFO_0000050"/><owl:someValuesFrom '
    f'rdf:resource="{OBO}T_$whole"/></owl:Restriction></rdfs:subClassOf>\n</owl:Class>\n',
    "</rdf:RDF>\n",
)
SYNTAXES = {
    "RDF/XML": RDF_XML,
    "RDF/XML, Latin-1": RDF_XML._replace(
        opening='<?xml version="1.0" encoding="ISO-8859-1"?>' + RDF_XML.opening
    ),
    "Turtle": Syntax(
        "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in NAMESPACES.items()),
        "obo:T_$n a owl:Class ;\n"
        + annotations('  %p "%t" ;\n')
        + "  rdfs:subClassOf obo:T_$parent, [ a owl:Restriction ; "
        "owl:onProperty obo:BFO_0000050 ; owl:someValuesFrom obo:T_$whole ] .\n",
    ),
    "N-Triples": Syntax(
        "",
        f"<{OBO}T_$n> <{RDF}type> <{OWL}Class> .\n"
        + annotations(f'<{OBO}T_$n> <%P> "%t" .\n')
        + f"<{OBO}T_$n> <{RDFS}subClassOf> <{OBO}T_$parent> .\n"
        f"<{OBO}T_$n> <{RDFS}subClassOf> _:r$n .\n_:r$n <{OWL}onProperty> <{OBO}BFO_0000050> .\n"
        f"_:r$n <{OWL}someValuesFrom> <{OBO}T_$whole> .\n",
    ),
    "JSON-LD": Syntax(
        '{"@context": ' + str(NAMESPACES).replace("'", '"') + ', "@graph": [',
        '{"@id": "obo:T_$n", "@type": "owl:Class", '
        + annotations('"%p": "%t", ')
        + '"rdfs:subClassOf": [{"@id": "obo:T_$parent"}, {"owl:onProperty": '
        '{"@id": "obo:BFO_0000050"}, "owl:someValuesFrom": {"@id": "obo:T_$whole"}}]}',
        "]}",
        ",\n",
    ),
    "OWL/XML": Syntax(
        f'<Ontology xmlns="{OWL}"><Prefix name="oio" IRI="{OIO}"/><Prefix name="obo" IRI="{OBO}"/>',
        f'<Declaration><Class IRI="{OBO}T_$n"/></Declaration>\n'
        + annotations(
            '<AnnotationAssertion><AnnotationProperty abbreviatedIRI="%p"/>'
            f"<IRI>{OBO}T_$n</IRI><Literal>%t</Literal></AnnotationAssertion>\n"
        )
        + f'<SubClassOf><Class IRI="{OBO}T_$n"/><Class IRI="{OBO}T_$parent"/></SubClassOf>\n'
        f'<SubClassOf><Class IRI="{OBO}T_$n"/><ObjectSomeValuesFrom><ObjectProperty '
        f'IRI="{OBO}BFO_0000050"/><Class IRI="{OBO}T_$whole"/></ObjectSomeValuesFrom></SubClassOf>',
        "</Ontology>",
    ),
    "functional": Syntax(
        "".join(f"Prefix({name}:=<{iri}>)\n" for name, iri in NAMESPACES.items()) + "Ontology(\n",
        "Declaration(Class(obo:T_$n))\n"
        + annotations('AnnotationAssertion(%p obo:T_$n "%t")\n')
        + "SubClassOf(obo:T_$n obo:T_$parent)\n"
        "SubClassOf(obo:T_$n ObjectSomeValuesFrom(obo:BFO_0000050 obo:T_$whole))\n",
        ")",
    ),
    "OBO": Syntax(
        "format-version: 1.4\n",
        '\n[Term]\nid: T:$n\nname: $label\ndef: "$definition" []\nsynonym: "$exact" EXACT []\n'
        'synonym: "$related" RELATED []\nis_a: T:$parent\nrelationship: BFO:0000050 T:$whole\n',
    ),
    "OBO Graphs": Syntax(
        '{"graphs": [',
        f'{{"nodes": [{{"id": "{OBO}T_$n", "type": "CLASS", "lbl": "$label", "meta": '
        '{"definition": {"val": "$definition"}, "synonyms": [{"pred": "hasExactSynonym", '
        '"val": "$exact"}, {"pred": "hasRelatedSynonym", "val": "$related"}]}}], "edges": ['
        f'{{"sub": "{OBO}T_$n", "pred": "is_a", "obj": "{OBO}T_$parent"}}, '
        f'{{"sub": "{OBO}T_$n", "pred": "{OBO}BFO_0000050", "obj": "{OBO}T_$whole"}}]}}',
        "]}",
        ",\n",
    ),
    "table": Syntax(
        "id\tlabel\tsynonyms\tdefinition\tparent\tpart of\n",
        "T:$n\t$label\t$exact|$related\t$definition\tT:$parent\tT:$whole\n",
        share=0.5,
    ),
}


def generate(path: Path, syntax: Syntax, size: float, most: int = 10**9) -> None:
    rng = random.Random(0)
    words = ["".join(rng.choices(ascii_lowercase, k=rng.randint(3, 11))) for _ in range(20_000)]
    definitions = [" ".join(rng.choices(words, k=30)) for _ in range(1000)]
    term = Template(syntax.term)
    with path.open("w") as file:
        written, number = file.write(syntax.opening), 0
        while written < size * syntax.share and number < most:
            names = {key: " ".join(rng.choices(words, k=4)) for key in TEXTS}
            names["definition"] = rng.choice(definitions)
            text = term.substitute(names, n=number, parent=number // 5, whole=number // 7)
            written += file.write((syntax.separator if number else "") + text)
            number += 1
        file.write(syntax.closing)


def peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def measure(path: Path, repeats: int) -> tuple[int, float, float]:
    settings, before, seconds = Settings(), peak_megabytes(), []
    for _ in range(repeats):
        started = time.process_time()
        entities = len(read(Document("source", path), settings=settings))
        seconds.append(time.process_time() - started)
    return entities, min(seconds), peak_megabytes() - before


def report(name: str, path: Path) -> None:
    megabytes = path.stat().st_size / 1e6
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        entities, seconds, peak = pool.submit(measure, path, 5 if megabytes < 12 else 1).result()
    print(f"| {name} | {megabytes:.2f} | {entities:,} | {seconds:.3f} | {peak:,.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--megabytes", type=float, nargs="+", default=[4, 40, 400])
    parser.add_argument("--syntax", choices=SYNTAXES, nargs="+", default=list(SYNTAXES))
    parser.add_argument("--files", type=Path, nargs="+")
    arguments = parser.parse_args()
    print("| File | MB | Entities | CPU seconds | Peak MB |\n|---|---|---|---|---|")
    if arguments.files:
        for path in arguments.files:
            report(str(path), path)
        return
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "ontology"
        for name in arguments.syntax:
            for megabytes in arguments.megabytes:
                generate(path, SYNTAXES[name], megabytes * 1e6)
                report(name, path)


if __name__ == "__main__":
    main()
