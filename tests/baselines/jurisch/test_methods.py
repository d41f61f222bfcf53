"""Each method on a graph whose structure gives the labels away."""

import numpy as np
import pytest
import torch

from ontoweld.baselines.jurisch import rgcn
from ontoweld.baselines.jurisch.classifiers import classify
from ontoweld.baselines.jurisch.embeddings import embed, walks
from ontoweld.baselines.jurisch.graph import Changes, KnowledgeGraph
from ontoweld.baselines.jurisch.plan import CLASSIFIERS, EMBEDDINGS, NETWORKS, Budget
from ontoweld.evolution.metrics import measure

# The children of node 0 need a change; those of node 1 don't. Node 82 has no edge.
LEAVES = np.arange(2, 82)
GRAPH = KnowledgeGraph(
    83,
    np.stack([LEAVES, 0 * LEAVES, LEAVES % 2], axis=1),
    Changes(LEAVES[:60], LEAVES[:60] % 2 == 0),
    Changes(LEAVES[60:], LEAVES[60:] % 2 == 0),
)
BUDGET = Budget(dimensions=8, updates=40, batch_size=80, tokens=100_000, mlp_epochs=200)


@pytest.mark.parametrize("method", NETWORKS)
def test_an_rgcn_labels_unseen_nodes_by_their_neighbours(method):
    scores = rgcn.predict(method, GRAPH, GRAPH.training, BUDGET)
    assert measure(scores, GRAPH.test.labels, 0).f1 == 1


def test_a_node_gets_its_own_message_and_the_mean_of_each_relation():
    network = rgcn.Network(GRAPH, [1])
    states = network._deliver(torch.ones_like(network.first))[:, 0]
    assert states[[0, 2, 82]].tolist() == pytest.approx([2, 2, 1])


@pytest.mark.parametrize("method", EMBEDDINGS)
def test_an_embedding_puts_siblings_together(method):
    pytest.importorskip("gensim" if method == "rdf2vec" else "pykeen")
    vectors = embed(method, GRAPH, BUDGET)
    assert vectors.shape == (83, 8)
    known, tested = vectors[GRAPH.training.nodes], vectors[GRAPH.test.nodes]
    scores = classify("svm-rbf", known, GRAPH.training.labels, tested, BUDGET)
    assert measure(scores, GRAPH.test.labels, 0).average_precision > 0.9


def test_walks_follow_edges_in_either_direction():
    walked = walks(GRAPH, Budget(walks=2, depth=1)) - [0, GRAPH.size, 0]
    assert len(walked) == 2 * 82
    assert set(map(tuple, walked)) <= set(map(tuple, GRAPH.both_ways()))


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_a_classifier_scores_positives_above_zero(name):
    pytest.importorskip("sklearn")
    labels = np.arange(80) % 2 == 0
    features = np.random.default_rng(0).normal(size=(80, 3)) + 6 * labels[:, None]
    scores = classify(name, features[:60], labels[:60], features[60:], BUDGET)
    assert (scores > 0).tolist() == labels[60:].tolist()
