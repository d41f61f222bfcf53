"""Between torch modules and the arrays of a weights file."""

from typing import Any

import torch
from numpy.typing import NDArray

from ontoweld.errors import ModelError
from ontoweld.inference.weights import Arrays


def to_arrays(module: torch.nn.Module, prefix: str = "") -> dict[str, NDArray[Any]]:
    return {prefix + key: value.cpu().numpy().copy() for key, value in module.state_dict().items()}


def fill(module: torch.nn.Module, arrays: Arrays, prefix: str = "") -> None:
    """Give `module` the weights whose keys start with `prefix`, all of them and no others."""
    state = {
        key.removeprefix(prefix): torch.from_numpy(value)
        for key, value in arrays.items()
        if key.startswith(prefix)
    }
    try:
        module.load_state_dict(state)
    except RuntimeError as error:
        raise ModelError(f"the weights do not fit this release's network: {error}") from error
    module.eval()
