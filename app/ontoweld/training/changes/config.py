"""How to train the change predictor."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from ontoweld.errors import InputError

# Chosen on the histories' earlier steps. Stopping early on six steps is noisier than a fixed number
# of epochs, and the generated releases keep the real ones from being learnt by heart.
_AFTER_PRETRAINING = {
    "epochs": 36, "patience": 0, "learning_rate": 0.003, "averaging": 0.97, "members": 5,
}  # fmt: skip


class Config(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    hold_out: int = Field(1, ge=0)
    """How many of each history's last steps are never read."""
    leave_out: tuple[str, ...] = ()
    """Names of histories to skip, along with every history that shares an ontology file."""
    refit: bool = True
    """Train again on the validation steps too, once they have settled the number of epochs."""
    fine_tune: Path | None = None
    """A folder with weights to start from. They decide the shape of the network."""
    work: Path | None = None
    """A folder in which to keep each step's graph for later runs."""

    pretrain: Path | None = None
    """A training folder, from whose tracks to generate releases and learn from those first."""
    generated: int = Field(700, ge=1)
    """How many releases to generate."""
    pretraining_epochs: int = Field(4, ge=1)
    pretraining_rate: float = Field(0.005, gt=0)
    replayed: int = Field(6, ge=0)
    """How many generated releases join the real steps in each epoch."""

    width: int = Field(32, ge=1)
    layers: int = Field(2, ge=0)
    pooling: bool = True
    members: int = Field(3, ge=1)
    without: tuple[str, ...] = ()
    """Patterns, such as `context_*`, of features to switch off."""

    balance: Literal["none", "weights", "oversample", "undersample"] = "none"
    epochs: int = Field(60, ge=1)
    patience: int = Field(12, ge=0)
    """Stop after this many epochs without a gain on the validation steps; 0 for never."""
    batch_size: int = Field(1024, ge=2)
    """The most changes that one step contributes to an update."""
    steps_per_update: int = Field(2, ge=1)
    size_exponent: float = Field(0.25, ge=0, le=1)
    """A step weighs its number of changes to this power: 0 for all alike."""
    learning_rate: float = Field(0.005, gt=0)
    weight_decay: float = Field(0.05, ge=0)
    dropout: float = Field(0.2, ge=0, lt=1)
    context_noise: float = Field(0.1, ge=0)
    """Blurs the features of a whole side, by which a network could tell the few steps apart."""
    touched_weight: float = Field(1.0, ge=0)
    """The weight of the loss on which nodes are touched, beside that on the changes."""
    averaging: float = Field(0.95, ge=0, lt=1)
    """The decay of the moving average of the weights, which is what gets saved."""
    seed: int = Field(0, ge=0)

    @model_validator(mode="before")
    @classmethod
    def _defaults_after_pretraining(cls, given: dict[str, object]) -> dict[str, object]:
        return _AFTER_PRETRAINING | given if given.get("pretrain") else given

    @field_validator("leave_out", "without", mode="before")
    @classmethod
    def _split_commas(cls, value: object) -> object:
        return value.split(",") if isinstance(value, str) else value

    @classmethod
    def parse(cls, assignments: Iterable[str] = (), **values: object) -> Self:
        """From `name=value` texts, and from the values that are not None."""
        given = {name: value for name, value in values.items() if value is not None}
        for assignment in assignments:
            name, _, text = assignment.partition("=")
            given[name.replace("-", "_")] = text
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            first = error.errors()[0]
            unknown = first["type"] == "extra_forbidden"
            cause = f"not one of {', '.join(cls.model_fields)}" if unknown else first["msg"]
            raise InputError(cause, str(first["loc"][0])) from error
