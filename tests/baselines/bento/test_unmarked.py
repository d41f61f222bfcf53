import numpy as np
import pytest
import torch
from torch.nn import functional

from ontoweld.engine.core import Engine
from ontoweld.inference import weights
from ontoweld.settings import Settings
from tests.baselines.bento.test_marks import pair
from tests.baselines.bento.test_pipeline import match, pairs


def first_releases_weights(filters, width):
    shapes = {f"convolutions.{n}": (filters, filters, 1, 5) for n in range(15)}
    shapes |= {f"dense.{n}": (width, width if n else 7 * filters) for n in range(10)}
    torch.manual_seed(0)
    state = {"table": torch.randn(5, 95, filters), "bias": torch.rand(filters)}
    for name, shape in (shapes | {"output": (1, width)}).items():
        state[f"{name}.weight"] = torch.nn.init.kaiming_normal_(torch.empty(shape))
        state[f"{name}.bias"] = torch.rand(shape[0]) / 100
    return {name: value.half() for name, value in state.items()}


def first_releases_probability(state, labels):
    state = {name: value.float() for name, value in state.items()}
    codes = torch.tensor([ord(c) - 32 for label in labels for c in label[:150].ljust(150)])
    x = functional.one_hot(functional.pad(codes, (12, 12)), 95).T.float()
    x = functional.conv1d(x, state["table"].permute(2, 1, 0), state["bias"]).relu()
    for n in range(15):
        weight, bias = state[f"convolutions.{n}.weight"][:, :, 0], state[f"convolutions.{n}.bias"]
        x = functional.conv1d(x, weight, bias, padding=2 * (n > 2)).relu()
        if n % 2 == 0:
            x = functional.avg_pool1d(x, 2)
    x = x.T.flatten()
    for n in range(10):
        x = functional.linear(x, state[f"dense.{n}.weight"], state[f"dense.{n}.bias"]).relu()
    return float(functional.linear(x, state["output.weight"], state["output.bias"]).sigmoid())


@pytest.mark.parametrize("in_bytes", [False, True])
def test_weights_of_the_first_release_score_as_they_did_and_match(tmp_path, in_bytes):
    state = first_releases_weights(8, 16)
    arrays = {name: value.numpy() for name, value in state.items()}
    if in_bytes:
        scales = np.linspace(0.01, 0.02, 16, dtype=np.float32)[:, None]
        rounded = np.rint(arrays["dense.1.weight"] / scales).astype(np.int8)
        arrays |= {"dense.1.weight": rounded, "dense.1.weight:scales": scales}
        state["dense.1.weight"] = torch.from_numpy(rounded * scales)
    weights.save("bento2020", tmp_path, arrays, {"filters": 8, "width": 16})
    labels = ["5th rib", "bone", *[""] * 4, "rib " * 50, *[""] * 5]
    expected = first_releases_probability(state, labels)
    assert 0.01 < expected < 0.99
    with Engine(Settings(models=tmp_path)) as engine:
        found = engine.bento.probabilities(pair(["5th_Rib", "Bone"], ["rib " * 50]))
        assert found == pytest.approx(np.array([expected]), abs=1e-5)
        assert pairs(match(engine, threshold=0)) == [("s:0", "t:0"), ("s:1", "t:1")]
