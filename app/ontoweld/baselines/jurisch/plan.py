"""Which of the paper's systems to run, and how much training each gets."""

from collections.abc import Iterable
from importlib.util import find_spec
from itertools import product
from typing import Literal, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ontoweld.errors import InputError, OntoweldError

# The paper's "5 hidden layers" as printed, and read as one hidden layer of five units.
NETWORKS = ("rgcn", "rgcn-5-units")
EMBEDDINGS = ("transe", "transh", "distmult", "complex", "rdf2vec")
CLASSIFIERS = ("lr", "nb", "knn", "cart", "rf", "svm-rbf", "svm-linear", "mlp")
SAMPLINGS = ("none", "oversample", "undersample")


class Budget(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    alignment: Literal["first", "latest"] = "first"
    """The graph's alignment: the one before all steps, or the one before the tested step."""
    dimensions: int = Field(32, ge=2)
    """Real numbers in a node's vector."""
    updates: int = Field(1000, ge=1)
    """For a PyKEEN model, rounded up to whole epochs."""
    batch_size: int = Field(4096, ge=2)
    """The triples in each update."""
    walks: int = Field(10, ge=1)
    """RDF2Vec's walks from each entity."""
    depth: int = Field(4, ge=1)
    """The hops of each walk."""
    tokens: int = Field(6_000_000, ge=1)
    """How many words word2vec reads, rounded to between 1 and 50 epochs."""
    rows: int = Field(12_000, ge=10)
    """The most changes that a classifier learns from."""
    svm_rows: int = Field(3000, ge=10)
    """The same for the RBF SVM."""
    trees: int = Field(50, ge=1)
    mlp_epochs: int = Field(50, ge=1)
    rgcn_width: int = Field(16, ge=1)
    """The units in each of `rgcn`'s layers."""
    rgcn_epochs: int = Field(50, ge=1)
    seed: int = Field(0, ge=0)

    @classmethod
    def parse(cls, assignments: Iterable[str]) -> Self:
        try:
            return cls.model_validate(dict(text.partition("=")[::2] for text in assignments))
        except ValidationError as error:
            first = error.errors()[0]
            cause = f"{first['loc'][0]}: {first['msg']}; the settings are {cls()}"
            raise InputError(cause, "budget") from error


class System(NamedTuple):
    method: str
    classifier: str
    """Empty for a network, which needs none."""
    sampling: str


SYSTEMS = (
    *map(System._make, product(NETWORKS, [""], SAMPLINGS)),
    *map(System._make, product(EMBEDDINGS, CLASSIFIERS, SAMPLINGS)),
)


def choose(patterns: Iterable[str]) -> list[System]:
    """The systems that have every part of some pattern.

    >>> choose(["transe:rf:none"])
    [System(method='transe', classifier='rf', sampling='none')]
    """
    chosen: set[System] = set()
    for pattern in patterns:
        parts = set(pattern.lower().split(":")) - {"all"}
        if not pattern or not (found := [system for system in SYSTEMS if parts <= set(system)]):
            raise InputError(
                f"{pattern!r} names no baseline. Give `all`, or join with colons a method"
                f" ({', '.join(NETWORKS + EMBEDDINGS)}), an embedding's classifier"
                f" ({', '.join(CLASSIFIERS)}) and a sampling ({', '.join(SAMPLINGS)})",
                "baseline",
            )
        chosen.update(found)
    return [system for system in SYSTEMS if system in chosen]


def require_libraries(systems: Iterable[System]) -> None:
    for method in {system.method for system in systems} - set(NETWORKS):
        for library in ("sklearn", "gensim" if method == "rdf2vec" else "pykeen"):
            if find_spec(library) is None:
                raise OntoweldError(f"{method} needs {library}: install ontoweld[baselines]")
