import os
import shutil

import pytest

from tests.page.curator import FLAGS, Curator
from tests.service.server import running

BROWSERS = {
    "chromium": (["chromium", "chromium-browser"], {"args": FLAGS}),
    # This channel drives an ordinary Firefox. Without DNS it calls nobody in the background.
    "firefox": (
        ["firefox", "firefox-esr"],
        {"channel": "moz-firefox", "firefox_user_prefs": {"network.dns.disabled": True}},
    ),
}


@pytest.fixture(scope="package")
def browser(tmp_path_factory):
    playwright = pytest.importorskip("playwright.sync_api")
    name = os.environ.get("PAGE_BROWSER", "chromium")
    programs, options = BROWSERS[name]
    if not (path := next(filter(None, map(shutil.which, programs)), None)):
        pytest.skip(f"there is no {name} on PATH")
    playwright.expect.set_options(timeout=60_000)
    with playwright.sync_playwright() as driver:
        downloads = tmp_path_factory.mktemp("downloads")
        options = options | {"executable_path": path, "downloads_path": downloads}
        launched = getattr(driver, name).launch(**options)
        launched.downloads, launched.options = downloads, options
        yield launched


@pytest.fixture(scope="package")
def service(browser, tmp_path_factory, examples):
    with running(tmp_path_factory.mktemp("page"), file_roots=examples) as server:
        yield server


@pytest.fixture
def visit(browser):
    """Opens a server's page in a new profile. Any console error or foreign request fails."""
    curators = []

    def open_page(server):
        curators.append(Curator(browser, server.url))
        return curators[-1]

    yield open_page
    for curator in curators:
        curator.page.context.close()
    assert [fault for curator in curators for fault in curator.faults] == []


@pytest.fixture
def curator(visit, service):
    return visit(service)
