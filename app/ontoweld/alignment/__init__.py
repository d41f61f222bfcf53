"""Correspondences, their formats, and scoring against a reference."""

from ontoweld.alignment.formats import (
    MEDIA_TYPES,
    Format,
    as_answer,
    read,
    warnings_in,
    write,
)
from ontoweld.alignment.model import Alignment, Correspondence
from ontoweld.alignment.orientation import orient
from ontoweld.alignment.result import Result

__all__ = [
    "MEDIA_TYPES",
    "Alignment",
    "Correspondence",
    "Format",
    "Result",
    "as_answer",
    "orient",
    "read",
    "warnings_in",
    "write",
]
