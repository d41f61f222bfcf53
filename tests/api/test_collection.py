import gc

import pytest

import ontoweld
from ontoweld.engine.core import Engine
from ontoweld.inference.process import collecting_rarely


@pytest.mark.parametrize(("usual", "during"), [(700, 50_000), (0, 0), (90_000, 90_000)])
def test_a_call_collects_garbage_rarely_and_restores_its_callers_setting(
    monkeypatch, request, usual, during
):
    def run(*_):
        seen.append(gc.get_threshold()[0])
        raise ontoweld.InputError("broken")

    seen, before = [], gc.get_threshold()
    request.addfinalizer(lambda: gc.set_threshold(*before))
    monkeypatch.setattr(Engine, "run", run)
    gc.set_threshold(usual, *before[1:])
    with pytest.raises(ontoweld.InputError):
        ontoweld.read_alignment(b"")
    assert (seen, gc.get_threshold()) == ([during], (usual, *before[1:]))


def test_a_setting_made_during_a_call_stays(request):
    before = gc.get_threshold()
    request.addfinalizer(lambda: gc.set_threshold(*before))
    gc.set_threshold(700)
    with collecting_rarely():
        gc.set_threshold(1234)
    assert gc.get_threshold()[0] == 1234
