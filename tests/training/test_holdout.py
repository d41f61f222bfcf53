import pytest

from ontoweld.alignment.model import Alignment, Correspondence
from ontoweld.inference.worker import Worker
from ontoweld.matching.names.normalise import key
from ontoweld.training.corpus import Corpus
from ontoweld.training.holdout import Holdout, names_of, reporting_pairs
from ontoweld.training.matcher import Training
from ontoweld.training.thesaurus import Thesaurus
from tests.training.samples import corpus, write_alignment


def test_a_held_out_pair_is_known_by_its_names_in_any_order_or_number():
    holdout = Holdout()
    holdout.add(["wind mill", "mill"], ["wind turbine"])
    assert holdout.holds(["turbines of the wind"], ["mill"])
    assert not holdout.holds(["wind mill"], ["mill"])
    assert not holdout.holds(["wind turbine"], ["water turbine"])


def test_stripping_leaves_no_held_out_pair_in_a_synonym_set():
    holdout = Holdout()
    holdout.add(["sofa"], ["couch"])
    stripped = holdout.strip(
        Thesaurus("t", [["settee", "couch", "sofa"], ["sofa", "divan"]], [(), ()])
    )
    assert stripped.concepts == [["settee", "couch"], ["sofa", "divan"]]


def test_reporting_pairs_are_tests_last_steps_and_chebi_mesh(tmp_path):
    folder = corpus(tmp_path)
    row = Correspondence(
        "http://purl.obolibrary.org/obo/CHEBI_1",
        "http://id.nlm.nih.gov/mesh/D1",
        label1="Aspirin",
        label2="acetylsalicylic acid",
    )
    write_alignment(folder / "corpus/mappings/drugs.sssom.tsv", Alignment([row]), "sssom")
    holdout = reporting_pairs(Corpus(folder))
    assert holdout.holds(["sofa"], ["couch"])
    assert holdout.holds(["torch"], ["flashlight"])
    assert holdout.holds(["aspirin"], ["acetylsalicylic acid"])
    assert not holdout.holds(["lorry"], ["truck"])


@pytest.mark.data
def test_no_anatomy_pair_reaches_the_encoder(data):
    training = Training(Corpus(data), data, Worker("cpu"))
    (anatomy,) = (task for task in training.corpus.tracks("test") if task.track == "anatomy")
    forbidden = {
        frozenset((key(one), key(other)))
        for a, b in anatomy.pairs
        for one in names_of(anatomy.source, a)
        for other in names_of(anatomy.target, b)
        if one != other
    }
    thesauri, _ = training.synonyms
    sets = [list(map(key, names)) for thesaurus in thesauri for names in thesaurus.concepts]
    seen = {
        frozenset((one, other)) for keys in sets for n, one in enumerate(keys) for other in keys[:n]
    }
    assert len(forbidden) > 1000
    assert len(seen) > 100_000
    assert forbidden & seen == set()
