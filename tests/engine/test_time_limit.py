"""The limit on time acts inside long stages. The clock here ticks once whenever it is read."""

from itertools import count
from types import SimpleNamespace

import pytest

from ontoweld import alignment, progress
from ontoweld.alignment import Correspondence, json_format
from ontoweld.errors import LimitError
from ontoweld.matching.decide.merger import Merger
from ontoweld.matching.decide.review import Review
from ontoweld.matching.features.feature import Feature, columns
from ontoweld.ontology.builder import Builder
from ontoweld.ontology.model import Link
from ontoweld.progress import Run

MANY = range(10_000)
ROWS = alignment.Result([Correspondence(f"urn:a:{n}", f"urn:b:{n}") for n in MANY])


@pytest.fixture
def out_of_time(monkeypatch):
    """Calls a function, which must stop at its fourth look at the clock."""
    clock = SimpleNamespace(monotonic=count().__next__, perf_counter=float)
    monkeypatch.setattr(progress, "time", clock)

    def call(function, *arguments):
        with Run(max_seconds=3), pytest.raises(LimitError, match="ONTOWELD_MAX_SECONDS"):
            function(*arguments)

    return call


@pytest.fixture(scope="module")
def tree():
    builder = Builder().entity("x:other").link(Link.DISJOINT, "x:0", "x:other")
    for n in MANY:
        builder.entity(f"x:{n}", parents=[f"x:{n // 2}"])
    return builder.build()


@pytest.mark.parametrize("format", alignment.FORMATS)
def test_writing_rows(out_of_time, format):
    out_of_time(alignment.write, ROWS, format)


def test_reading_rows_of_json(out_of_time):
    out_of_time(json_format.read, alignment.write(ROWS, "json"), "result", [])


def test_preparing_a_repair(out_of_time, tree):
    out_of_time(Merger, tree, tree)


def test_preparing_a_review(out_of_time, tree):
    out_of_time(Review, tree, tree, ROWS)


def test_computing_features(out_of_time):
    out_of_time(columns, (Feature(str(n), "", []) for n in range(9)))
