"""The one import from serving to a baseline. It is loaded only for `method=bento2020`."""

from ontoweld.baselines.bento.model import Model
from ontoweld.baselines.bento.pipeline import match

__all__ = ["Model", "match"]
