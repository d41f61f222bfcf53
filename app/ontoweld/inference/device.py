"""Choosing the device."""

import torch

from ontoweld.errors import ModelError


def choose_device(name: str = "auto") -> torch.device:
    """`auto` is the GPU if there is one, else the CPU. A named device has to be there."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    try:
        device = torch.device(name)
    except RuntimeError as error:
        raise ModelError(f"ONTOWELD_DEVICE is {name!r}; use auto, cpu, cuda or cuda:N") from error
    if device.type == "cuda" and (device.index or 0) < torch.cuda.device_count():
        # cuDNN rounds convolutions to 10 bits by default, which would move confidences.
        torch.backends.cudnn.allow_tf32 = False
    elif device.type != "cpu":
        raise ModelError(f"ONTOWELD_DEVICE is {name!r}, but PyTorch finds no such CUDA device")
    return device
