import pytest

from ontoweld.baselines.jurisch import plan
from ontoweld.baselines.jurisch.plan import Budget, choose
from ontoweld.errors import InputError, OntoweldError


@pytest.mark.parametrize(
    ("patterns", "count"),
    [(["all"], 126), (["TransE"], 24), (["rgcn"], 3), (["none"], 42), (["rf", "transe:rf"], 15)],
)
def test_a_pattern_chooses_every_system_with_its_parts(patterns, count):
    assert len(choose(patterns)) == count


@pytest.mark.parametrize("pattern", ["transr", "rgcn:rf", ""])
def test_an_unknown_baseline_is_answered_with_the_known_ones(pattern):
    with pytest.raises(InputError, match=r"names no baseline.*rdf2vec"):
        choose([pattern])


def test_a_budget_is_read_from_assignments():
    assert Budget.parse(["walks=3"]).walks == 3
    with pytest.raises(InputError, match=r"budget: steps: .*walks=10"):
        Budget.parse(["steps=3"])


def test_only_embeddings_need_the_extra(monkeypatch):
    monkeypatch.setattr(plan, "find_spec", lambda name: None)
    plan.require_libraries(choose(["rgcn"]))
    with pytest.raises(OntoweldError, match=r"install ontoweld\[baselines\]"):
        plan.require_libraries(choose(["transe"]))
