"""Lists that are ranked in several pieces."""

import ontoweld
from ontoweld.annotation.sheets import pipeline
from ontoweld.matching.models.lexicon import Lexicon
from ontoweld.ontology.builder import Builder
from tests.annotation.samples import listed


def test_a_background_ontology_is_prepared_once_and_serves_every_piece(monkeypatch):
    def counting(ontologies):
        prepared.append(from_ontologies(ontologies))
        return prepared[-1]

    prepared, from_ontologies = [], Lexicon.from_ontologies
    monkeypatch.setattr(Lexicon, "from_ontologies", counting)
    monkeypatch.setattr(pipeline, "_QUERIES_AT_ONCE", 1)
    own = Builder().entity("y:1", "cough", synonyms=["zorbix", "quolm", "vrenk"]).build()
    found = ontoweld.annotate(
        ["zorbix", "quolm", "vrenk"], listed().build(), background_ontologies=[own], threshold=0
    )
    assert [row.label2 for row in found.answers] == ["cough"] * 3
    assert len(prepared) == 1
