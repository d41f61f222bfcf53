"""Which entities of two ontologies are equivalent? Nothing here loads torch until it is used."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ontoweld.matching.models.matcher import Matcher
    from ontoweld.matching.names.encoding import Encoded
    from ontoweld.matching.pipeline import encode, match
    from ontoweld.matching.scoring import Scores, score

__all__ = ["MODEL_NAMES", "Encoded", "Matcher", "Scores", "encode", "match", "model_names", "score"]

MODEL_NAMES = ("encoder", "classifier", "lexicon", "differences")

_MODULES = {
    "Encoded": "names.encoding",
    "Matcher": "models.matcher",
    "Scores": "scoring",
    "encode": "pipeline",
    "match": "pipeline",
    "score": "scoring",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def model_names(folder: Path | None) -> tuple[str, ...]:
    """The models in use with this folder of weights.

    The bundled network for differences reads the bundled encoder's vectors, so it is not used
    with a user's own encoder.
    """
    own = {path.stem for path in folder.glob("*.safetensors")} if folder else set()
    unfit = "encoder" in own and "differences" not in own
    return tuple(name for name in MODEL_NAMES if not (unfit and name == "differences"))
