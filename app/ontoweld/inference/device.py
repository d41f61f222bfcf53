"""Choosing the device, and finding out whether a GPU really computes."""

import logging
import os
from pathlib import Path
from typing import NamedTuple

import torch

from ontoweld.errors import ModelError

log = logging.getLogger(__name__)

_DEVICE_FILES = Path("/dev")


class Choice(NamedTuple):
    device: torch.device
    gpu_problem: str | None = None
    """Why the CPU was chosen although the machine has a GPU."""


def choose_device(name: str = "auto") -> Choice:
    """`auto` is the GPU if there is one that works, else the CPU. A named device has to work."""
    if name == "auto":
        if not _has_gpu():
            return Choice(torch.device("cpu"))
        if problem := _problem_of(gpu := torch.device("cuda")):
            log.warning("The GPU cannot be used, so the CPU is: %s", problem)
            return Choice(torch.device("cpu"), problem)
        return Choice(gpu)
    try:
        device = torch.device(name)
    except RuntimeError:
        device = None
    if device is None or device.type not in ("cpu", "cuda"):
        raise ModelError(f"ONTOWELD_DEVICE is {name!r}; use auto, cpu, cuda or cuda:N")
    if device.type == "cuda" and (problem := _problem_of(device)):
        raise ModelError(f"ONTOWELD_DEVICE is {name!r}, but that GPU cannot be used: {problem}")
    return Choice(device)


def _has_gpu() -> bool:
    """The driver's device files show a GPU even where PyTorch sees none."""
    if os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1"):
        return False
    return torch.cuda.is_available() or any(_DEVICE_FILES.glob("nvidia[0-9]*"))


def _problem_of(gpu: torch.device) -> str | None:
    """Why the GPU can't compute, in PyTorch's words; None if it can."""
    if not (torch.version.cuda or torch.version.hip):  # A build for AMD calls its GPUs `cuda` too.
        return f"PyTorch {torch.__version__} was built without CUDA"
    # cuDNN rounds convolutions to 10 bits by default, which would move confidences.
    torch.backends.cudnn.allow_tf32 = False
    try:
        _compute_on(gpu)
    except Exception as error:  # By the cause, PyTorch raises one of several kinds.
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        toolkit = f"CUDA {torch.version.cuda}" if torch.version.cuda else "ROCm"
        return f"{cause} (PyTorch {torch.__version__} for {toolkit}{_capability_of(gpu)})"
    return None


def _compute_on(device: torch.device) -> None:
    """Run a convolution and a matrix product, which also loads cuDNN and cuBLAS.

    `torch.cuda.is_available()` is true even for a GPU that this PyTorch has no kernels for.
    """
    ones = torch.ones(8, 8, 3, device=device)
    convolved = torch.nn.functional.conv1d(ones, ones).flatten(1).half()
    if (convolved @ convolved).amax().item() != 8 * (8 * 3) ** 2:
        raise ArithmeticError("a trial computation gave a wrong result")


def _capability_of(gpu: torch.device) -> str:
    try:
        major, minor = torch.cuda.get_device_capability(gpu)
    except Exception:  # CUDA did not start, which the cause already says.
        return ""
    return f"; the GPU has compute capability {major}.{minor}"
