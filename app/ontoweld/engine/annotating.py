"""The operation that maps a list of terms to a vocabulary."""

from collections.abc import Sequence
from itertools import chain, compress
from typing import TYPE_CHECKING, NamedTuple

from ontoweld.alignment import Result
from ontoweld.alignment.credit import with_credit_in_known_rows
from ontoweld.annotation.sheets import terms as term_lists
from ontoweld.annotation.sheets.result import TABLE_FORMATS, Annotation
from ontoweld.annotation.sheets.terms import Terms
from ontoweld.engine.reading import Reader
from ontoweld.errors import InputError
from ontoweld.inference.threads import once
from ontoweld.io.documents import Document
from ontoweld.io.sheets import Sheet
from ontoweld.matching.decide.scope import Scopes, scopes_of_versions
from ontoweld.ontology.model import Ontology
from ontoweld.options import Options
from ontoweld.progress import stage

if TYPE_CHECKING:
    from ontoweld.annotation.ranking import Ranking
    from ontoweld.annotation.sheets.pipeline import Rank
    from ontoweld.annotation.sheets.vocabulary import Vocabulary

CANDIDATES = 3
"""For each term, unless `top_k` is given or the format has no good place for them."""


class Job(NamedTuple):
    """A request's inputs, read."""

    terms: Terms
    given: Result
    """The input alignment."""
    vocabulary: "Vocabulary"
    rank: "Rank"
    options: Options
    """With the threshold and the number of candidates filled in."""
    warnings: Sequence[str]
    background: Sequence[Ontology]


def annotate(reader: Reader) -> Annotation:
    job = prepare(reader)
    from ontoweld.annotation.sheets import pipeline

    found = pipeline.annotate(job.terms, job.given, job.vocabulary, job.rank, job.options)
    if job.options.relations == "all":
        from ontoweld.annotation.sheets.relating import relate

        models = reader.engine.matcher, reader.engine.relations
        found = relate(found, *models, job.options, job.background)
    return with_credit_in_known_rows(found).with_warnings(*job.warnings)


def prepare(reader: Reader) -> Job:
    engine, options = reader.engine, reader.request.options
    if options.method != "ontoweld":
        raise InputError("only ontoweld annotates terms", "method")
    if options.only_new:
        cause = "is for matching; an annotation has all terms, and marks the earlier decisions"
        raise InputError(cause, "onlyNew")
    if "top_k" not in options.model_fields_set and reader.request.format in (
        "json",
        *TABLE_FORMATS,
    ):
        options = options.model_copy(update={"top_k": CANDIDATES})
    terms, source = _terms(reader, options)
    background = reader.ontologies("backgroundOntology")
    vocabulary = read_vocabulary(reader).shown_in(options.label_language)
    terms = _in_scope(terms, source, vocabulary.ontology, options)
    given = _decisions(reader, vocabulary)
    reader.footprint.all_read()
    from ontoweld.annotation import ranking
    from ontoweld.annotation.target import Target
    from ontoweld.annotation.translation import Translation

    @once
    def target() -> Target:
        return Target.from_options(vocabulary.index, engine.matcher, options, background)

    @once
    def translation() -> Translation | None:
        languages = options.source_language or terms.language, options.target_language
        texts = [names[0] for names in terms.names]
        return Translation.needed(texts, languages, vocabulary.index, engine.matcher)

    # A sheet lists the candidates without their differences.
    describe_others = options.top_k > 0 and reader.request.format not in TABLE_FORMATS

    def rank(
        names: Sequence[Sequence[str]], options: Options, rejected: list[tuple[int, int]]
    ) -> "Ranking":
        if options.ignore_names:
            names = [list(compress(own, ~vocabulary.ignored(own))) for own in names]
        inputs = names, target(), engine.annotator, options, rejected
        return ranking.rank(*inputs, describe_others=describe_others, translation=translation())

    if options.threshold is None:
        options = options.model_copy(update={"threshold": engine.annotator.threshold})
    warnings = (
        *(f"backgroundOntology: {text}" for other in background for text in other.warnings),
        *vocabulary.ignored.warnings(
            *chain.from_iterable(terms.names if options.ignore_names else ())
        ),
    )
    return Job(terms, given, vocabulary, rank, options, warnings, background)


def read_vocabulary(reader: Reader) -> "Vocabulary":
    """The request's `target`, ready for lookups. One from the cache needs no memory of its own."""

    names = reader.request.options.ignore_names

    def prepare() -> "Vocabulary":
        ontology = reader.ontology("target")
        encoded = reader.encoded(ontology)
        from ontoweld.annotation.index import build_index
        from ontoweld.annotation.sheets.vocabulary import Vocabulary
        from ontoweld.matching.names.ignoring import Ignored

        with stage("index"):
            ignored = Ignored(names, encoded.entries.written)
            index = build_index(ignored.removed_from(encoded), reader.engine.matcher)
            return Vocabulary(index, ignored)

    if (key := reader.key_of(reader.request.all("target")[0])) is None:
        return prepare()
    return reader.engine.cache.get(("vocabulary", key, names), prepare, lambda found: found.nbytes)


def _terms(reader: Reader, options: Options) -> tuple[Terms, Ontology | None]:
    """The source's terms, and the ontology that they are from, if any."""
    (given,), settings = reader.request.all("source"), reader.engine.settings
    terms = source = None
    with stage("read"), reader.footprint.reading("source"):
        if isinstance(given, Sheet):
            terms = term_lists.from_sheet(given, "source", options, settings)
        elif isinstance(given, Document) and (data := term_lists.table_bytes(given, settings)):
            terms = term_lists.from_file(data, "source", options, settings)
    if terms is None:
        source = reader.ontology("source")
        terms = term_lists.from_ontology(source, options)
    texts = [names[0] for names in terms.names]
    reader.footprint.add_terms(terms.layout.sheet, len(terms.of_row), texts, options.top_k)
    return terms, source


def _in_scope(terms: Terms, source: Ontology | None, target: Ontology, options: Options) -> Terms:
    """The terms to annotate. Raises InputError if the scope of either side names nothing."""
    if source is not None:
        scope = Scopes.of(source, target, options).source
        return terms if scope is None else term_lists.from_ontology(source, options, scope)
    if options.source_roots or options.source_prefixes:
        option = "sourceRoots" if options.source_roots else "sourcePrefixes"
        raise InputError("needs an ontology as the source, and this is a list of terms", option)
    scopes_of_versions([], [target], options)
    return terms


def _decisions(reader: Reader, vocabulary: "Vocabulary") -> Result:
    """The input alignment, which may be a sheet that was annotated before."""
    from ontoweld.annotation.sheets import decisions

    for given in reader.request.all("inputAlignment"):
        if isinstance(given, Document):
            with stage("read"), reader.footprint.reading(given.field, alignment=True):
                found = decisions.in_file(given, vocabulary, reader.engine.settings)
            if found is not None:
                reader.footprint.add(given.field, given, found)
                return found
    return reader.alignment("inputAlignment")
