"""Correspondences, their formats, and scoring against a reference."""

from ontoweld.alignment.formats import (
    MEDIA_TYPES,
    Format,
    as_answer,
    read,
    warnings_in,
    without_report,
    write,
)
from ontoweld.alignment.model import Alignment, Correspondence
from ontoweld.alignment.orientation import orient

__all__ = [
    "MEDIA_TYPES",
    "Alignment",
    "Correspondence",
    "Format",
    "as_answer",
    "orient",
    "read",
    "warnings_in",
    "without_report",
    "write",
]
