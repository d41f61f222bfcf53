"""What a curator does at the start of many tests."""

from tests.annotation.sheets.parts import SHEET, VOCABULARY
from tests.evolution.kitchen import FILES


def open_form(curator, **files):
    curator.click("Annotate", "link")
    curator.shown("form h2").filter(has_text="list of terms").wait_for()
    curator.choose(**files)
    return curator


def annotate(curator, source=SHEET, column="part"):
    open_form(curator, source=source, target=VOCABULARY)
    if column:
        curator.page.get_by_role("radio", name=column).check()
    curator.run("Annotate")
    return curator


def kitchen_in(curator, **files):
    curator.click("Changes", "link")
    curator.shown("form h2").filter(has_text="new release").wait_for()
    return predict(curator, **FILES | files)


def predict(curator, **files):
    curator.choose(**files)
    curator.run("Predict changes")
    curator.click("Proposals", "tab")
    return curator


def delete_in_a_second_tab(page):
    second = page.context.new_page()
    second.on("dialog", lambda dialog: dialog.accept())
    second.goto(page.url)
    second.get_by_role("button", name="Change inputs").click()
    second.get_by_role("button", name="Delete").click()
    second.get_by_role("button", name="Delete").wait_for(state="detached")
    second.close()
