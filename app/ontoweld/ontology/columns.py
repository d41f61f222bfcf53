"""From facts about numbered nodes to an `Ontology`, in an order independent of the file's."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontoweld.ontology.arrays import Flags, Nodes, incidence, number, stable_order
from ontoweld.ontology.graph import NO_PAIRS, Literals
from ontoweld.ontology.identifiers import local_name
from ontoweld.ontology.model import Kind, Link, Names, Ontology, Scope

NO_KIND = len(Kind)
_SYMMETRIC = (Link.EQUIVALENT, Link.DISJOINT, Link.INVERSE)
# A text given under several scopes keeps the last of these. OBO gives every abbreviation a scope
# as well, so that mark must outweigh it.
_PRECEDENCE = (
    Scope.BROAD, Scope.NARROW, Scope.RELATED, Scope.EXACT, Scope.ABBREVIATION, Scope.LOCAL_NAME,
    Scope.LABEL,
)  # fmt: skip
NamePart = tuple[str, Literals]
"""The IRI of a property, or nothing if it is not known, and the names that it gives."""


@dataclass
class Facts:
    """All by node number. Whatever concerns a node that is not an entity is dropped."""

    iris: Sequence[str]
    kinds: NDArray[np.int8]
    """`NO_KIND` for a node that is not an entity."""
    deprecated: Flags
    names: Mapping[Scope, Sequence[NamePart]]
    definitions: Mapping[int, str]
    links: Mapping[Link, Sequence[Nodes]]
    values: Mapping[int, Sequence[str]] = field(default_factory=dict)
    merged: Mapping[str, int] = field(default_factory=dict)
    outside_successors: Iterable[tuple[str, str]] = ()
    consider: Iterable[tuple[str, str]] = ()
    """These two are pairs of IRIs, which need not be entities."""
    cross_references: Mapping[int, Sequence[str]] = field(default_factory=dict)
    versions: Sequence[str] = ()
    gap: str = ""
    non_entities: frozenset[str] = frozenset()


def assemble(
    facts: Facts, iri: str, syntax: str, prefixes: Mapping[str, str], warnings: Sequence[str]
) -> Ontology:
    order = sorted(np.flatnonzero(facts.kinds != NO_KIND).tolist(), key=facts.iris.__getitem__)
    nodes = np.array(order, np.intp)
    entity = np.full(len(facts.iris), -1, np.intp)
    entity[nodes] = np.arange(len(nodes))
    iris = [facts.iris[node] for node in order]

    def by_entity(texts: Mapping[int, Sequence[str]]) -> dict[int, Sequence[str]]:
        kept = sorted((int(entity[node]), node) for node in texts if entity[node] >= 0)
        return {place: sorted(set(texts[node])) for place, node in kept}

    return Ontology(
        iris=iris,
        kinds=facts.kinds[nodes],
        deprecated=facts.deprecated[nodes],
        names=_names(facts.names, entity, iris),
        definitions=[facts.definitions.get(node, "") for node in order],
        links={link: _matrix(link, facts.links.get(link, ()), entity, len(iris)) for link in Link},
        values=by_entity(facts.values),
        merged={old: int(entity[n]) for old, n in sorted(facts.merged.items()) if entity[n] >= 0},
        outside_successors=_by_first(facts.outside_successors),
        consider=_by_first(facts.consider),
        cross_references=by_entity(facts.cross_references),
        iri=iri,
        syntax=syntax,
        prefixes=prefixes,
        warnings=tuple(warnings),
        versions=facts.versions,
        gap=facts.gap,
        non_entities=facts.non_entities,
    )


def _by_first(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    grouped: dict[str, list[str]] = {}
    for first, second in sorted(set(pairs)):
        grouped.setdefault(first, []).append(second)
    return grouped


def language_order(tag: str) -> tuple[bool, str]:
    """Sorts no language and English first."""
    return tag.partition("-")[0] not in ("", "en"), tag


def clean_language(tag: str | None) -> str:
    return (tag or "").strip().lower().replace("_", "-")


def clean_texts(texts: Sequence[str]) -> list[str]:
    """Without the layout that a syntax or an operating system adds."""
    stripped = list(map(str.strip, texts))
    if "\r" in "".join(stripped):
        return [text.replace("\r\n", "\n") for text in stripped]
    return stripped


def _names(found: Mapping[Scope, Sequence[NamePart]], entity: Nodes, iris: Sequence[str]) -> Names:
    """The distinct names in the order of `Names`. `entity` is each node's number, or -1."""
    parts = [(scope, part) for scope in _PRECEDENCE for _, part in found.get(scope, ())]
    given_by = [iri for scope in _PRECEDENCE for iri, _ in found.get(scope, ())]
    properties, codes = number(["", *given_by])
    written = list(chain.from_iterable(part.languages for _, part in parts))
    tags = sorted({"", *map(clean_language, set(written))}, key=language_order)
    position = {tag: place for place, tag in enumerate(tags)}
    rank = {tag: position[clean_language(tag)] for tag in set(written)}

    texts = clean_texts(list(chain.from_iterable(part.texts for _, part in parts)))
    owners = entity[np.fromiter(chain.from_iterable(part.nodes for _, part in parts), np.intp)]
    owners[~np.fromiter(map(bool, texts), bool, len(texts))] = -1
    ranks = np.fromiter(map(rank.__getitem__, written), np.intp, len(texts))
    scopes = np.repeat(np.array([s for s, _ in parts], np.int8), [len(p.texts) for _, p in parts])

    labelled = np.zeros(len(iris), bool)
    labelled[owners[(owners >= 0) & (scopes <= Scope.LOCAL_NAME.value)]] = True
    bare = np.flatnonzero(~labelled)
    texts += [unquote(local_name(iris[n])).strip() or iris[n] for n in bare.tolist()]
    owners, ranks = np.append(owners, bare), np.append(ranks, np.zeros_like(bare))
    codes = np.repeat(np.r_[codes[1:], 0], [*(len(part.texts) for _, part in parts), len(bare)])
    scopes = np.append(scopes, np.full(len(bare), Scope.LOCAL_NAME, np.int8))

    # Within one entity and language, a 64-bit hash stands for the text.
    rows = np.flatnonzero(owners >= 0)
    hashes = np.fromiter(map(hash, texts), np.int64, len(texts))[rows]
    slots = (owners * len(tags) + ranks)[rows]
    order = stable_order(hashes)
    order = order[stable_order(slots[order])]
    last = (np.diff(slots[order], append=-1) != 0) | (np.diff(hashes[order], append=0) != 0)
    rows, codes_in_order = rows[order[last]], codes[rows[order]]
    # The mark of an abbreviation has no property, so it takes that of the synonym which it marks.
    marks = (codes[rows] == 0) & ~np.roll(last, 1)[last]
    codes[rows[marks]] = np.roll(codes_in_order, 1)[last][marks]

    keys = ((owners * len(Scope) + scopes) * len(tags) + ranks)[rows]
    order = stable_order(keys)
    rows = rows[order]
    texts, codes = [texts[row] for row in rows.tolist()], codes[rows]
    edges = np.flatnonzero(np.diff(keys[order], prepend=-1, append=-1))
    tied = np.diff(edges) > 1
    changes = np.flatnonzero((np.diff(codes) != 0) & (np.diff(keys[order]) == 0))
    for group in np.unique(np.searchsorted(edges, changes, side="right") - 1).tolist():
        span = slice(edges[group], edges[group + 1])  # tied names from several properties
        codes[span] = [code for _, code in sorted(zip(texts[span], codes[span], strict=True))]
    for start, end in zip(edges[:-1][tied].tolist(), edges[1:][tied].tolist(), strict=True):
        texts[start:end] = sorted(texts[start:end])
    languages = np.array(tags, object)[ranks[rows]].tolist()
    predicates = np.array(properties, object)[codes].tolist()
    return Names(owners[rows].astype(np.int32), texts, scopes[rows], languages, predicates)


def _matrix(link: Link, parts: Sequence[Nodes], entity: Nodes, size: int) -> csr_array:
    pairs = entity[np.concatenate([NO_PAIRS, *parts])]
    if link in _SYMMETRIC:
        pairs = np.concatenate([pairs, pairs[:, ::-1]])
    start, end = pairs.T
    kept = (start >= 0) & (end >= 0) & (start != end)
    matrix = incidence(start[kept], end[kept], (size, size))
    # The narrowest types, since ontologies are kept in a cache.
    matrix.data, matrix.indices = matrix.data.astype(bool), matrix.indices.astype(np.int32)
    matrix.indptr = matrix.indptr.astype(np.int32)
    return matrix
