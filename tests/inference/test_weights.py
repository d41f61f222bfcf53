import numpy as np
import pytest
import torch

from ontoweld.errors import ModelError
from ontoweld.inference import weights
from ontoweld.inference.modules import fill


def test_saved_weights_come_back_with_their_settings(tmp_path):
    weights.save("toy", tmp_path, {"w": np.array([1, 2], np.float32)}, {"layers": 3})
    arrays, config = weights.load("toy", tmp_path)
    assert (arrays["w"].tolist(), config["layers"], len(config["id"])) == ([1, 2], 3, 12)


def test_a_folder_replaces_only_the_models_that_it_has(tmp_path):
    weights.save("toy", tmp_path, {}, {})
    assert weights.locate("encoder", tmp_path) == weights.BUNDLED / "encoder.safetensors"


def test_a_folder_without_weights_is_an_error_not_a_fall_back(tmp_path):
    with pytest.raises(ModelError, match=r"holds no \.safetensors"):
        weights.locate("encoder", tmp_path)


def test_missing_weights_are_named():
    with pytest.raises(ModelError, match=r"toy\.safetensors are missing"):
        weights.locate("toy")


def test_another_format_version_is_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(weights, "FORMAT_VERSION", 99)
        weights.save("toy", tmp_path, {}, {})
    with pytest.raises(ModelError, match="format version 99"):
        weights.load("toy", tmp_path)


def test_a_truncated_file_is_refused(tmp_path):
    path = weights.save("toy", tmp_path, {"w": np.zeros(100)}, {})
    path.write_bytes(path.read_bytes()[:-8])
    with pytest.raises(ModelError, match="not an Ontoweld weights file"):
        weights.header("toy", tmp_path)


def test_weights_of_another_shape_are_refused():
    with pytest.raises(ModelError, match="do not fit"):
        fill(torch.nn.Linear(2, 1, bias=False), {"weight": np.zeros((1, 3), np.float32)})


def test_the_bundled_models_stay_under_45_megabytes():
    assert sum(path.stat().st_size for path in weights.BUNDLED.iterdir()) < 45_000_000
