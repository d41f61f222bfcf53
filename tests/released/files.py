"""Where the release's files are, and a comparison that lets later releases add fields."""

import json
from pathlib import Path

RELEASE = Path(__file__).with_name("0.1.0")
JOBS = json.loads((RELEASE / "jobs.json").read_text())


def result_of(job):
    """The file of a job's result."""
    (path,) = (p for p in RELEASE.glob(f"results/{JOBS[job]['id']}.*") if p.suffix != ".job")
    return path


def without_additions(new, old):
    """The JSON value `new` without the keys, at any depth, that `old` lacks.

    >>> without_additions({"rows": [{"a": 1, "b": 2}], "c": 3}, {"rows": [{"a": 0}]})
    {'rows': [{'a': 1}]}
    """
    if isinstance(new, dict) and isinstance(old, dict):
        return {key: without_additions(new[key], old[key]) for key in old if key in new}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return list(map(without_additions, new, old))
    return new
