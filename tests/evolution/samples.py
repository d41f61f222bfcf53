"""Small ontologies and releases, written in a line each."""

import numpy as np

from ontoweld.alignment.model import Alignment, Correspondence
from ontoweld.evolution.diff import Diff
from ontoweld.evolution.release import Release
from ontoweld.evolution.rematch import Rematch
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


def scored(release, probabilities=None):
    """What a matcher that gives these pairs these probabilities would say."""
    probabilities = probabilities or {}
    ends = release.nodes((row.entity1, row.entity2) for row in map(pair, probabilities))
    values = np.array(list(probabilities.values()), np.float32)
    old = {short(row) for row in release.asserted}
    known = np.array([text in old for text in probabilities], bool)
    return Rematch(*ends.T, values, values, values > 0.95, known, release.fresh, 0.5)


def node(release, name):
    return next(i for i, iri in enumerate(release.iris) if iri in (S + name, T + name))
