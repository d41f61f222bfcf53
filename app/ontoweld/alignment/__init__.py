"""Correspondences, their formats, and scoring against a reference. Importing this is quick."""

from ontoweld.alignment.formats import FORMATS, as_answer, read, with_caveats, write
from ontoweld.alignment.model import Alignment, Correspondence
from ontoweld.alignment.result import Result

__all__ = [
    "FORMATS",
    "Alignment",
    "Correspondence",
    "Result",
    "as_answer",
    "read",
    "with_caveats",
    "write",
]
