import pytest

from tests.service.server import running, until

expect = pytest.importorskip("playwright.sync_api").expect
KEY = "a-long-enough-secret"


@pytest.fixture
def locked(browser, tmp_path):
    with running(tmp_path, fake=True, api_key=KEY) as server:
        yield server


def test_a_job_takes_the_api_key_shows_its_stage_and_can_be_cancelled(locked, visit, tmp_path):
    curator = visit(locked)
    curator.shown("form").wait_for()  # It takes the focus when it appears.
    curator.page.get_by_label("API key").fill(KEY)
    curator.choose(source=f"wait {tmp_path / 'never'}".encode(), target=b"b")
    with curator.page.expect_response(lambda response: response.status == 202) as accepted:
        curator.click("Match")
    job = f"/jobs/{accepted.value.json()['id']}?api_key={KEY}"
    expect(curator.shown("[aria-current=step]")).to_have_text("Scoring pairs")
    curator.click("Cancel")
    expect(curator.shown("form")).to_be_visible()
    expect(curator.shown(".message")).to_have_text("Cancelled.")
    until(lambda: locked.client.get(job).json()["status"] == "cancelled", 20)
