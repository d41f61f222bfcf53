"""Prefixes for arbitrary IRIs, such that each CURIE expands to exactly its IRI."""

import re
from bisect import bisect_left
from collections.abc import Mapping

from ontoweld.alignment.predicates import BUILT_IN_PREFIXES
from ontoweld.ontology.identifiers import OBO
from ontoweld.ontology.model import Ontology

_PREFIX = re.compile(r"[A-Za-z_][A-Za-z0-9_.-]*")
_NAMESPACE = re.compile(r".*[#/:|](?=.)|.", re.DOTALL)
# A CURIE with `//` after its colon looks like a URL, and one with `|` like a list.
_LOCAL = re.compile(r"(?!//)[^|]+")
_OBO_TERM = re.compile(re.escape(OBO) + rf"([A-Za-z][A-Za-z0-9]*)_(?={_LOCAL.pattern}\Z)")
_WORD = re.compile(r"[A-Za-z][A-Za-z0-9]*")
_DULL_WORDS = {"http", "https", "www", "com", "org", "net", "owl", "rdf", "ttl", "urn"}


def expand(identifier: str, prefixes: Mapping[str, str]) -> str | None:
    """The IRI of a CURIE; None if its prefix is not among `prefixes`."""
    prefix, colon, local = identifier.partition(":")
    if colon and prefix in prefixes and not local.startswith("//"):
        return prefixes[prefix] + local
    return None


class Abbreviator:
    """Uses the declared prefixes where one fits, and makes up others.

    >>> short = Abbreviator({"a": "http://example.org/a#"})
    >>> short("http://example.org/a#Bell"), short("http://example.org/bikes/Bell")
    ('a:Bell', 'bikes:Bell')
    """

    def __init__(self, declared: Mapping[str, str]) -> None:
        usable = {p: space for p, space in declared.items() if space and _PREFIX.fullmatch(p)}
        self.prefixes = usable | BUILT_IN_PREFIXES
        self.used: set[str] = set()
        self._by_namespace: dict[str, str] = {}
        for prefix in [*BUILT_IN_PREFIXES, *sorted(self.prefixes)]:
            self._by_namespace.setdefault(self.prefixes[prefix], prefix)
        self._given = set(self._by_namespace)
        self._lengths = sorted(set(map(len, self._given)), reverse=True)
        self._taken = {prefix.lower() for prefix in self.prefixes}
        self._clashes: dict[str, int] = {}

    def __call__(self, iri: str) -> str:
        namespace = self._declared(iri)
        if len(namespace) <= len(OBO) and (term := _OBO_TERM.match(iri)):
            namespace = self._declare(term[0], term[1])
        elif not namespace and (split := _NAMESPACE.match(iri)):
            namespace = self._declare(split[0])
        prefix = self._by_namespace[namespace]
        self.used.add(prefix)
        return f"{prefix}:{iri[len(namespace) :]}"

    def curie(self, iri: str) -> str | None:
        """Under a declared prefix or by OBO's convention, but never under a made-up prefix.

        >>> short = Abbreviator({})
        >>> short.curie("http://purl.obolibrary.org/obo/CL_1"), short.curie("http://example.org/1")
        ('CL:1', None)
        """
        namespace = self._declared(iri)
        if len(namespace) <= len(OBO) and (term := _OBO_TERM.match(iri)):
            return f"{term[1]}:{iri[term.end() :]}"
        return f"{self._by_namespace[namespace]}:{iri[len(namespace) :]}" if namespace else None

    def _declared(self, iri: str) -> str:
        for length in self._lengths:
            if iri[:length] in self._given and _LOCAL.fullmatch(iri, length):
                return iri[:length]
        return ""

    def _declare(self, namespace: str, name: str = "") -> str:
        if namespace not in self._by_namespace:
            words = [word for word in _WORD.findall(namespace) if word not in _DULL_WORDS]
            prefix = stem = name or (words[-1] if words else "ns")
            while prefix.lower() in self._taken:
                self._clashes[stem] = self._clashes.get(stem, 1) + 1
                prefix = f"{stem}{self._clashes[stem]}"
            self._taken.add(prefix.lower())
            self.prefixes[prefix], self._by_namespace[namespace] = namespace, prefix
        return namespace


def own_prefixes(ontology: Ontology) -> dict[str, str]:
    """The prefixes under which an ontology has entities."""
    iris = ontology.iris
    return {
        prefix: namespace
        for prefix, namespace in ontology.prefixes.items()
        if prefix and (at := bisect_left(iris, namespace)) < len(iris)
        if iris[at].startswith(namespace)
    }
