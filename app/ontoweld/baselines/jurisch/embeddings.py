"""A vector for each node: four models of knowledge base completion, and RDF2Vec."""

import gc
import math
import warnings
from functools import partial

import numpy as np
import torch

from ontoweld.baselines.jurisch.graph import RELATIONS, KnowledgeGraph
from ontoweld.baselines.jurisch.plan import Budget
from ontoweld.ontology.arrays import Nodes, Values

_LEARNING_RATE = 0.02  # far above PyKEEN's default, which assumes many more updates
_MOST_WORD2VEC_EPOCHS = 50  # a small graph would otherwise spend the whole budget of tokens


def embed(method: str, graph: KnowledgeGraph, budget: Budget) -> Values:
    """A row of real numbers for each node, by one of `plan.EMBEDDINGS`."""
    return _rdf2vec(graph, budget) if method == "rdf2vec" else _completion(method, graph, budget)


def _completion(method: str, graph: KnowledgeGraph, budget: Budget) -> Values:
    from pykeen.models import model_resolver
    from pykeen.training import SLCWATrainingLoop
    from pykeen.triples import CoreTriplesFactory

    triples = CoreTriplesFactory(torch.from_numpy(graph.triples), graph.size, len(RELATIONS))
    # At PyKEEN's default weights, the penalties of these two outweigh a short training's loss.
    unpenalised = {"regularizer": None} if method in ("distmult", "complex") else {}
    # ComplEx would start at unit variance, with scores far past the loss's slope.
    start = partial(torch.nn.init.normal_, std=0.1)
    small = {"entity_initializer": start} if method == "complex" else {}
    model = model_resolver.make(
        method,
        triples_factory=triples,
        embedding_dim=budget.dimensions // (2 if method == "complex" else 1),
        random_seed=budget.seed,
        **unpenalised,
        **small,
    )
    loop = SLCWATrainingLoop(
        model=model,
        triples_factory=triples,
        optimizer=torch.optim.Adam(model.parameters(), _LEARNING_RATE, fused=True),
        automatic_memory_optimization=False,
    )
    epochs = math.ceil(budget.updates / math.ceil(len(graph.triples) / budget.batch_size))
    gc.freeze()  # PyKEEN collects garbage in every epoch, which would take most of the time
    try:
        with warnings.catch_warnings(action="ignore"):
            loop.train(triples, epochs, budget.batch_size, use_tqdm=False, pin_memory=False)
    finally:
        gc.unfreeze()
    vectors = model.eval().entity_representations[0]().detach()
    real = torch.view_as_real(vectors).flatten(1) if vectors.is_complex() else vectors
    return np.asarray(real.numpy(), np.float32)


def walks(graph: KnowledgeGraph, budget: Budget) -> Nodes:
    """Rows of node, relation, node and so on, along edges in either direction.

    Relations are numbered after the nodes. A node without edges has no walk.
    """
    edges = graph.both_ways()
    edges = edges[np.argsort(edges[:, 0], kind="stable")]
    starts = np.searchsorted(edges[:, 0], np.arange(graph.size + 1))
    degrees, random = np.diff(starts), np.random.default_rng(budget.seed)
    columns = [random.permutation(np.repeat(np.flatnonzero(degrees), budget.walks))]
    for _ in range(budget.depth):
        taken = edges[starts[columns[-1]] + random.integers(degrees[columns[-1]])]
        columns += [graph.size + taken[:, 1], taken[:, 2]]
    return np.stack(columns, axis=1)


def _rdf2vec(graph: KnowledgeGraph, budget: Budget) -> Values:
    from gensim.models import Word2Vec

    walked = walks(graph, budget)
    words = np.array([str(word) for word in range(graph.size + 2 * len(RELATIONS))], object)
    learned = Word2Vec(
        words[walked].tolist(),
        vector_size=budget.dimensions,
        sg=1,
        min_count=1,
        epochs=min(max(round(budget.tokens / walked.size), 1), _MOST_WORD2VEC_EPOCHS),
        seed=budget.seed,
        workers=1,  # more would make the result depend on their timing
    ).wv
    vectors = np.zeros((len(words), budget.dimensions), np.float32)
    vectors[list(map(int, learned.index_to_key))] = learned.vectors
    return vectors[: graph.size]
