import json
import shutil

import numpy as np
import pytest

from ontoweld.baselines.jurisch import run
from ontoweld.baselines.jurisch.graph import RELATIONS
from ontoweld.baselines.jurisch.plan import Budget, choose
from ontoweld.cli import main
from ontoweld.errors import InputError
from ontoweld.evolution.history import StepReader, steps_of
from ontoweld.options import Options
from ontoweld.settings import Settings


def trial(history, work=None, **budget):
    return run.Trial(steps_of(history), StepReader(Options(), Settings()), Budget(**budget), work)


def test_earlier_steps_train_and_the_last_tests(history):
    graph = trial(history).graph
    assert (len(graph.training.nodes), graph.training.labels.sum()) == (48, 12)
    assert (len(graph.test.nodes), graph.test.labels.sum()) == (24, 6)
    assert graph.size == 1 + 60 + 60 + 3 * 6  # the last release's new entities too
    assert (graph.triples[:, 1] == RELATIONS.index("corresponds")).sum() == 60


@pytest.mark.parametrize("alignment", ["first", "latest"])
def test_the_last_alignment_never_reaches_the_graph(history, tmp_path, alignment):
    other = shutil.copytree(history, tmp_path / "other")
    shutil.copy(other / "2022-01-01/alignment.ttl", other / "2023-01-01/alignment.ttl")
    one, two = (trial(folder, alignment=alignment).graph for folder in (history, other))
    assert np.array_equal(one.triples, two.triples)
    assert two.test.labels.sum() == 0


def test_sampling_balances_the_classes_within_the_budget(history, monkeypatch):
    seen = []

    def classify(name, features, labels, tested, budget):
        seen.append((len(labels), labels.sum()))
        return tested[:, 0]

    monkeypatch.setattr(run, "embed", lambda method, graph, budget: np.zeros((graph.size, 1)))
    monkeypatch.setattr(run, "classify", classify)
    list(trial(history, svm_rows=20).run(choose(["transe:lr", "transe:svm-rbf:oversample"])))
    assert seen == [(48, 12), (72, 36), (24, 12), (20, 10)]


def test_a_run_resumes_from_its_work_folder_unless_the_budget_differs(
    history, tmp_path, monkeypatch
):
    pytest.importorskip("gensim")
    systems = choose(["rdf2vec:nb:none"])
    first = list(trial(history, tmp_path, tokens=1).run(systems))
    monkeypatch.setattr(run, "embed", lambda *_: pytest.fail("embedded again"))
    assert list(trial(history, tmp_path, tokens=1).run(systems)) == first
    assert len(list(trial(history, tmp_path, tokens=1, trees=2).run(choose(["rdf2vec:rf"])))) == 3
    with pytest.raises(pytest.fail.Exception, match="embedded again"):
        list(trial(history, tmp_path, tokens=2).run(systems))


def test_results_are_not_reused_by_other_code_or_reading_options(history, tmp_path, monkeypatch):
    systems = choose(["rgcn:none"])
    first = list(trial(history, tmp_path, rgcn_epochs=1).run(systems))
    monkeypatch.setattr(run.rgcn, "predict", lambda *_: pytest.fail("trained again"))
    assert list(trial(history, tmp_path, rgcn_epochs=1).run(systems)) == first
    reader = StepReader(Options(label_properties=["skos:notation"]), Settings())
    with pytest.raises(pytest.fail.Exception, match="trained again"):
        list(run.Trial(steps_of(history), reader, Budget(rgcn_epochs=1), tmp_path).run(systems))
    monkeypatch.setattr("ontoweld.training.changes.work.CODE", "another")
    with pytest.raises(pytest.fail.Exception, match="trained again"):
        list(trial(history, tmp_path, rgcn_epochs=1).run(systems))


def test_a_single_step_leaves_nothing_to_train_on(history):
    with pytest.raises(InputError, match="three snapshots"):
        run.Trial(steps_of(history)[:1], StepReader(Options(), Settings()), Budget())


def evaluate(capfd, *arguments):
    with pytest.raises(SystemExit) as stop:
        main(["evaluate", *map(str, arguments)])
    return stop.value.code, *capfd.readouterr()


def test_evaluate_sets_baselines_beside_the_default(history, capfd):
    arguments = history, "--baseline", "rgcn:none", "--budget", "rgcn_epochs=2"
    (found,) = json.loads(evaluate(capfd, *arguments, "--json")[1])["histories"]
    (baseline,) = found["baselines"]
    assert (baseline["method"], found["budget"]["rgcn_epochs"]) == ("rgcn", 2)
    assert baseline["metrics"]["positives"] == found["metrics"]["positives"] == 6
    text = evaluate(capfd, *arguments)[1]
    assert all(word in text for word in ("ontoweld", "rgcn", "CPU seconds", "rgcn_epochs=2"))


def test_evaluate_refuses_baselines_on_a_track(tmp_path, capfd):
    assert "use --method bento2020" in evaluate(capfd, tmp_path, "--baseline", "all")[2]
