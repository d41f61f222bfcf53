"""When a failed trial match ends a worker. The engine and the budget are mocks."""

from unittest.mock import Mock

import pytest

from ontoweld.errors import LimitError, ModelError
from ontoweld.service.health import Health


@pytest.mark.parametrize(
    ("error", "busy", "status"),
    [
        (MemoryError(), True, "ready"),
        (LimitError("the work took more than 60 s"), True, "ready"),
        (MemoryError(), False, "failed"),
        (LimitError("the work took more than 60 s"), False, "failed"),
        (ModelError("a trial match gave a wrong answer"), True, "failed"),
    ],
)
def test_a_trial_is_repeated_only_if_running_requests_may_be_to_blame(error, busy, status):
    errors, on_broken = [error], Mock()

    def verify():
        if errors:
            raise errors.pop()
        health.close()

    engine = Mock(alive=True, verify=verify, describe=lambda: {"device": "cpu"})
    health = Health(engine, Mock(busy=busy, exceeded=False))
    health.doubt()
    health.keep(on_broken)
    assert (health.status, on_broken.called) == (status, status == "failed")
