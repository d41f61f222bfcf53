import numpy as np
import pytest
import torch

from ontoweld.evolution.graph import RELATIONS
from ontoweld.evolution.network import ChangeNetwork, RelationalConvolution
from tests.evolution.samples import S, dead, graph_of, node, onto, release_of


def chain():
    """n0 is the root of a chain of eight; only n0 is mapped, and n1 is renamed."""
    links = {f"n{i}": {"parents": f"n{i - 1}"} for i in range(1, 8)}
    new = links | {"n1": {"parents": "n0", "label": "other"}}
    release = release_of(onto(S, "n0", **links), onto(S, "n0", **new), "n0=x")
    return release, graph_of(release)


def random_network(graph, layers, pooling=True):
    torch.manual_seed(0)
    network = ChangeNetwork(len(graph.feature_names), 8, layers, pooling).eval()
    for parameter in network.parameters():
        torch.nn.init.normal_(parameter, std=0.2)
    return network


def apply(network, graph, centres, device="cpu"):
    neighbourhood, _ = graph.around(centres, len(network.convolutions))
    with torch.no_grad():
        return network.to(device)(*(torch.from_numpy(a).to(device) for a in neighbourhood))


def test_features_tell_what_happened_and_what_the_matcher_finds():
    old = onto(S, "root tool", a={"parents": "root"}, b={"parents": "root"}, waiting={})
    new = onto(
        S,
        "root tool waiting",
        a=dead("c"),
        b={"parents": "root", "uses": "tool"},
        c={"parents": "root"},
    )
    release = release_of(old, new, "a=x", "b=y")
    graph = graph_of(release, {"c=x": 0.75, "waiting=z": 0.5})

    def feature(name, entity):
        return graph.features[node(release, entity), graph.feature_names.index(name)]

    assert feature("broken_with_successor", "a") == 1
    assert feature("partner_broken_with_successor", "x") == 1
    assert feature("inherits", "c") == 1
    assert feature("siblings_mapped", "c") == 1
    assert feature("links_edited", "b") == 1
    assert (feature("match_fresh_free", "c"), feature("match_backlog", "c")) == (0.75, 0)
    assert (feature("match_fresh_free", "z"), feature("match_backlog", "z")) == (0, 0.5)
    assert np.isfinite(graph.features).all()


@pytest.mark.parametrize(("layers", "nodes"), [(0, 3), (1, 5), (2, 6)])
def test_only_what_the_layers_can_see_is_computed(layers, nodes):
    release, graph = chain()
    assert len(graph.around(release.near, layers)[0].features) == nodes


def test_the_neighbourhood_gives_the_same_answer_as_the_whole_graph():
    release, graph = chain()
    network = random_network(graph, 2)
    whole = apply(network, graph, np.arange(len(release)))[0][release.near]
    assert torch.allclose(apply(network, graph, release.near)[0], whole, atol=1e-5)


def test_the_convolution_is_the_papers_formula():
    torch.manual_seed(0)
    layer, h = RelationalConvolution(4), torch.randn(4, 4)
    counts = [2, 1] + [0] * (len(RELATIONS) - 2)
    edges = torch.tensor([0, 0, 0]), torch.tensor([1, 2, 3]), torch.tensor([0.5, 0.5, 1])
    expected = layer.own(h[0]) + (h[1] + h[2]) / 2 @ layer.relations[0] + h[3] @ layer.relations[1]
    assert torch.allclose(layer(h, 1, counts, edges)[0], expected, atol=1e-6)


def test_a_change_is_as_likely_as_any_of_its_family_being_touched():
    release, graph = chain()
    network = random_network(graph, 1)
    torch.nn.init.zeros_(network.correction[-1].weight)
    logits, touched = apply(network, graph, release.near)
    assert torch.allclose(logits.sigmoid(), 1 - (1 - touched.sigmoid()).prod(), atol=1e-5)


@pytest.mark.cuda
def test_the_gpu_agrees_with_the_cpu():
    release, graph = chain()
    network, nodes = random_network(graph, 2), np.arange(len(release))
    on_cpu = torch.cat(apply(network, graph, nodes))
    on_gpu = torch.cat(apply(network, graph, nodes, device="cuda")).cpu()
    assert torch.allclose(on_cpu, on_gpu, atol=1e-4)
