import pytest

ASYNC = {"Prefer": "respond-async"}


@pytest.fixture
def broken(release):
    return {
        "source": release["newSource"],
        **{name: release[name] for name in ("target", "alignment")},
    }


def test_findings_are_an_answer_and_no_error(service, broken):
    response = service.client.post("/check", files=broken)
    assert (response.status_code, response.headers["Content-Type"]) == (200, "application/json")
    assert (response.json()["passed"], response.json()["summary"]["errors"]) == (False, 4)


def test_a_job_stores_its_markdown(service, broken):
    direct = service.client.post("/check?format=markdown", files=broken)
    job = service.client.post("/check?format=markdown", files=broken, headers=ASYNC).json()
    stored = service.client.get(service.ended(job)["result"])
    assert stored.text == direct.text
    assert stored.text.startswith("## Alignment check failed")
    assert {r.headers["Content-Type"] for r in (stored, direct)} == {"text/markdown; charset=utf-8"}


@pytest.mark.parametrize(
    ("route", "formats"),
    [("/check?format=sssom", "json, markdown"), ("/match?format=markdown", "json, turtle")],
)
def test_a_route_refuses_the_formats_of_others(fake, broken, route, formats):
    response = fake.client.post(route, files=broken)
    assert (response.status_code, response.json()["field"]) == (400, "format")
    assert response.json()["detail"].endswith(formats)


def test_a_release_has_a_report_in_markdown_too(service, release):
    response = service.client.post("/changes?format=markdown", files=release)
    assert response.headers["Content-Type"] == "text/markdown; charset=utf-8"
    assert response.text.startswith("## New release: 2 edited, 2 to decide\n")
