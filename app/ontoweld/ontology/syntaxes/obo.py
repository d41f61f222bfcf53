"""The OBO flat file format, versions 1.0 to 1.4, read as tolerantly as it is written."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from ontoweld.errors import ParseError
from ontoweld.io.compression import Member
from ontoweld.ontology import vocabulary
from ontoweld.ontology.graph import RdfGraph, listing
from ontoweld.ontology.identifiers import OBO, OWL, RDFS, expand, obo_prefixes
from ontoweld.ontology.syntaxes.obovalues import (
    IDENTIFIERS,
    breaks_off,
    lines,
    quoted,
    unescape,
    unquoted,
)

_TYPES = {"term": "Class", "typedef": "ObjectProperty", "instance": "NamedIndividual"}
_SKIPPED = frozenset({"", "subset", "namespace", "creation_date", "created_by"})
_REFERENCES = {
    "alt_id": vocabulary.ALT_ID,
    "replaced_by": vocabulary.REPLACED_BY,
    "consider": vocabulary.CONSIDER,
    "use_term": vocabulary.CONSIDER,
    "instance_of": vocabulary.TYPE,
    "domain": RDFS + "domain",
    "range": RDFS + "range",
    "inverse_of": OWL + "inverseOf",
    "disjoint_from": OWL + "disjointWith",
    "equivalent_to": OWL + "equivalentClass",
    "is_a": vocabulary.SUBCLASS,
}
_TYPEDEF_REFERENCES = _REFERENCES | {
    "disjoint_from": OWL + "propertyDisjointWith",
    "equivalent_to": OWL + "equivalentProperty",
    "is_a": vocabulary.SUBPROPERTY,
}
_OLD_SYNONYMS = {f"{scope.lower()}_synonym": scope for scope in vocabulary.SYNONYMS}
_TEXTS = {
    "name": vocabulary.LABEL,
    "comment": vocabulary.COMMENT,
    "is_obsolete": vocabulary.DEPRECATED,
}

_NOT_EXISTENTIAL = re.compile(r'gci_relation|all_only|maxCardinality|[cC]ardinality\s*=\s*"?0')
_STANZA = re.compile(r"\[\s*(\w+)\s*\]")
_TAG = re.compile(r"[\w-]+")


def read(member: Member, base: str, graph: RdfGraph) -> RdfGraph:
    _Reader(graph).read(lines(member, graph))
    return graph


class _Numbers(dict[str, int]):
    """The node of each identifier, expanded once."""

    def __init__(self, graph: RdfGraph) -> None:
        self.graph, self.unprefixed = graph, OBO + "TEMP#"

    def iri(self, identifier: str) -> str:
        return expand(unescape(identifier), self.graph.idspaces, self.unprefixed)

    def __missing__(self, identifier: str) -> int:
        number = self[identifier] = self.graph.ids[self.iri(identifier)]
        return number


class _Reader:
    def __init__(self, graph: RdfGraph) -> None:
        self.graph, self.numbers = graph, _Numbers(graph)
        self.kind, self.references = "header", _REFERENCES
        self.abbreviation_types: dict[str, bool] = {}
        self.synonym_scopes: dict[str, str] = {}
        self.synonym_predicates: dict[tuple[str, str], str] = {}
        self.header = graph.blank()
        self.defined: set[str] = set()
        self.instances: set[int] = set()
        self.unreadable: list[int] = []
        # A relation's IRI may be in its [Typedef], which comes last. So these wait for the end.
        self.typedefs: list[tuple[str, list[tuple[int, str, str]]]] = []
        self.relationships: dict[str, list[int]] = defaultdict(list)
        self.property_values: dict[str, list[tuple[int, str]]] = defaultdict(list)
        # A handler takes a node, a tag and a value, and returns False if it cannot read them.
        self.handlers: dict[str, Callable[[int, str, str], object]] = {
            **dict.fromkeys(_REFERENCES, self.reference),
            **dict.fromkeys(("synonym", *_OLD_SYNONYMS), self.synonym),
            **dict.fromkeys(_TEXTS, self.plain_text),
            **dict.fromkeys(("relationship", "intersection_of"), self.relationship),
            "def": self.definition,
            "union_of": self.union,
            "property_value": self.property_value,
        }
        if vocabulary.XREF not in graph.unused:
            self.handlers |= dict.fromkeys(("xref", "xref_analog"), self.xref)

    def read(self, batches: Iterator[list[str]]) -> None:
        stanza: list[tuple[int, str, str]] = []
        start, number, line = 0, 0, ""
        wanted = {"id", "xref", *self.handlers}
        for batch in batches:
            for line in batch:
                number += 1
                tag, colon, value = line.partition(":")
                if tag in wanted and colon:
                    stanza.append((number, tag, value))
                elif tag not in _SKIPPED:
                    tag = tag.strip().lower()
                    if tag[:1] == "[" and (match := _STANZA.match(tag)):
                        self.finish(stanza, start)
                        stanza, start, self.kind = [], number, match[1]
                    elif colon and _TAG.fullmatch(tag):
                        stanza.append((number, tag, value))
                    elif tag and tag[0] not in "!#\x1a":
                        self.unreadable.append(number)
        identified = self.finish(stanza, start)
        self.finish_relations()
        self.check_end(line, number, identified)
        if self.unreadable:
            places = [str(number) for number in sorted(self.unreadable)]
            self.graph.warn_of_gap(f"lines that are not valid OBO were skipped: {listing(places)}")
        self.graph.prefixes = obo_prefixes(self.defined, self.graph.idspaces)

    def finish(self, stanza: list[tuple[int, str, str]], start: int) -> bool:
        """Add a stanza, and say whether it had what it needs."""
        if self.kind == "header":
            self.read_header(stanza)
        if self.kind not in _TYPES:
            return True
        for _, tag, value in stanza:
            if tag == "id" and (identifier := unquoted(value)):
                break
        else:
            self.unreadable.append(start)
            return False
        if self.kind == "typedef":
            self.typedefs.append((identifier, stanza))
        else:
            self.defined.add(identifier)
            if self.kind == "instance":
                self.instances.add(self.numbers[identifier])
            self.add(identifier, _TYPES[self.kind], stanza)
        return True

    def add(self, identifier: str, owl_type: str, stanza: list[tuple[int, str, str]]) -> None:
        node, handlers = self.numbers[identifier], self.handlers
        self.graph.declare(node, OWL + owl_type)
        for number, tag, value in stanza:
            if tag in handlers and handlers[tag](node, tag, value) is False:
                self.unreadable.append(number)

    def read_header(self, stanza: list[tuple[int, str, str]]) -> None:
        graph = self.graph
        values = [(tag, unquoted(value)) for _, tag, value in stanza]
        for tag, value in values:
            if tag == "ontology" and value:
                name = graph.namespace(value).removesuffix(".obo").removesuffix(".owl")
                self.header = graph.ids[value if "://" in value else f"{OBO}{name}.owl"]
                self.numbers.unprefixed = (value if "://" in value else OBO + name) + "#"
        graph.declare(self.header, OWL + "Ontology")
        for tag, value in values:
            parts = value.split()
            if tag == "idspace" and len(parts) > 1 and ":" in parts[1]:
                graph.idspaces[parts[0]] = graph.namespace(parts[1])
            elif tag == "data-version":
                graph.add_text(self.header, vocabulary.VERSION, value)
            elif tag == "import" and parts:
                graph.add(self.header, OWL + "imports", graph.ids[expand(parts[0], {})])
            elif tag == "synonymtypedef" and parts:
                description = value.partition('"')[2].rpartition('"')[0]
                marks = map(vocabulary.marks_abbreviation, (parts[0], description))
                self.abbreviation_types[parts[0]] = any(marks)
                if parts[-1] in vocabulary.SYNONYMS:
                    self.synonym_scopes[parts[0]] = parts[-1]

    def reference(self, node: int, tag: str, value: str) -> bool:
        if not (match := IDENTIFIERS.match(value)):
            return False
        # With a general class inclusion's qualifiers, the line holds only for some instances.
        if "gci_relation" not in value:
            self.graph.resources[self.references[tag]] += (node, self.numbers[match[1]])
        return True

    def plain_text(self, node: int, tag: str, value: str) -> None:
        self.graph.literals[_TEXTS[tag]] += (node, unquoted(value), None)

    def definition(self, node: int, tag: str, value: str) -> None:
        text, _ = quoted(value) or (unquoted(value.partition(" [")[0]).removeprefix('"'), "")
        self.graph.literals[vocabulary.DEFINITION] += (node, text, None)

    def synonym(self, node: int, tag: str, value: str) -> bool:
        if not (found := quoted(value)):
            return False
        key = tag, found[1].partition("[")[0]
        if key not in self.synonym_predicates:
            self.synonym_predicates[key] = self.synonym_predicate(*key)
        self.graph.literals[self.synonym_predicates[key]] += (node, found[0], None)
        return True

    def synonym_predicate(self, tag: str, marks: str) -> str:
        """From the scope and the synonym type, either of which may be missing."""
        scope = _OLD_SYNONYMS.get(tag, "RELATED")
        for word in reversed(marks.partition("{")[0].partition("!")[0].split()):
            if self.abbreviation_types.get(word) or vocabulary.marks_abbreviation(word):
                return vocabulary.ABBREVIATION
            known = word.upper() in vocabulary.SYNONYMS
            scope = word.upper() if known else self.synonym_scopes.get(word, scope)
        return vocabulary.SYNONYMS[scope]

    def relationship(self, node: int, tag: str, value: str) -> bool:
        match = IDENTIFIERS.match(value)
        if not match or (tag == "relationship" and not match[2]):
            return False
        if not match[2]:
            return self.reference(node, "is_a", value)
        if "{" not in value or not _NOT_EXISTENTIAL.search(value):
            self.relationships[match[1]] += (node, self.numbers[match[2]])
        return True

    def union(self, node: int, tag: str, value: str) -> bool:
        if not (match := IDENTIFIERS.match(value)):
            return False
        self.graph.add(self.numbers[match[1]], self.references["is_a"], node)
        return True

    def xref(self, node: int, tag: str, value: str) -> None:
        if match := IDENTIFIERS.match(value):
            self.graph.add_text(node, vocabulary.XREF, unescape(match[1]))

    def property_value(self, node: int, tag: str, value: str) -> None:
        name, _, rest = value.strip().partition(" ")
        self.property_values[name].append((node, rest))

    def finish_relations(self) -> None:
        graph, numbers = self.graph, self.numbers
        iris: dict[str, str] = {}
        metadata = set()
        for identifier, stanza in self.typedefs:
            tags = [(tag, value.split()[0]) for _, tag, value in stanza if value.strip()]
            # A shorthand such as part_of stands for the relation that its xref names.
            xrefs = [v for tag, v in tags if tag == "xref" and re.fullmatch(r"\w+:\w+", v)]
            if ":" not in identifier and xrefs:
                preferred = min(xrefs, key=lambda xref: not xref.startswith(("BFO:", "RO:")))
                iris[identifier] = numbers.iri(preferred)
                numbers[identifier] = numbers[preferred]
            if ("is_metadata_tag", "true") in tags:
                metadata.add(identifier)
        self.references = _TYPEDEF_REFERENCES
        for identifier, stanza in self.typedefs:
            owl_type = "AnnotationProperty" if identifier in metadata else "ObjectProperty"
            self.add(identifier, owl_type, stanza)

        for name, flat in self.relationships.items():
            iri = iris.get(name) or numbers.iri(name)
            if name in metadata:
                graph.resources[iri] += flat
            else:
                graph.add_relation(iri, flat, self.instances)
        for name, values in self.property_values.items():
            iri = iris.get(name) or numbers.iri(name)
            for node, value in values:
                if value.startswith('"') and (found := quoted(value)):
                    graph.add_text(node, iri, found[0])
                elif match := IDENTIFIERS.match(value):
                    if match[2] and match[2].startswith("xsd:"):
                        graph.add_text(node, iri, match[1])
                    else:
                        graph.add(node, iri, numbers[match[1]])

    def check_end(self, line: str, number: int, identified: bool) -> None:
        """OBO has no closing mark, but a cut leaves a broken last line or parents undefined."""
        graph = self.graph
        own = {name.partition(":")[0] for name in self.defined}
        parents = set(graph.resources.get(vocabulary.SUBCLASS, [])[1::2])
        missing = sorted(
            name
            for name in self.numbers.keys() - self.defined
            if self.numbers[name] in parents and "/" not in name and name.partition(":")[0] in own
        )
        if not identified or breaks_off(line) or number in self.unreadable:
            raise ParseError(
                "the file is truncated: its last stanza breaks off", graph.field, number
            )
        if missing and line.strip():
            raise ParseError(
                "the file is truncated: it ends within a line, and parents are not defined "
                f"({listing(missing, shown=3)}); if it is complete, end it with a line break",
                graph.field,
                number,
            )
        if missing:
            # A whole release may hold some terms of other ontologies without their parents.
            home = {space for space in own if self.numbers.unprefixed == f"{OBO}{space.lower()}#"}
            is_gap = not home or any(name.partition(":")[0] in home for name in missing)
            warn = graph.warn_of_gap if is_gap else graph.warn
            warn(f"parents are not defined, as in an extract or a cut file: {listing(missing)}")
