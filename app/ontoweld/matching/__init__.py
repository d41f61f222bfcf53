"""Which entities of two ontologies are equivalent? Nothing here loads torch until it is used."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ontoweld.matching.models.matcher import Matcher
    from ontoweld.matching.names.encoding import Encoded
    from ontoweld.matching.pipeline import encode, match
    from ontoweld.matching.scoring import Scores, score

__all__ = ["MODEL_NAMES", "Encoded", "Matcher", "Scores", "encode", "match", "score"]

MODEL_NAMES = ("encoder", "classifier", "lexicon")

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
