import pytest

expect = pytest.importorskip("playwright.sync_api").expect


def test_the_interactive_docs_send_only_the_files_that_were_chosen(curator, service, examples):
    page = curator.page
    page.goto(f"{service.url}/docs")
    match = page.locator(".opblock", has=page.locator("[data-path='/match']"))
    match.locator(".opblock-summary-control").click()
    match.get_by_role("button", name="Try it out").click()
    for field, name in [("source", "source.ttl"), ("target", "target.owl")]:
        match.locator(f"[data-property-name={field}] input").set_input_files(examples / name)
    with page.expect_response("**/match*") as answer:
        match.get_by_role("button", name="Execute").click()
    assert (answer.value.status, "<Cell" in answer.value.text()) == (200, True)

    match.get_by_role("combobox", name="Request content type").select_option(
        "application/x-www-form-urlencoded"
    )
    for field, name in [("source", "source.ttl"), ("target", "target.owl")]:
        match.locator(f"[data-property-name={field}] input").fill((examples / name).as_uri())
    with page.expect_response("**/match*") as answer:
        match.get_by_role("button", name="Execute").click()
    assert (answer.value.status, "/results/" in answer.value.text()) == (200, True)
