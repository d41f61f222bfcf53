"""The OBO flat file format, versions 1.0 to 1.4, read as tolerantly as it is written."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from ontoweld.compression import Member
from ontoweld.errors import ParseError
from ontoweld.ontology import vocabulary
from ontoweld.ontology.graph import Graph, listing
from ontoweld.ontology.identifiers import OBO, OWL, RDFS, expand
from ontoweld.ontology.syntaxes.text import MAX_TOKEN, text_chunks, too_long

_TYPES = {"term": "Class", "typedef": "ObjectProperty", "instance": "NamedIndividual"}
_SKIPPED = frozenset({"", "subset", "namespace", "creation_date", "created_by", "consider"})
_REFERENCES = {
    "alt_id": vocabulary.ALT_ID,
    "replaced_by": vocabulary.REPLACED_BY,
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
_ESCAPES = {"n": "\n", "t": "\t", "W": " "}

_QUOTED = re.compile(r'\s*"((?:[^"\\]++|\\.)*+)"(?=\s*(?:$|[\[{!@]|[A-Z]{5,7}\b|\w+:))(.*)')
_TRAILER = re.compile(r"(?<=\s)(?:!\s.*|!$|\{[\w:/#.-]++\s*=[^{}]*+\}\s*(?:!.*)?$)")
_IDENTIFIERS = re.compile(r"\s*([^\s!{]+)(?:\s+([^\s!{]+))?")
_STANZA = re.compile(r"\[\s*(\w+)\s*\]")
_TAG = re.compile(r"[\w-]+")


def read(member: Member, base: str, graph: Graph) -> Graph:
    _Reader(graph).read(_lines(member, graph))
    return graph


def _lines(member: Member, graph: Graph) -> Iterator[list[str]]:
    """Lines in batches. The very last is empty if the file ends with a line break."""
    rest = ""
    for text in text_chunks(member, graph):
        text = rest + text
        if "\r" in text:  # the last character may be half of a CRLF
            text = (
                text[:-1].replace("\r\n", "\n").replace("\r", "\n") + text[-1]
                if text[-2:] != "\r\n"
                else text.replace("\r\n", "\n").replace("\r", "\n")
            )
        *lines, rest = text.split("\n")
        if len(rest) > MAX_TOKEN:
            raise too_long("a line", graph.field)
        yield lines
    yield rest.split("\r")


def _unescape(text: str) -> str:
    if "\\" not in text:
        return text
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), text)


def _unquoted(value: str) -> str:
    """A value without its trailing qualifiers and comment."""
    if "!" in value or "{" in value:
        value = _TRAILER.sub("", value, count=1)
    return _unescape(value.strip())


def _quoted(value: str) -> tuple[str, str] | None:
    """The quoted text at the start of a value, and what follows it."""
    if "\\" not in value and value.count('"') == 2:
        _, text, rest = value.split('"')
        return text, rest
    if match := _QUOTED.match(value):
        return _unescape(match[1]), match[2]
    # Quotation marks inside the text were not escaped.
    start, end = value.find('"'), value.rfind('"', 0, value.rfind("[") % (len(value) + 1))
    if 0 <= start < end and value[end - 1] != "\\":
        return _unescape(value[start + 1 : end]), value[end + 1 :]
    return None


class _Numbers(dict[str, int]):
    """The node of each identifier, expanded once."""

    def __init__(self, graph: Graph) -> None:
        self.graph, self.unprefixed = graph, OBO + "TEMP#"

    def iri(self, identifier: str) -> str:
        return expand(_unescape(identifier), self.graph.idspaces, self.unprefixed)

    def __missing__(self, identifier: str) -> int:
        number = self[identifier] = self.graph.ids[self.iri(identifier)]
        return number


class _Reader:
    def __init__(self, graph: Graph) -> None:
        self.graph, self.numbers = graph, _Numbers(graph)
        self.kind, self.references = "header", _REFERENCES
        self.abbreviation_types: dict[str, bool] = {}
        self.synonym_scopes: dict[str, str] = {}
        self.header = graph.blank()
        self.defined: set[str] = set()
        self.unreadable: list[int] = []
        self.last_line = 0
        # A relation's IRI may be in its [Typedef], which comes last. So these wait for the end.
        self.typedefs: list[tuple[str, list[tuple[int, str, str]]]] = []
        self.aliases: dict[str, str] = {}
        self.relationships: dict[str, list[int]] = defaultdict(list)
        self.property_values: dict[str, list[tuple[int, str]]] = defaultdict(list)
        self.unions: dict[int, list[int]] = defaultdict(list)
        self.handlers: dict[str, Callable[[int, str, str], object]] = {
            **dict.fromkeys(_REFERENCES, self.reference),
            **dict.fromkeys(("synonym", *_OLD_SYNONYMS), self.synonym),
            **dict.fromkeys(("name", "comment", "is_obsolete"), self.plain_text),
            **dict.fromkeys(("relationship", "intersection_of"), self.relationship),
            "def": self.definition,
            "union_of": self.union,
            "property_value": self.property_value,
        }
        self.skipped = _SKIPPED
        if vocabulary.XREF not in graph.unused:
            self.handlers |= dict.fromkeys(("xref", "xref_analog"), self.xref)

    def read(self, batches: Iterator[list[str]]) -> None:
        stanza: list[tuple[int, str, str]] = []
        start, number, line = 0, 0, ""
        handlers = self.handlers
        for lines in batches:
            for line in lines:
                number += 1
                tag, colon, value = line.partition(":")
                if tag in handlers and colon:
                    stanza.append((number, tag, value))
                elif tag not in _SKIPPED:
                    tag = tag.strip().lower()
                    if tag[:1] == "[" and (match := _STANZA.match(tag)):
                        self.finish(stanza, start)
                        stanza, start, self.kind = [], number, match[1]
                    elif colon and (tag in ("id", "xref") or _TAG.fullmatch(tag)):
                        stanza.append((number, tag, value))
                    elif tag and tag[0] not in "!#\x1a":
                        self.unreadable.append(number)
        identified = self.finish(stanza, start)
        self.finish_relations()
        self.check_end(line, number, identified)
        if self.unreadable:
            lines = [str(number) for number in sorted(self.unreadable)]
            self.graph.warn(f"lines that are not valid OBO were skipped: {listing(lines)}")
        for prefix in {name.partition(":")[0] for name in self.defined if ":" in name}:
            if (iri := self.numbers.iri(prefix + ":")).startswith(OBO) and prefix[:4] != "http":
                self.graph.prefixes[prefix] = iri
        self.graph.prefixes = dict(sorted((self.graph.prefixes | self.graph.idspaces).items()))

    def finish(self, stanza: list[tuple[int, str, str]], start: int) -> bool:
        """Add a stanza, and say whether it had what it needs."""
        if self.kind == "header":
            self.read_header(stanza)
        if self.kind not in _TYPES:
            return True
        for _, tag, value in stanza:
            if tag == "id" and (identifier := _unquoted(value)):
                break
        else:
            self.unreadable.append(start)
            return False
        if self.kind == "typedef":
            self.typedefs.append((identifier, stanza))
        else:
            self.defined.add(identifier)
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
        values = [(tag, _unquoted(value)) for _, tag, value in stanza]
        for tag, value in values:
            if tag == "ontology" and value:
                name = value.removesuffix(".obo").removesuffix(".owl")
                self.header = graph.ids[value if "://" in value else f"{OBO}{name}.owl"]
                self.numbers.unprefixed = (value if "://" in value else OBO + name) + "#"
        graph.declare(self.header, OWL + "Ontology")
        for tag, value in values:
            parts = value.split()
            if tag == "idspace" and len(parts) > 1 and ":" in parts[1]:
                graph.idspaces[parts[0]] = parts[1]
            elif tag == "import" and parts:
                graph.add(self.header, OWL + "imports", graph.ids[expand(parts[0], {})])
            elif tag == "synonymtypedef" and parts:
                description = value.partition('"')[2].rpartition('"')[0]
                marks = map(vocabulary.marks_abbreviation, (parts[0], description))
                self.abbreviation_types[parts[0]] = any(marks)
                if parts[-1] in vocabulary.SYNONYMS:
                    self.synonym_scopes[parts[0]] = parts[-1]

    def reference(self, node: int, tag: str, value: str) -> bool:
        if not (match := _IDENTIFIERS.match(value)):
            return False
        # With a general class inclusion's qualifiers, the line holds only for some instances.
        if "gci_relation" not in value:
            self.graph.resources[self.references[tag]] += (node, self.numbers[match[1]])
        return True

    def plain_text(self, node: int, tag: str, value: str) -> None:
        self.graph.literals[_TEXTS[tag]] += (node, _unquoted(value), None)

    def definition(self, node: int, tag: str, value: str) -> bool:
        text, _ = _quoted(value) or (_unquoted(value.partition(" [")[0]), "")
        self.graph.literals[vocabulary.DEFINITION] += (
            node,
            text.removeprefix('"') if text.count('"') == 1 and value.count('"') == 1 else text,
            None,
        )
        return True

    def synonym(self, node: int, tag: str, value: str) -> bool:
        if not (found := _quoted(value)):
            return False
        text, rest = found
        scope, abbreviation = _OLD_SYNONYMS.get(tag, "RELATED"), False
        for word in reversed(rest.partition("[")[0].partition("{")[0].partition("!")[0].split()):
            if word.upper() in vocabulary.SYNONYMS:
                scope = word.upper()
                continue
            if word not in self.abbreviation_types:
                self.abbreviation_types[word] = vocabulary.marks_abbreviation(word)
            abbreviation |= self.abbreviation_types[word]
            scope = self.synonym_scopes.get(word, scope)
        predicate = vocabulary.ABBREVIATION if abbreviation else vocabulary.SYNONYMS[scope]
        self.graph.literals[predicate] += (node, text, None)
        return True

    def relationship(self, node: int, tag: str, value: str) -> bool:
        match = _IDENTIFIERS.match(value)
        if not match or (tag == "relationship" and not match[2]):
            return False
        if not match[2]:
            return self.reference(node, "is_a", value)
        if "{" not in value or not _NOT_EXISTENTIAL.search(value):
            self.relationships[match[1]] += (node, self.numbers[match[2]])
        return True

    def union(self, node: int, tag: str, value: str) -> bool:
        if not (match := _IDENTIFIERS.match(value)):
            return False
        self.graph.add(self.numbers[match[1]], self.references["is_a"], node)
        return True

    def xref(self, node: int, tag: str, value: str) -> None:
        if match := _IDENTIFIERS.match(value):
            self.graph.add_text(node, vocabulary.XREF, _unescape(match[1]))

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

        types = graph.resources[vocabulary.TYPE]
        individual = graph.ids.get(OWL + "NamedIndividual")
        instances = {n for n, t in zip(types[::2], types[1::2], strict=True) if t == individual}
        for name, flat in self.relationships.items():
            iri = iris.get(name) or numbers.iri(name)
            if name in metadata:
                graph.resources[iri] += flat
            elif not instances:
                graph.existentials[iri] += flat
            else:
                for pair in zip(flat[::2], flat[1::2], strict=True):
                    (graph.resources if pair[0] in instances else graph.existentials)[iri] += pair
        for name, values in self.property_values.items():
            iri = iris.get(name) or numbers.iri(name)
            for node, value in values:
                if value.startswith('"') and (found := _quoted(value)):
                    graph.add_text(node, iri, found[0])
                elif match := _IDENTIFIERS.match(value):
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
        tag, _, value = line.strip().partition(":")
        unclosed = tag in ("def", "synonym") and (
            not (found := _quoted(value)) or found[1].count("[") > found[1].count("]")
        )
        broken = (
            unclosed
            or number in self.unreadable[-50:]
            or (tag and tag[0] not in "!#\x1a" and not value)
        )
        if not identified or broken:
            raise ParseError(
                "the file is truncated: its last stanza breaks off", graph.field, number
            )
        if missing and tag:
            raise ParseError(
                "the file is truncated: it ends within a line, and parents are not defined "
                f"({listing(missing, shown=3)}); if it is complete, end it with a line break",
                graph.field,
                number,
            )
        if missing:
            graph.warn(
                f"parents are not defined, as in an extract or a cut file: {listing(missing)}"
            )


_TEXTS = {
    "name": vocabulary.LABEL,
    "comment": vocabulary.COMMENT,
    "is_obsolete": vocabulary.DEPRECATED,
}
_NOT_EXISTENTIAL = re.compile(r'gci_relation|all_only|maxCardinality|[cC]ardinality\s*=\s*"?0')
