import shutil

import pytest

from tests.page.curator import FLAGS, Curator
from tests.service.server import running


@pytest.fixture(scope="package")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("there is no Chromium on PATH")
    playwright.expect.set_options(timeout=60_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=FLAGS)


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
