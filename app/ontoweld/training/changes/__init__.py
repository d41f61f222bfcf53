"""From dated snapshots to the weights of the change predictor."""

from ontoweld.training.changes.config import Config
from ontoweld.training.changes.run import train

__all__ = ["Config", "train"]
