"""Properties of every format, on generated alignments. Each run draws the same examples."""

from dataclasses import replace

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from ontoweld import alignment
from ontoweld.alignment.model import RELATIONS, Correspondence, Explanation
from ontoweld.alignment.predicates import MAPPING_PREDICATES, SSSOM, relation_of
from ontoweld.alignment.result import Result
from ontoweld.ontology.model import Kind
from tests.alignment.samples import FORMATS, SKOS, SYNONYM, A, B, read

seeded = settings(
    max_examples=40,
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate],  # Shrinking a failure takes minutes.
    suppress_health_check=list(HealthCheck),
)

# What the formats have to escape. XML holds no control characters, and a table's cells are trimmed.
PIECES = [*"ab Zß心😀\t\n\"'\\|#:,;<>&=+-@%{}[]\u2028\x85", "null", "1.10", "]]>", "_x0041_", "a:b"]
texts = st.lists(st.sampled_from(PIECES), max_size=5).map("".join).map(str.strip)
words = texts.filter(bool)
namespaces = st.sampled_from([A, B, "urn:x:", "http://purl.obolibrary.org/obo/HP_"])
iris = st.builds(str.__add__, namespaces, st.text("aZ09é/#:.%|&(", min_size=1, max_size=4))
confidences = st.floats(0, 1)
fields = st.sampled_from([None, SKOS + "prefLabel", SYNONYM])
explanations = st.builds(
    Explanation,
    st.sampled_from(["identical", "synonym", "background", "similar", "structure"]),
    words,
    words,
    runner_up=st.none() | iris,
    runner_up_confidence=st.none() | confidences,
    difference=st.none() | words,
    because=st.none() | words,
    field1=fields,
    field2=fields,
)
columns = st.sampled_from(["comment", "author_label", "ext_shelf", "my notes"])


@st.composite
def rows(draw, ends=st.tuples(iris, iris)):  # noqa: B008
    entity1, entity2 = draw(ends)
    predicate = draw(st.none() | st.sampled_from([*MAPPING_PREDICATES, A + "fits"]))
    confidence = draw(st.none() | confidences)
    return Correspondence(
        entity1,
        entity2,
        relation_of(predicate) if predicate else draw(st.sampled_from(RELATIONS)),
        1.0 if confidence is None else confidence,
        rated=confidence is not None,
        rejected=draw(st.booleans()),
        predicate=predicate,
        label1=draw(texts if entity1 else words),
        label2=draw(texts if entity2 else words),
        kind=draw(st.none() | st.sampled_from(Kind)) if entity1 else None,
        known=draw(st.booleans()),
        explanation=draw(st.none() | explanations),
        metadata=draw(st.dictionaries(columns, words, max_size=2)),
    )


no_entity = st.sampled_from(["", SSSOM + "NoTermFound"])
slots = st.sampled_from(["mapping_set_title", "comment", "creator_label", "license", "ext_shelf"])
results = st.builds(
    Result,
    st.lists(rows(), max_size=3),
    asides=st.lists(rows(st.tuples(no_entity, iris) | st.tuples(iris, no_entity)), max_size=2),
    metadata=st.dictionaries(slots, words | st.lists(words, min_size=1, max_size=2), max_size=3),
    prefixes=st.sampled_from([{}, {"a": A}, {"a": B, "urn": A, "http": B}]),
    edits=st.lists(words, max_size=1).map(tuple),
    threshold=st.none() | confidences,
)


def assert_holds(found, original):
    """SSSOM must name a predicate, a justification and a licence, so they may have been added."""
    assert original.metadata.items() <= found.metadata.items()
    assert (found.edits, found.threshold) == (original.edits, original.threshold)
    assert len(found) == len(original)
    for row, first in zip((*found, *found.asides), (*original, *original.asides), strict=True):
        assert replace(row, predicate=first.predicate, metadata=first.metadata) == first
        assert first.metadata.items() <= row.metadata.items()
        assert row.rated == first.rated
        # The matcher's own rows need not name the predicate that their relation implies.
        assert row.predicate in (first.predicate, None) or first.predicate is None


@pytest.mark.parametrize("format", FORMATS)
@seeded
@given(results)
def test_what_is_written_is_read_back_and_written_alike(format, original):
    found = read(alignment.write(original, format))
    assert_holds(found, original)
    # From now on every namespace has its prefix, so not even a CURIE may change.
    written = alignment.write(found, format)
    assert alignment.write(read(written), format) == written


@seeded
@given(results, st.permutations(FORMATS))
def test_nothing_is_lost_on_the_way_through_all_formats(original, formats):
    found = original
    for format in formats:
        found = read(alignment.write(found, format))
    assert_holds(found, original)
