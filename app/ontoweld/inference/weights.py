"""Weights files: safetensors whose header names the model, its format version and its settings."""

import json
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file
from safetensors.numpy import save as serialise

from ontoweld.errors import InputError, ModelError
from ontoweld.io.files import write_atomically

FORMAT_VERSION = 1

Arrays = Mapping[str, NDArray[Any]]

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the weights inside the package; a checkout has them at its top.
BUNDLED = _PACKAGE / "models" if (_PACKAGE / "models").is_dir() else _PACKAGE.parents[1] / "models"


def locate(name: str, folder: Path | None = None) -> Path:
    """The file of the model `name`: the one in `folder` if it has one, else the bundled one."""
    if folder is not None:
        if not any(folder.glob("*.safetensors")):
            raise ModelError(f"{folder} (ONTOWELD_MODELS) holds no .safetensors file")
        if (path := folder / f"{name}.safetensors").exists():
            return path
    if not (path := BUNDLED / f"{name}.safetensors").exists():
        raise ModelError(f"the weights {path} are missing: reinstall, or set ONTOWELD_MODELS")
    return path


def header(name: str, folder: Path | None = None) -> dict[str, Any]:
    """A model's settings, after checking that this release can use its file."""
    path = locate(name, folder)
    found = _read_header(path)
    if (found.get("model"), found.get("format_version")) != (name, FORMAT_VERSION):
        raise ModelError(
            f"{path} holds {found.get('model')!r} in format version {found.get('format_version')};"
            f" this release needs {name!r} in version {FORMAT_VERSION}"
        )
    return dict(found["config"])


def _read_header(path: Path) -> dict[str, Any]:
    try:
        with safe_open(path, "numpy") as file:
            return dict(json.loads((file.metadata() or {})["ontoweld"]))
    except (SafetensorError, OSError, KeyError, ValueError) as error:
        raise ModelError(f"{path} is not an Ontoweld weights file ({error})") from error


def check_replaceable(name: str, folder: Path, *, with_card: bool = False) -> None:
    """Before training, refuse a folder in which the model's files would replace somebody else's.

    Earlier weights, and the card `NAME.md` that came with them, are what training is to replace.
    """
    path, card = folder / f"{name}.safetensors", folder / f"{name}.md"
    advice = "move it, or name another folder"
    try:
        if path.exists():
            _read_header(path)
    except ModelError:
        raise InputError(f"{path} is not an Ontoweld weights file; {advice}", "output") from None
    title = f"# Model card: {name}".encode()
    if with_card and card.exists() and not card.read_bytes().startswith(title):
        raise InputError(f"{card} is not a model card; {advice}", "output")


def load(name: str, folder: Path | None = None) -> tuple[Arrays, dict[str, Any]]:
    """A model's arrays and settings."""
    config = header(name, folder)
    return load_file(locate(name, folder)), config


def save(name: str, folder: Path, arrays: Arrays, config: Mapping[str, Any]) -> Path:
    """Write a model atomically. Its settings gain an `id`, a digest of the arrays."""
    arrays = {key: np.asarray(arrays[key], order="C") for key in sorted(arrays)}
    digest = sha256()
    for array in arrays.values():
        digest.update(array.tobytes())
    config = {**config, "id": digest.hexdigest()[:12]}
    found = {"model": name, "format_version": FORMAT_VERSION, "config": config}
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{name}.safetensors"
    write_atomically(path, serialise(dict(arrays), {"ontoweld": json.dumps(found)}))
    return path
