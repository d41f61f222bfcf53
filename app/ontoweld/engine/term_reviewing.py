"""The operations behind the review of a list of terms."""

import hashlib
from itertools import compress
from typing import Any

from ontoweld.annotation.sheets import columns, entities, review
from ontoweld.annotation.sheets import terms as term_lists
from ontoweld.annotation.sheets.result import Annotation
from ontoweld.engine import annotating
from ontoweld.engine.basis import by_basis
from ontoweld.engine.reading import Reader
from ontoweld.io.documents import Document
from ontoweld.io.sheets import Sheet
from ontoweld.matching.decide.lookup import answerable
from ontoweld.ontology.model import Ontology
from ontoweld.progress import stage

_MOST_FOUND = 8
_LONGEST_SEARCH = 1000  # bytes; no name is longer


def list_columns(reader: Reader) -> dict[str, Any]:
    """An ontology, or a JSON list, has no sheets to choose from."""
    (given,) = reader.request.all("source")
    assert isinstance(given, Document)
    with stage("read"), reader.footprint.reading("source"):
        data = term_lists.table_bytes(given, reader.engine.settings)
        if data is None or term_lists.json_list(data) is not None:
            return {"sheets": []}
        return {"sheets": columns.choices(data, "source", reader.request.options)}


def suggest(reader: Reader) -> dict[str, Any]:
    job = annotating.prepare(reader)
    terms, vocabulary = job.terms, job.vocabulary
    found, warnings = review.suggest(terms, job.given, vocabulary, job.rank, job.options)
    index = vocabulary.ontology.index
    named = [each.entity for item in found.items for each in item.candidates]
    named += [each.entity for item in found.items for each in item.decisions]
    return {
        "threshold": found.threshold,
        "items": found.items,
        "entities": entities.described((index[iri] for iri in named if iri in index), vocabulary),
        "source": terms.summary,
        "target": vocabulary.ontology.summary,
        "vocabulary_digest": _digest(vocabulary.ontology),
        "own_format": _own_format(terms.layout.sheet),
        "warnings": [*warnings, *job.warnings],
    }


def answer(reader: Reader) -> Annotation:
    found = reader.json("review", review.TermReview)
    assert found is not None
    job = annotating.prepare(reader)
    return review.answer(job.terms, found, job.vocabulary, job.options)


def search(reader: Reader) -> dict[str, Any]:
    from ontoweld.annotation import ranking
    from ontoweld.annotation.target import Target

    engine, options = reader.engine, reader.request.options
    vocabulary, basis = by_basis(
        reader, lambda: annotating.read_vocabulary(reader), lambda found: found.nbytes, ["target"]
    )
    reader.footprint.all_read()
    (given,) = reader.request.all("text")
    assert isinstance(given, Document)
    with given.open() as file:
        text = file.read(_LONGEST_SEARCH).decode(errors="ignore")
    with stage("rank"):
        options = options.model_copy(update={"top_k": _MOST_FOUND})
        target = Target.from_options(vocabulary.index, engine.matcher, options)
        ranked = ranking.rank([[text]], target, engine.annotator, options, describe_others=False)
        allowed = answerable(vocabulary.index.vocabulary, options)
        found = entities.find(text, vocabulary, allowed, ranked.entity.tolist(), _MOST_FOUND)
    shown = vocabulary.shown_in(options.label_language)
    return {"entities": entities.described(found, shown), "basis": basis}


def _digest(vocabulary: Ontology) -> str:
    """Alike for all files with these live entities, in which the same decisions are valid."""
    live = compress(vocabulary.iris, ~vocabulary.deprecated)
    return hashlib.sha256("\n".join(live).encode(errors="replace")).hexdigest()


def _own_format(sheet: Sheet) -> str:
    return "xlsx" if sheet.workbook else "tsv" if sheet.delimiter == "\t" else "table"
