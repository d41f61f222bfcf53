"""An alignment that uses every field, with text that each format has to escape."""

from ontoweld import alignment
from ontoweld.alignment.model import Correspondence, Explanation
from ontoweld.alignment.result import Result
from ontoweld.io.documents import Document
from ontoweld.ontology.model import Kind, Summary

A, B = "http://example.org/a#", "http://example.com/b/"
SKOS = "http://www.w3.org/2004/02/skos/core#"
SYNONYM = "http://www.geneontology.org/formats/oboInOwl#hasExactSynonym"
FORMATS = ["alignment", "sssom", "json", "turtle"]
NASTY = 'R&D "<b>"\t]]> \\ Größe\n心'

FULL = Result(
    [
        Correspondence(
            A + "Tyre",
            B + "C1?x=1&y=2",
            confidence=0.9731,
            label1=NASTY,
            label2="=HYPERLINK(1)",
            kind=Kind.CLASS,
            explanation=Explanation("similar", "tyre", "-tire", B + "C2", "@tube", 0.125),
        ),
        Correspondence(
            A + "colour",
            B + "color",
            confidence=1e-05,
            kind=Kind.DATA_PROPERTY,
            known=True,
            conflict="colour has another partner",
            explanation=Explanation(
                "identical", "colour", "colour", field1=SKOS + "prefLabel", field2=SYNONYM
            ),
        ),
        Correspondence(A + "Bell", B + "C3", rejected=True, metadata={"author_id": "who:1"}),
        Correspondence(A + "Hub", B + "C4", "<", kind=Kind.CLASS, rated=False),
        Correspondence(A + "Hub", B + "C5", ">", kind=Kind.CLASS),
        Correspondence(A + "Hub", B + "C6", "<", rejected=True),
        Correspondence(A + "Rim", B + "C7", "~", predicate=SKOS + "closeMatch"),
        Correspondence(A + "Rim", B + "C8", "?", metadata={"my notes": NASTY}),
    ],
    source=Summary(A[:-1], "Turtle", {"class": 4}, 1, 0.75, ["en"], ("an import was skipped",)),
    target=Summary(B, "RDF/XML", {"class": 8, "data_property": 1}, 0, 1.0, [], ()),
    warnings=("mind the <gap> & the\ttab",),
    edits=("removed Bell = Horn",),
    threshold=0.5,
    prefixes={"a": A, "who": "https://example.org/people/"},
)


def read(content, **keywords):
    data = content.encode() if isinstance(content, str) else content
    return alignment.read(Document("alignment", data), **keywords)


def cells(rows):
    return [(row.entity1, row.relation, row.entity2) for row in rows]
