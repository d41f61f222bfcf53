import json
import shutil

import pytest

from tests.released.files import JOBS, RELEASE, result_of, without_additions
from tests.service.server import running


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    folder = tmp_path_factory.mktemp("service")
    # Plain copies have today's date, so they have not expired.
    shutil.copytree(RELEASE / "results", folder / "results", copy_function=shutil.copy)
    with running(folder) as server:
        yield server


@pytest.mark.parametrize("job", JOBS)
def test_a_job_is_reported_as_it_was(service, job):
    answer = service.client.get(JOBS[job]["url"]).text.replace(service.url, "")
    assert without_additions(json.loads(answer), JOBS[job]) == JOBS[job]


@pytest.mark.parametrize(
    ("job", "media_type"),
    [
        ("alignment", "application/xml"),
        ("sssom", "text/tab-separated-values"),
        ("json", "application/json"),
        ("turtle", "text/turtle"),
        ("changes", "application/json"),
    ],
)
def test_a_result_is_served_as_it_was_stored(service, job, media_type):
    answer = service.client.get(JOBS[job]["result"])
    assert answer.headers["Content-Type"].startswith(media_type)
    assert answer.content == result_of(job).read_bytes()
