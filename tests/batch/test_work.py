"""What is asked of Ray, with a stand-in for it."""

import os
import sys
from contextlib import nullcontext
from importlib.machinery import ModuleSpec
from unittest.mock import MagicMock, Mock

import pytest

from ontoweld.batch import cluster
from ontoweld.batch.pairs import Entry
from ontoweld.batch.work import run_on_ray
from ontoweld.engine.operations import MATCH
from ontoweld.engine.request import Request
from ontoweld.settings import Settings


@pytest.mark.parametrize("address", ["local", "auto"])
def test_ray_is_never_left_to_start_itself_and_gets_no_api_key(monkeypatch, address):
    ray = Mock(__spec__=ModuleSpec("ray", None), cluster_resources=dict)
    ray.wait = lambda running: (running[:1], running[1:])
    monkeypatch.setitem(sys.modules, "ray", ray)
    monkeypatch.setenv("RAY_ADDRESS", "local")
    head = nullcontext(("127.0.0.1:1234", {"HOME": "elsewhere"}))
    monkeypatch.setattr(cluster, "local_head", lambda gpus: head)
    home = os.environ.get("HOME")
    requests = {Entry("a", "s", "t"): Request(MATCH, [("source", "s"), ("target", "t")])}
    assert len(list(run_on_ray(requests, Settings(api_key="sesame"), address))) == 1
    assert ray.init.call_args.args == ("127.0.0.1:1234",)
    _, settings, for_task = ray.remote()().remote.call_args.args
    assert settings.api_key is None
    assert for_task["HOME"] == os.environ.get("HOME") == home


def test_a_local_head_works_in_the_folder_that_the_user_gives_ray(monkeypatch, tmp_path):
    monkeypatch.setenv("RAY_TMPDIR", str(tmp_path / "ray"))
    monkeypatch.setattr(cluster.subprocess, "Popen", MagicMock())
    monkeypatch.setattr(cluster, "_wait_until_started", Mock())
    with cluster.local_head(gpus=0) as (_, variables):
        assert list(map(str, (tmp_path / "ray").iterdir())) == [variables["RAY_TMPDIR"]]
