"""One input, with the modules in its zip and its imports, read into one `Ontology`."""

from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING

from ontoweld import progress
from ontoweld.errors import FetchError, InputError, LimitError, ParseError
from ontoweld.io import compression
from ontoweld.io.documents import Document
from ontoweld.ontology import syntaxes, vocabulary
from ontoweld.ontology.graph import RdfGraph, listing
from ontoweld.ontology.identifiers import NO_BASE, OWL
from ontoweld.ontology.interpret import interpret
from ontoweld.ontology.model import Ontology
from ontoweld.ontology.syntaxes.detect import TABLE, NotAnOntologyError, detect
from ontoweld.options import Options
from ontoweld.settings import Settings

if TYPE_CHECKING:
    import rdflib

Fetch = Callable[[str, str], Document]

MAX_IMPORTS = 500
_DEFAULTS = Options()


def read(
    document: Document,
    options: Options = _DEFAULTS,
    settings: Settings | None = None,
    *,
    fetch: Fetch | None = None,
    cross_references: bool = False,
) -> Ontology:
    """Read an ontology in any supported syntax and compression, recognised from content.

    `fetch(url, field)` gets imports when the options ask for them. `cross_references` is for
    training only: as evidence they would give the answers away.
    """
    settings = settings or Settings()
    graph = _empty_graph(document.field, options, settings, cross_references)
    graph, _ = _load(document, graph, settings)
    _add_imports(graph, settings, fetch if options.follow_imports else None)
    return interpret(graph, options.label_properties, cross_references)


def from_graph(
    graph: "rdflib.Graph",
    field: str,
    options: Options = _DEFAULTS,
    settings: Settings | None = None,
    *,
    fetch: Fetch | None = None,
) -> Ontology:
    """Read the ontology in an rdflib graph, or in all the graphs of a dataset."""
    settings = settings or Settings()
    statements = _empty_graph(field, options, settings, cross_references=False)
    syntaxes.copy_graph(graph, statements)
    _add_imports(statements, settings, fetch if options.follow_imports else None)
    return interpret(statements, options.label_properties, cross_references=False)


def _empty_graph(
    field: str, options: Options, settings: Settings, cross_references: bool
) -> RdfGraph:
    unused = vocabulary.UNUSED if cross_references else vocabulary.UNUSED | {vocabulary.XREF}
    return RdfGraph(field, settings.max_entities, unused.difference(options.label_properties))


def _load(document: Document, template: RdfGraph, settings: Settings) -> tuple[RdfGraph, int]:
    """A document's statements, and its expanded size."""
    base = document.url or NO_BASE
    modules: dict[bool, RdfGraph] = {}  # by whether they are tables
    skipped: list[str] = []
    tables: list[str] = []
    table_error: InputError | None = None
    size = 0
    for member in compression.expand(document, settings):
        syntax = ""
        try:
            syntax = detect(member)
            if watcher := progress.watcher():
                watcher.file_begins(streamed=syntax != TABLE)
            module = syntaxes.parse(syntax, member, base, template)
        except InputError as error:
            if not member.name:
                raise
            if not isinstance(error, NotAnOntologyError):
                cause = f"in {member.name[:200]}: {error.cause}"
                named = type(error)(cause, error.field, error.line)
                if syntax != TABLE or isinstance(error, LimitError):
                    raise named from None
                table_error = table_error or named
            skipped.append(member.name)
            continue
        size += member.size
        if syntax == TABLE:
            tables.append(member.name)
        whole = modules.setdefault(syntax == TABLE, module)
        if whole is not module:
            whole.absorb(module)
            if syntax not in whole.syntax.split(", "):
                whole.syntax += f", {syntax}"
    if table_error and False not in modules:
        raise table_error
    if not modules:
        raise ParseError(f"the zip file holds no ontology, only {listing(skipped)}", document.field)
    # A table beside an ontology is an export or a report, with identifiers of its own.
    graph = modules.get(False) or modules[True]
    skipped += tables if len(modules) > 1 else []
    if skipped:
        graph.warn(f"files in the zip that were not read: {listing(skipped)}")
    return graph, size


def _imports(graph: RdfGraph) -> tuple[list[str], set[str]]:
    """The IRIs that a graph imports, and those of the ontologies that it holds."""
    imports = graph.pairs(OWL + "imports")
    if not len(imports):
        return [], set()
    iris, types = list(graph.ids), graph.pairs(vocabulary.TYPE)
    headers = types[types[:, 1] == graph.ids.get(OWL + "Ontology", -1), 0].tolist()
    headers += graph.pairs(OWL + "versionIRI")[:, 1].tolist()
    wanted = [iris[node] for node in imports[:, 1].tolist() if ":" in iris[node]]
    return wanted, {iris[node].rstrip("#/") for node in headers}


def _add_imports(graph: RdfGraph, settings: Settings, fetch: Fetch | None) -> None:
    wanted, seen = _imports(graph)
    queue = deque(sorted(wanted))
    skipped: list[str] = []
    fetched, room = 0, int(settings.max_expanded_bytes)
    while queue:
        iri = queue.popleft()
        if iri.rstrip("#/") in seen or iri.rstrip("#/") + "#" in vocabulary.BUILT_IN:
            continue
        seen.add(iri.rstrip("#/"))
        if fetch is None or iri.startswith(NO_BASE):
            skipped.append(iri.removeprefix(NO_BASE))
            continue
        if (fetched := fetched + 1) > MAX_IMPORTS:
            raise LimitError(f"there are more than {MAX_IMPORTS} imports", graph.field)
        try:
            module, size = _load(fetch(iri, graph.field), graph, settings)
        except (FetchError, ParseError) as error:
            graph.warn_of_gap(f"the import {iri[:200]} was not read: {error.cause}")
            continue
        if (room := room - size) < 0:
            cause = f"the imports hold more than {settings.max_expanded_bytes:,} bytes"
            raise LimitError(f"{cause} (ONTOWELD_MAX_EXPANDED_BYTES)", graph.field)
        wanted, held = _imports(module)
        queue += sorted(wanted)
        seen |= held
        graph.absorb(module)
    if skipped:
        hint = "" if fetch else " (the option followImports fetches them)"
        graph.warn_of_gap(f"imports that were not read{hint}: {listing(skipped, shown=25)}")
