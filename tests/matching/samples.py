"""Small ontologies written as text, and a short way to match them."""

from ontoweld import matching
from ontoweld.ontology.builder import Builder
from ontoweld.ontology.model import Link
from ontoweld.options import Options

SHARED = "bicycle, hammer, kettle, ladder, umbrella, violin"


def build(prefix, names="", common=SHARED):
    """A builder with a class for each `label|synonym|...` of the comma-separated lists."""
    builder = Builder()
    for entry in filter(None, f"{common}, {names}".split(", ")):
        label, *synonyms = entry.split("|")
        builder.entity(prefix + label.replace(" ", "_"), label, synonyms=synonyms)
    return builder


def classes(prefix, parents, disjoint=()):
    """A builder with a class for each key, under the classes that its value lists."""
    builder = Builder()
    for name, above in parents.items():
        builder.entity(prefix + name, name, parents=[prefix + parent for parent in above.split()])
    for one, other in disjoint:
        builder.link(Link.DISJOINT, prefix + one, prefix + other)
    return builder


def align(matcher, source, target, known=None, background=(), **options):
    sides = [side.build() if isinstance(side, Builder) else side for side in (source, target)]
    encoded = [matching.encode(side, matcher) for side in sides]
    return matching.match(*encoded, matcher, Options(**options), known, background)


def pairs(alignment):
    """The labels of the new correspondences, apart from the classes that every sample has."""
    found = {(row.label1, row.label2) for row in alignment if not row.known}
    return found - {(name, name) for name in SHARED.split(", ")}
