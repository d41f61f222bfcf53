"""Names, definitions and deprecation, in the spellings of the common modelling styles."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress

import numpy as np

from ontoweld.ontology import vocabulary
from ontoweld.ontology.arrays import Flags, Ints, Nodes, ranges
from ontoweld.ontology.columns import NamePart, clean_language, clean_texts, language_order
from ontoweld.ontology.graph import Literals, as_pairs
from ontoweld.ontology.identifiers import OBO, OIO, OWL, RDF, SKOSXL, expand, local_name
from ontoweld.ontology.model import Scope
from ontoweld.ontology.structure import Structure, reachable
from ontoweld.ontology.vocabulary import Role

_TRUE = ("true", "1", "yes")
_RETIRED = re.compile("deprecated|obsolete|retired|archaic", re.IGNORECASE)
_OBSOLETE_PARENTS = ("ObsoleteClass", "ObsoleteProperty", "DeprecatedClass")
# Older NCIt releases wrap a name or a definition, with its provenance, in a piece of XML.
_WRAPPED = re.compile(r"<(?:\w+:)?(?:term-name|def-definition)\b[^<>]*>([^<]*)<")
_WRAPPED_ABBREVIATION = re.compile(r"term-group\b[^<>]{0,500}>AB<")


def _take(literals: Literals, rows: Ints) -> Literals:
    nodes, texts, languages = literals
    numbers = rows.tolist()
    return Literals(
        [nodes[n] for n in numbers], [texts[n] for n in numbers], [languages[n] for n in numbers]
    )


def _unwrapped(literals: Literals) -> Literals:
    if not literals.texts or not _WRAPPED.search(literals.texts[0] + literals.texts[-1]):
        return literals
    found = ((_WRAPPED.search(text), text) for text in literals.texts)
    return literals._replace(texts=[html.unescape(m[1]) if m else text for m, text in found])


class Annotations:
    """Reads a graph's annotation properties by their role, whatever the vocabulary."""

    def __init__(self, structure: Structure, label_properties: Iterable[str]) -> None:
        self._structure, self._graph = structure, structure.graph
        self._predicates = self._group_predicates(label_properties)
        self.predicates = {iri for group in self._predicates.values() for iri in group}
        """Every predicate that is read here."""
        textual = (*Scope, Role.TITLE, Role.DEFINITION)
        through = [self._graph.pairs(*self._predicates[role])[:, 1] for role in textual]
        self.text_nodes: Nodes = np.concatenate(through)
        """Nodes that stand for a name or a definition."""
        self._node_texts = self._texts_of_nodes()

    def _group_predicates(self, label_properties: Iterable[str]) -> dict[Scope | Role, list[str]]:
        graph, structure = self._graph, self._structure
        used = {*graph.literals, *graph.resources}
        roles = {iri: role for iri in used if (role := vocabulary.meaning(iri)) is not None}
        for iri in roles.keys() - graph.literals.keys():
            if vocabulary.spelling(iri) in vocabulary.ONLY_AS_TEXT:
                del roles[iri]
        for parent in sorted(structure.property_children, key=structure.iris.__getitem__):
            role = vocabulary.meaning(structure.iris[parent])
            if isinstance(role, Scope) or role is Role.DEFINITION:
                below = reachable([parent], structure.property_children)
                structure.spend(len(below))
                for iri in used.intersection(structure.iris[node] for node in below):
                    roles.setdefault(iri, Role.TITLE if role is Scope.LABEL else role)
        for name in label_properties:
            iri = name if name in used else expand(name, graph.prefixes)
            if iri not in used:
                graph.warn(f"the label property {name[:200]} is not used in this ontology")
            elif roles.get(iri) is not Scope.LABEL:
                roles[iri] = Role.TITLE
        groups: dict[Scope | Role, list[str]] = defaultdict(list)
        for iri in sorted(roles):
            groups[roles[iri]].append(iri)
        return groups

    def _texts_of_nodes(self) -> Literals:
        """The texts of `text_nodes`, sorted by node, from the first predicate that each uses."""
        graph = self._graph
        rows: Literals = Literals([], [], [])
        if len(self.text_nodes):
            waiting = self._structure.mask(self.text_nodes)
            names = sorted(iri for iri in graph.literals if local_name(iri) == "name")
            for predicate in (SKOSXL + "literalForm", vocabulary.LABEL, RDF + "value", *names):
                found = graph.texts(predicate)
                nodes = np.array(found.nodes, np.intp)
                more = _take(found, np.flatnonzero(waiting[nodes]))
                rows = Literals._make([*old, *new] for old, new in zip(rows, more, strict=True))
                waiting[nodes] = False
        return _take(rows, np.argsort(rows.nodes))

    def _literals(self, predicates: Iterable[str]) -> Iterator[Literals]:
        """The texts under these predicates, whether given directly or through a node."""
        for predicate in predicates:
            if predicate in self._graph.literals:
                yield _unwrapped(self._graph.texts(predicate))
            if predicate in self._graph.resources:
                owners, nodes = self._graph.pairs(predicate).T
                first, end = np.searchsorted(self._node_texts.nodes, [nodes, nodes + 1])
                self._structure.spend(int((end - first).sum()))
                statement, rows = ranges(first, end - first)
                yield _take(self._node_texts, rows)._replace(nodes=owners[statement].tolist())

    def names(self) -> dict[Scope, list[NamePart]]:
        def parts(role: Scope | Role) -> list[NamePart]:
            return [(iri, part) for iri in self._predicates[role] for part in self._literals([iri])]

        names = {scope: parts(scope) for scope in Scope}
        names[Scope.ABBREVIATION] += (("", part) for part in self._abbreviations())
        if titles := parts(Role.TITLE):
            nodes = [node for _, part in names[Scope.LABEL] for node in part.nodes]
            labelled = self._structure.mask(nodes)
            for iri, part in titles:
                names[Scope.EXACT].append((iri, part))
                unlabelled = _take(part, np.flatnonzero(~labelled[list(part.nodes)]))
                names[Scope.LABEL].append((iri, unlabelled))
        return names

    def _abbreviations(self) -> Iterator[Literals]:
        """Synonyms that an annotation on their axiom, or their wrapping, marks as abbreviations."""
        graph, structure = self._graph, self._structure
        for predicate in self._predicates[Scope.EXACT]:
            if local_name(predicate) == "FULL_SYN":
                part = graph.texts(predicate)
                marks = [bool(_WRAPPED_ABBREVIATION.search(text)) for text in part.texts]
                yield _unwrapped(_take(part, np.flatnonzero(marks)))
        typed = graph.pairs(*vocabulary.SYNONYM_TYPES)
        marked: set[int] = set()
        if len(typed):
            used = set(typed[:, 1].tolist())
            labels = zip(*graph.texts(vocabulary.LABEL)[:2], strict=True)
            described = [(node, text) for node, text in labels if node in used]
            described += [(node, structure.iris[node]) for node in used]
            types = [node for node, text in described if vocabulary.marks_abbreviation(text)]
            marked.update(typed[structure.mask(types)[typed[:, 1]], 0].tolist())
        for predicate in vocabulary.SYNONYM_TYPES:
            nodes, texts, _ = graph.texts(predicate)
            wanted = set(filter(vocabulary.marks_abbreviation, set(texts)))
            marked.update(compress(nodes, map(wanted.__contains__, texts)))
        if marked:
            owner = structure.lookup(OWL + "annotatedSource")
            targets = graph.texts(OWL + "annotatedTarget")
            nodes = list(targets.nodes)
            part = _take(
                targets, np.flatnonzero((structure.mask(list(marked)) & (owner >= 0))[nodes])
            )
            yield part._replace(nodes=owner[list(part.nodes)].tolist())

    def definitions(self) -> dict[int, str]:
        """One for each node: a proper definition before a description, and English first."""
        proper, loose = self._predicates[Role.DEFINITION], self._predicates[Role.DESCRIPTION]
        if vocabulary.DEFINITION in proper or OIO + "hasDefinition" in proper:
            # Where OBO's conventions hold, a comment is an editor's note.
            loose = [iri for iri in loose if iri != vocabulary.COMMENT]
        return self._best(loose) | self._best(proper)

    def _best(self, predicates: Sequence[str]) -> dict[int, str]:
        by_language: dict[str, dict[int, str]] = defaultdict(dict)
        for nodes, texts, languages in self._literals(predicates):
            chosen = {tag: by_language[clean_language(tag)] for tag in set(languages)}
            for node, text, tag in zip(nodes, clean_texts(texts), languages, strict=True):
                if text and chosen[tag].setdefault(node, text) > text:
                    chosen[tag][node] = text
        best: dict[int, str] = {}
        for tag in sorted(by_language, key=language_order, reverse=True):
            best |= by_language[tag]
        return best

    def references(self, *predicates: str) -> Iterator[tuple[int, str]]:
        """Subjects and IRIs, for predicates whose object may also be an identifier as text."""
        graph, iris = self._graph, self._structure.iris
        for subject, target in graph.pairs(*predicates).tolist():
            if ":" in iris[target]:
                yield subject, iris[target]
        for predicate in predicates:
            for subject, text, _ in zip(*graph.texts(predicate), strict=True):
                text = text.strip()
                if re.fullmatch(r"[A-Za-z]+_\d+", text):
                    yield subject, OBO + text
                elif ":" in text and " " not in text:
                    yield subject, expand(text, graph.idspaces)

    def replacements(self) -> Nodes:
        """Pairs of a replaced node and its successor, or itself if the file lacks that one."""
        ids = self._graph.ids
        flat: list[int] = []
        for old, iri in self.references(*self._predicates[Role.REPLACED_BY]):
            flat += (old, ids.get(iri, old))
        for new, iri in self.references(*self._predicates[Role.REPLACES]):
            if iri in ids and ids[iri] != new:
                flat += (ids[iri], new)
        return as_pairs(flat)

    def statements(self, role: Role) -> list[tuple[str, str]]:
        """The IRIs of subject and object, for the predicates of a role."""
        iris = self._structure.iris
        found = self.references(*self._predicates[role])
        return [(iris[node], iri) for node, iri in found if ":" in iris[node]]

    def deprecated(self, replaced: Nodes) -> Flags:
        """For each node, whether it is among `replaced` or is marked as obsolete in any style."""
        graph, structure, iris = self._graph, self._structure, self._structure.iris
        deprecated = structure.mask(replaced)
        deprecated[structure.instances(OWL + "DeprecatedClass", OWL + "DeprecatedProperty")] = True
        for predicate in self._predicates[Role.OBSOLESCENCE_REASON]:
            deprecated[graph.pairs(predicate)[:, 0]] = True
            deprecated[list(graph.texts(predicate).nodes)] = True
        for predicate in self._predicates[Role.STATUS]:
            nodes, texts, _ = graph.texts(predicate)
            deprecated[list(compress(nodes, map(_RETIRED.search, texts)))] = True

        hierarchy = np.concatenate([structure.subclasses, structure.subproperties])
        parents = np.flatnonzero(structure.mask(hierarchy[:, 1]) & structure.named).tolist()
        obsolete_roots = [node for node in parents if iris[node].endswith(_OBSOLETE_PARENTS)]
        deprecated[obsolete_roots] = True
        deprecated[hierarchy[structure.mask(obsolete_roots)[hierarchy[:, 1]], 0]] = True

        nodes, texts, _ = graph.texts(vocabulary.LABEL)
        for node, text in zip(nodes, texts, strict=True):
            # Outside OBO, an "obsolete weapon" may be a current class.
            if text[:8] in ("obsolete", "OBSOLETE") and (
                text[8:9] in ("_", ":", ".") or (text[8:9] == " " and iris[node].startswith(OBO))
            ):
                deprecated[node] = True

        for predicate in self._predicates[Role.DEPRECATED]:
            nodes, texts, _ = graph.texts(predicate)
            deprecated[list(compress(nodes, (t.strip().lower() in _TRUE for t in texts)))] = True
        return deprecated
