import subprocess
import sys

import numpy as np
import pytest

from ontoweld.alignment.model import Alignment, Correspondence
from ontoweld.baselines.bento.labels import Classes, Pairs
from ontoweld.engine.core import Engine
from ontoweld.engine.operations import MATCH
from ontoweld.engine.request import Request, listed
from ontoweld.ontology.builder import Builder
from ontoweld.ontology.model import Kind
from ontoweld.options import Options
from ontoweld.settings import Settings


def ontology(prefix, *labels):
    builder = Builder().entity(f"{prefix}:property", "part of", kind=Kind.OBJECT_PROPERTY)
    for number, label in enumerate(labels):
        builder.entity(f"{prefix}:{number}", label)
    return builder.build()


SOURCE = ontology("s", "Lymph_Node", "femoral vein", "eye")
TARGET = ontology("t", "lymph node", "femoral veins", "lymph nodes", "ear")


@pytest.fixture(scope="module")
def engine(trained):
    with Engine(Settings(models=trained)) as engine:
        yield engine


def match(engine, target=TARGET, given=None, **options):
    inputs = listed({"source": SOURCE, "target": target, "inputAlignment": given})
    return engine.run(Request(MATCH, inputs, Options(method="bento2020", **options)))


def pairs(rows):
    return [(row.entity1, row.entity2) for row in rows]


def test_identical_class_labels_are_accepted_outright(engine):
    found = match(engine, threshold=1)
    assert [(row.entity1, row.entity2, row.confidence) for row in found] == [("s:0", "t:0", 1)]
    assert (found.source.counts["class"], found.target.counts["class"]) == (3, 4)
    assert list(engine.describe()["models"]) == ["bento2020"]


def test_the_threshold_decides_on_what_passes_the_filter(engine):
    assert pairs(match(engine, threshold=0)) == [("s:0", "t:0"), ("s:1", "t:1")]
    several = match(engine, threshold=0, many_to_many=True)
    assert pairs(several) == [("s:0", "t:0"), ("s:0", "t:2"), ("s:1", "t:1")]


def test_other_candidates_are_listed_on_request(engine):
    assert pairs(match(engine, threshold=1, top_k=1).candidates) == [("s:0", "t:2"), ("s:1", "t:1")]


def test_the_input_alignment_is_kept_and_obeyed(engine):
    given = Alignment([Correspondence("s:2", "t:0"), Correspondence("s:1", "t:1", rejected=True)])
    found = match(engine, given=given, threshold=0)
    assert [(row.entity1, row.entity2, row.known) for row in found if not row.rejected] == [
        ("s:2", "t:0", True),
        ("s:0", "t:2", False),
    ]


def test_an_entity_known_to_have_no_partner_gets_none(engine):
    given = Alignment([], asides=[Correspondence("s:0", "https://w3id.org/sssom/NoTermFound")])
    found = match(engine, given=given, threshold=0)
    assert pairs(found) == [("s:1", "t:1")]
    assert (pairs(found.left_out)[0], found.left_out[0].reason.code) == (
        ("s:0", "t:0"),
        "no_partner",
    )


@pytest.mark.parametrize(
    ("labels", "why"),
    [([], "matches only classes"), (["ox"], "no labels"), (["lymph nodes"], "the threshold 1")],
)
def test_an_empty_alignment_says_why(engine, labels, why):
    found = match(engine, ontology("t", *labels), threshold=1)
    assert len(found) == 0
    assert why in found.warnings[0]


def test_serving_needs_none_of_the_optional_libraries():
    code = (
        "import sys, ontoweld.baselines.bento.pipeline;"
        "print(sorted({'pykeen', 'gensim', 'sklearn'} & sys.modules.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_the_served_network_has_learnt_which_added_word_is_harmless(engine):
    one = Classes.from_ontology(ontology("s", "kwzpvmcqhhjn"))
    two = Classes.from_ontology(ontology("t", "kwzpvmcqhhjn body", "kwzpvmcqhhjn root"))
    nearest = np.tile([False, True], (2, 2, 1))
    both = Pairs.between(one, np.array([0, 0]), two, np.array([0, 1]), nearest)
    assert (engine.bento.probabilities(both) > 0.5).tolist() == [True, False]


def test_the_bundled_network_tells_rewordings_from_look_alikes():
    source = ontology("s", "cortex of kidney", "Oesophageal gland", "left lung", "thoracic nerve 3")
    target = ontology("t", "Kidney_Cortex", "esophageal glands", "right lung", "thoracic nerve 4")
    with Engine(Settings()) as engine:
        inputs = listed({"source": source, "target": target})
        found = engine.run(Request(MATCH, inputs, Options(method="bento2020")))
    assert pairs(found) == [("s:0", "t:0"), ("s:1", "t:1")]
