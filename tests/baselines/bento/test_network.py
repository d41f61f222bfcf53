from ontoweld.baselines.bento.network import Network


def test_the_network_has_the_papers_depth():
    network = Network(filters=32, width=128)
    assert [layer.kernel_size for layer in network.convolutions] == [(1, 5)] * 16
    assert [layer.out_features for layer in network.dense] == [128] * 10
