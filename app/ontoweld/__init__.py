"""Ontoweld matches ontologies and keeps their alignments up to date."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ontoweld.alignment import write as write_alignment
    from ontoweld.alignment.model import Alignment, Correspondence
    from ontoweld.alignment.result import Result
    from ontoweld.api import annotate, check, match, predict_changes, read_alignment, resume, review
    from ontoweld.errors import InputError, OntoweldError

__all__ = [
    "Alignment",
    "Correspondence",
    "InputError",
    "OntoweldError",
    "Result",
    "annotate",
    "check",
    "match",
    "predict_changes",
    "read_alignment",
    "resume",
    "review",
    "write_alignment",
]

# Imported on first use, so that the command line's help does not wait for NumPy.
_HOMES = {
    "Alignment": ("alignment.model", "Alignment"),
    "Correspondence": ("alignment.model", "Correspondence"),
    "InputError": ("errors", "InputError"),
    "OntoweldError": ("errors", "OntoweldError"),
    "Result": ("alignment.result", "Result"),
    "annotate": ("api", "annotate"),
    "check": ("api", "check"),
    "match": ("api", "match"),
    "predict_changes": ("api", "predict_changes"),
    "read_alignment": ("api", "read_alignment"),
    "resume": ("api", "resume"),
    "review": ("api", "review"),
    "write_alignment": ("alignment", "write"),
}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'ontoweld' has no attribute {name!r}")
        module, attribute = _HOMES[name]
        return getattr(import_module(f"ontoweld.{module}"), attribute)

    def __dir__():
        return __all__
