import json

import pytest

from ontoweld.errors import ParseError
from tests.ontology.samples import NAMESPACES, load, names, short

CONTEXT = {"o": NAMESPACES[""], "owl": NAMESPACES["owl"], "name": NAMESPACES["rdfs"] + "label"}
NODE = {"@id": "o:A", "@type": "owl:Class", "name": {"@value": "Herz", "@language": "de"}}


@pytest.mark.parametrize(
    "document",
    [
        {"@context": CONTEXT, **NODE},
        {"@context": CONTEXT, "@graph": [NODE]},
        {"@graph": [NODE], "@context": CONTEXT},
        {"@context": CONTEXT, "@graph": NODE},
        [{"@context": CONTEXT, **NODE}],
        [{"@graph": [NODE], "@id": "o:g", "@context": [CONTEXT]}],
    ],
)
def test_every_layout_gives_the_same_entity(document):
    ontology = load(json.dumps(document))
    assert (short(ontology), names(ontology, "A")) == (["A"], ["LABEL Herz@de"])


def test_a_remote_context_is_never_loaded(tmp_path):
    context = tmp_path / "context.json"
    context.write_text(json.dumps({"@context": CONTEXT}))
    with pytest.raises(ParseError, match="remote JSON-LD contexts are never loaded"):
        load(json.dumps({"@context": context.as_uri(), **NODE}))
