"""Between torch modules and the arrays of a weights file."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from ontoweld.errors import ModelError
from ontoweld.inference.weights import Arrays

_SCALES = ":scales"
_FEWEST_ROUNDED = 100_000  # numbers; smaller matrices are not worth any loss of precision


def to_arrays(module: torch.nn.Module, prefix: str = "") -> dict[str, NDArray[Any]]:
    return {prefix + key: value.cpu().numpy().copy() for key, value in module.state_dict().items()}


def in_bytes(arrays: Arrays) -> dict[str, NDArray[Any]]:
    """Half the size of half precision: each matrix as bytes, with a scale for each row."""
    found = {key: array.astype(np.float16) for key, array in arrays.items()}
    for key, array in arrays.items():
        if array.ndim == 2 and array.size >= _FEWEST_ROUNDED:
            scales = np.abs(array).max(1, keepdims=True).clip(1e-12).astype(np.float32) / 127
            found[key], found[key + _SCALES] = np.rint(array / scales).astype(np.int8), scales
    return found


def fill(module: torch.nn.Module, arrays: Arrays, prefix: str = "") -> None:
    """Give `module` the weights whose keys start with `prefix`, all of them and no others."""
    state = {
        key.removeprefix(prefix): torch.from_numpy(
            value * arrays[key + _SCALES] if key + _SCALES in arrays else value
        )
        for key, value in arrays.items()
        if key.startswith(prefix) and not key.endswith(_SCALES)
    }
    try:
        module.load_state_dict(state)
    except RuntimeError as error:
        raise ModelError(f"the weights do not fit this release's network: {error}") from error
    module.eval()
