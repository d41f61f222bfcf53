import pytest
import torch
from torch.nn import functional

from ontoweld.baselines.bento.network import Network
from ontoweld.baselines.bento.training import Recipe, new_network


@pytest.mark.parametrize("filled", [0.0, 0.02, 1.0])
def test_folding_the_embeddings_and_skipping_blanks_change_nothing(filled):
    embeddings = torch.rand(95, 300)
    network = new_network(embeddings, Recipe(1, 1, 4, 0.001, 0, width=16), seed=0)
    for name, parameter in network.named_parameters():
        if name.endswith("bias"):
            parameter.data.uniform_(0, 0.1)
    codes = (torch.randint(1, 95, (3, 1800)) * (torch.rand(3, 1800) < filled)).byte()

    weight = network.parametrizations.table[0].weight.permute(2, 1, 0)
    x = embeddings[functional.pad(codes, (12, 12)).long()].transpose(1, 2)
    x = functional.conv1d(x, weight, network.bias - weight.sum(2) @ embeddings[0]).relu()
    for number, layer in enumerate(network.convolutions):
        x = functional.conv1d(x, layer.weight[:, :, 0], layer.bias, padding=2 * (number > 2)).relu()
        if number % 2 == 0:
            x = functional.avg_pool1d(x, 2)
    x = x.transpose(1, 2).flatten(1)
    for layer in network.dense:
        x = layer(x).relu()
    assert torch.allclose(network(codes), network.output(x)[:, 0], rtol=0, atol=1e-5)


def test_the_network_has_the_papers_shape_and_fits_in_six_megabytes():
    network = Network(filters=16, width=500)
    assert 1 + len(network.convolutions) == 16
    assert [layer.out_features for layer in network.dense] == [500] * 10
    assert 2 * sum(parameter.numel() for parameter in network.parameters()) < 6e6
