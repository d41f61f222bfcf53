"""Small ontologies with properties, of which the public training data has almost none.

The files in `cases/` are model-written and model-labelled. Each holds several ontologies of one
domain, an entity a line. Entities with the same `=key` are equivalent, and a `?` line
names two on which curators could disagree:

    ? hotel:Guest inn:Customer
    ## hotel
    c Guest =guest < Person,Customer
    o hasBooking =guest-booking Guest > Reservation ~ madeBy
    d hasName - > string
"""

import re
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

from ontoweld.alignment.model import Correspondence
from ontoweld.errors import ParseError
from ontoweld.ontology.builder import Builder
from ontoweld.ontology.model import Kind, Link, Ontology
from ontoweld.training.corpus import Task, numbered

TRACK = "written"
CASES = Path(__file__).with_name("cases")

_KINDS = {"c": Kind.CLASS, "o": Kind.OBJECT_PROPERTY, "d": Kind.DATA_PROPERTY}
_LINE = re.compile(
    r"(?P<kind>[cod]) (?P<name>\S+)(?: =(?P<key>\S+))?(?: < (?P<parent>\S+))?"
    r"(?: (?P<domain>\S+) > (?P<range>\S+))?(?: ~ (?P<inverse>\S+))?"
)


def _iri(title: str, name: str) -> str:
    return f"urn:example:{title}#{name}"


def _ontology(section: str, path: Path) -> tuple[str, Ontology, dict[str, int]]:
    title, *lines = filter(None, section.splitlines())
    builder, keyed = Builder(), {}
    for line in lines:
        if not (found := _LINE.fullmatch(line.strip())):
            raise ParseError(f"not an entity: {line!r}", str(path))
        iri = _iri(title, found["name"])
        builder.entity(iri, kind=_KINDS[found["kind"]])
        if found["key"]:
            keyed[found["key"]] = iri
        for link in (Link.PARENT, Link.DOMAIN, Link.RANGE, Link.INVERSE):
            for other in (found[link] or "").split(","):
                builder.link(link, iri, _iri(title, other))
    ontology = builder.build()
    return title, ontology, {key: ontology.index[iri] for key, iri in keyed.items()}


def written_tasks(folder: Path = CASES) -> Iterator[Task]:
    """Every pair of ontologies within each file."""
    for path in sorted(folder.glob("*.txt")):
        head, *sections = path.read_text(encoding="utf-8").split("\n## ")
        doubtful = [
            [_iri(*end.split(":")) for end in line.split()[1:]]
            for line in head.splitlines()
            if line.startswith("? ")
        ]
        ontologies = [_ontology(section, path) for section in sections]
        for (name1, one, keys1), (name2, two, keys2) in combinations(ontologies, 2):
            pairs = sorted((keys1[key], keys2[key]) for key in keys1.keys() & keys2.keys())
            rows = [Correspondence(*ends) for a, b in doubtful for ends in ((a, b), (b, a))]
            unsure = sorted(set(numbered(rows, one, two)) - set(pairs))
            yield Task(TRACK, f"{path.stem}/{name1}-{name2}", one, two, pairs, True, unsure)
