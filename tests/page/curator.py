"""The page, as somebody who uses it."""

import csv
import os
import re

from tests.service.server import until

FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
]
WINDOW = {"width": 1440, "height": 900}
MANUAL = "semapv:ManualMappingCuration"
SECOND_CLICK = """({ x, y, width, height }) => document
    .elementFromPoint(x + width / 2, y + height / 2)
    .dispatchEvent(new MouseEvent("click", { bubbles: true, detail: 2 }))"""


class Curator:
    def __init__(self, browser, url, profile=None):
        """Without a folder as its `profile`, the browser keeps everything in memory."""
        self.browser, self.faults = browser, []
        if profile:
            launch = browser.browser_type.launch_persistent_context
            context = launch(profile, viewport=WINDOW, **browser.options)
        else:
            context = browser.new_context(viewport=WINDOW)
        self.page = page = context.new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", lambda m: m.type == "error" and self.faults.append(m.text))
        own = (f"{url}/", f"blob:{url}/")
        page.on("request", lambda r: r.url.startswith(own) or self.faults.append(r.url))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(url)
        self.grid, self.detail = page.get_by_role("grid"), self.shown(".detail")
        self.state = self.shown(".state")

    def shown(self, selector):
        return self.page.locator(f"{selector}:visible")

    def click(self, name, role="button"):
        name = re.compile(f"^{name}") if role == "tab" else name  # A count follows a tab's name.
        self.page.get_by_role(role, name=name, exact=True).click()

    def double_click(self, locator):
        if self.browser.browser_type.name == "chromium":
            return locator.dblclick()
        # Playwright sends Firefox two single clicks, so the second is made here.
        locator.scroll_into_view_if_needed()
        box = locator.bounding_box()
        locator.click()
        return self.page.evaluate(SECOND_CLICK, box)

    def choose(self, **files):
        form = self.shown("form")
        for name, content in files.items():
            file = {"name": name, "mimeType": "text/plain", "buffer": content}
            form.locator(f"input[name={name}]").set_input_files(file)

    def run(self, button):
        self.click(button)
        self.grid.wait_for()

    def find(self, text):
        self.page.get_by_role("searchbox", name="Search", exact=True).fill(text)
        self.press("Enter")

    def pick(self, side, unmatched, partner):
        """Give an unmatched entity of that side a partner that a search finds."""
        self.click(f"Unmatched {side}", "tab")
        self.find(unmatched)
        self.detail.get_by_role("searchbox").fill(partner)
        self.detail.get_by_role("button", name=f"Pick {partner}", exact=True).last.click()
        self.find("")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def export(self, format="sssom"):
        self.page.get_by_role("combobox", name="Format").select_option(format)
        return self.download()[1]

    def download(self):
        """Press Export, and give the file's name and bytes."""
        if self.browser.browser_type.name == "chromium":
            with self.page.expect_download() as download:
                self.click("Export")
            return download.value.suggested_filename, download.value.path().read_bytes()

        def saved():  # Playwright does not report Firefox's download of a blob.
            self.page.wait_for_timeout(20)
            files = list(self.browser.downloads.iterdir())
            return (
                len(files) == 1 and files[0].suffix != ".part" and files[0].stat().st_size and files
            )

        self.click("Export")
        (file,) = until(saved, 60)
        content = file.read_bytes()
        file.unlink()
        return file.name, content


def seeds(usual):
    """For a random test. Set `PAGE_SEEDS` for a longer search."""
    return range(int(os.environ.get("PAGE_SEEDS", usual)))


def mappings(sssom):
    """Each row's cells that are filled, by column."""
    lines = [line for line in sssom.decode().splitlines() if not line.startswith("#")]
    table = csv.DictReader(lines, delimiter="\t")
    return [{column: cell for column, cell in row.items() if cell} for row in table]


def rows(sssom):
    """`{(subject, object): (whether reviewed, predicate modifier)}`, by label."""
    return {
        (row.get("subject_label", ""), row.get("object_label", "")): (
            row["mapping_justification"] == MANUAL,
            row.get("predicate_modifier", ""),
        )
        for row in mappings(sssom)
    }


def ontology(name, **labels):
    head = f"@prefix : <http://{name}.test/> . @prefix r: <http://www.w3.org/2000/01/rdf-schema#> ."
    kind = "<http://www.w3.org/2002/07/owl#Class>"
    terms = [f':{key} a {kind} ; r:label "{label}" .' for key, label in labels.items()]
    return "\n".join([head, *terms]).encode()


class Gate:
    """Holds back one request to `/review`. Set it up early: one just after a new route slips by."""

    def __init__(self, page):
        self.page, self.is_shut, self.route = page, False, None
        page.route("**/review?*", self._arrive)

    def hold(self, cause):
        """Call `cause`, and give the route of the request that follows, still unanswered."""
        self.is_shut = True
        cause()
        return until(lambda: self.page.wait_for_timeout(10) or self.route, 60)

    def _arrive(self, route):
        if self.is_shut:
            self.is_shut, self.route = False, route
        else:
            route.continue_()
