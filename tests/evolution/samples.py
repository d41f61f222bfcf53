"""Small ontologies and releases, written in a line each."""

import numpy as np

from ontoweld.alignment.model import Alignment, Correspondence
from ontoweld.evolution.diff import Diff
from ontoweld.evolution.graph import build_graph
from ontoweld.evolution.proposals import Proposer
from ontoweld.evolution.release import Release
from ontoweld.evolution.rematch import Rematch
from ontoweld.evolution.rows import row_evidence
from ontoweld.matching.differences.kinds import Difference
from ontoweld.ontology.builder import Builder
from ontoweld.ontology.model import Link

S, T = "https://example.org/s/", "https://example.org/t/"


def onto(prefix, names="", **details):
    """`names` are plain entities; each of `details` is one with `Builder.entity`'s arguments."""
    builder = Builder()
    for name, given in ({name: {} for name in names.split()} | details).items():
        given = dict(given)
        for key, link in (("replaced_by", Link.REPLACED_BY), ("uses", Link.OTHER)):
            for other in given.pop(key, "").split():
                builder.link(link, prefix + name, prefix + other)
        for key in ("parents", "merged", "consider"):
            given[key] = [prefix + other for other in given.get(key, "").split()]
        builder.entity(prefix + name, given.pop("label", name), **given)
    return builder.build()


def dead(replaced_by="", consider=""):
    return {"deprecated": True, "replaced_by": replaced_by, "consider": consider}


def pair(text, **fields):
    one, two = text.split("=")
    return Correspondence(S + one, T + two, **fields)


def aligned(*rows):
    return Alignment([pair(row) if isinstance(row, str) else row for row in rows])


def short(row):
    return row and f"{row.entity1.removeprefix(S)}={row.entity2.removeprefix(T)}"


def release_of(old, new, *rows, target=None, new_target=None):
    target = target or onto(T, "x y z")
    return Release(Diff(old, new), Diff(target, new_target or target), aligned(*rows))


def scored(release, probabilities=None, difference=Difference.SIBLING):
    """What a matcher that gives these pairs these probabilities would say.

    The unlikely ones have this `difference`.
    """
    probabilities = probabilities or {}
    ends = release.nodes((row.entity1, row.entity2) for row in map(pair, probabilities))
    values = np.array(list(probabilities.values()), np.float32)
    old = {short(row) for row in release.asserted}
    known = np.array([text in old for text in probabilities], bool)
    differences = np.where(values < 0.5, difference, Difference.SYNONYM)
    return Rematch(*ends.T, values, values, values > 0.95, differences, known, release.fresh, 0.5)


def graph_of(release, probabilities=None):
    matches = scored(release, probabilities)
    return build_graph(release, matches, row_evidence(release, matches))


def proposed(release, matches, options, removal=0.0):
    """The proposals, if the model gives every intact row this probability of being taken out."""
    rows = row_evidence(release, matches)
    return Proposer(release, matches, options).propose(rows, removal * rows.intact)


def node(release, name):
    return next(i for i, iri in enumerate(release.iris) if iri in (S + name, T + name))
