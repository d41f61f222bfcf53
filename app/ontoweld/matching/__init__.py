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

GLOSS_CLASSIFIER = "gloss-classifier"
MODEL_NAMES = ("encoder", "classifier", "lexicon", "differences", "glossaries", GLOSS_CLASSIFIER)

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

    The bundled networks for differences and for glosses read the bundled encoder's vectors, so
    they are not used with a user's own encoder.
    """
    own = {path.stem for path in folder.glob("*.safetensors")} if folder else set()
    unfit = {"differences", GLOSS_CLASSIFIER} - own if "encoder" in own else set()
    if unfit:  # The classifier for glosses needs the differences, and the glossaries need it.
        unfit |= {"glossaries", GLOSS_CLASSIFIER}
    return tuple(name for name in MODEL_NAMES if name not in unfit)
