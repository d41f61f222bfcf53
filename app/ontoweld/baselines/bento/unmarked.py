"""Weights of release 0.1.0, which read 12 labels of 150 characters without marks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ontoweld.baselines.bento.labels import ALPHABET, Codes, Pairs, prepare, spell, to_codes
from ontoweld.baselines.bento.marks import Mark
from ontoweld.baselines.bento.network import Network
from ontoweld.inference.modules import fill
from ontoweld.inference.weights import Arrays
from ontoweld.ontology.arrays import Ints

_LENGTH, _PAIR_LENGTH = 150, 1800
_SCALES = ":scales"  # some files hold a dense layer in 8 bits, with a scale for each row


def load_unmarked(arrays: Arrays, filters: int, width: int) -> Network:
    """Their first layer is a table of what each character adds: a convolution of one-hot codes."""
    moved: dict[str, NDArray[Any]] = {"characters": np.eye(len(ALPHABET), dtype=np.float32)}
    for name, array in arrays.items():
        if name == "table":
            weight = np.pad(array.T, [(0, 0), (0, len(Mark)), (0, 0)])
            moved["convolutions.0.weight"] = weight[:, :, None]
        elif name == "bias":
            moved["convolutions.0.bias"] = array
        elif name.startswith("convolutions."):
            _, layer, part = name.split(".")
            moved[f"convolutions.{int(layer) + 1}.{part}"] = array
        elif not name.endswith(_SCALES):
            moved[name] = array * arrays.get(name + _SCALES, 1)
    network = Network(filters, width, _PAIR_LENGTH, len(ALPHABET))
    fill(network, moved)
    return network


def unmarked(pairs: Pairs, rows: Ints) -> Codes:
    """Their input for these rows."""
    places = pairs.lineages[rows].ravel().tolist()
    labels = [prepare(pairs.labels[place]) if place >= 0 else "" for place in places]
    return to_codes(spell(labels, _LENGTH)[:-1]).reshape(-1, _PAIR_LENGTH)
