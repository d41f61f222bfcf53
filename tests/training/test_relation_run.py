import numpy as np

from ontoweld.matching.models.relations import Outcome, Relations
from ontoweld.matching.relations.rating import rate
from ontoweld.training.corpus import Task
from ontoweld.training.holdout import Holdout
from ontoweld.training.relations import run
from ontoweld.training.relations.cases import derived
from ontoweld.training.relations.examples import pieces_of
from tests.matching.samples import classes

A, B = "https://example.org/a#", "https://example.org/b#"
FAMILIES = ("hammer", "bicycle", "chair", "lamp", "boat", "shirt")


def test_saved_networks_put_terms_under_their_deleted_partners_parents(
    matcher, monkeypatch, tmp_path
):
    names = {"product": ""} | dict.fromkeys(FAMILIES, "product")
    names |= {f"{family}{n}": family for family in FAMILIES for n in range(40)}
    source, target = classes(A, names).build(), classes(B, names).build()
    pairs = [(source.index[A + name], target.index[B + name]) for name in names]
    case = derived(Task("", "", source, target, pairs, True), np.random.default_rng(0))
    pieces = list(pieces_of([case], matcher, Holdout()))
    for plan in ("FIRST", "SECOND"):
        monkeypatch.setattr(run, plan, run.Plan(members=1, width=16, steps=200, decay=0.1))
    run.train_relations(pieces).save(tmp_path, {})

    ((found, chances),) = rate(pieces[0].setting, Relations.load(matcher.encoder.worker, tmp_path))
    chosen = found.take(chances[:, Outcome.NEAREST] > 0.5)
    right = pieces[0].answers.outcomes[chosen.term, chosen.entity] == Outcome.NEAREST
    assert right.mean() > 0.9
    assert right.sum() > 0.8 * len(pieces[0].setting.terms)
