"""Whatever the path, the export follows from the inputs and the decisions, and is what is counted.

Each test keeps the decisions that its keys should have made, and asks the service for their export.
"""

import json
import random
import re
from collections import Counter

import pytest

from tests.annotation.sheets.parts import OBO, answers
from tests.evolution import kitchen
from tests.page.curator import seeds
from tests.page.steps import annotate, kitchen_in, predict

expect = pytest.importorskip("playwright.sync_api").expect
STEPS = 40


class History:
    """Decisions by item, with the undo and redo that a reload or another run forgets."""

    def __init__(self):
        self.now, self.done, self.undone = {}, [], []

    def set(self, item, decision):
        if decision != self.now.get(item):
            self.done, self.undone = [*self.done, self.now], []
            self.now = self.now | {item: decision}

    def travel(self, key):
        back, forth = (self.done, self.undone) if key == "u" else (self.undone, self.done)
        if back:
            forth.append(self.now)
            self.now = back.pop()

    def forget(self):
        self.done, self.undone = [], []


def wander(curator, seed, history, decide, run_again, check):
    choose = random.Random(seed)
    for _ in range(STEPS):
        step = choose.choices(["decide", "u", "Shift+U", "reload", "again"], [10, 3, 2, 1, 1])[0]
        if step == "decide":
            decide(choose)
        elif step in ("reload", "again"):
            check()
            curator.page.reload() if step == "reload" else run_again()
            history.forget()
            check()
        else:
            curator.grid.press(step)
            history.travel(step)
    check()


def select(curator, text):
    curator.find("")
    curator.grid.locator(".rows .row").filter(has_text=text).first.click(position={"x": 9, "y": 9})


@pytest.mark.parametrize("seed", seeds(1))
def test_a_release(curator, service, seed):
    kitchen_in(curator)
    history, left_out = History(), []
    names = {"water kettle": 1, "tea kettle": 2, "ladle": 3, "whisk": 4, "fork": 6, "colander": 20}
    names |= {"panpan": 7, "skillet": 8}

    def decide(choose):
        name, key = choose.choice(list(names)), choose.choice("aarrc")
        curator.click("Proposals", "tab")
        select(curator, name)
        curator.press(key)
        history.set(names[name], {"a": "accepted", "r": "rejected"}.get(key))

    def run_again():
        left_out[:] = ["plate", "spoon"][: len(left_out) + 1]
        curator.click("Change inputs")
        predict(curator, alignment=kitchen.alignment(*left_out))

    def check():
        files = kitchen.FILES | {"alignment": kitchen.alignment(*left_out)}
        report = service.client.post("/changes", files=files)
        decisions = {"accepted": [], "rejected": []}
        for place, proposal in enumerate(report.json()["proposals"]):
            term = int((proposal["old"] or proposal["new"])["entity1"].removeprefix(f"{OBO}S_"))
            decisions.get(history.now.get(term), []).append(place)
        files |= {"report": report.content, "decisions": json.dumps(decisions).encode()}
        export = curator.export()
        assert export == service.client.post("/adapt?format=sssom", files=files).content
        counts = " · ".join(f"{len(places)} {verdict}" for verdict, places in decisions.items())
        expect(curator.state).to_contain_text(counts)
        pairs = [pair for pair in kitchen.pairs(export) if "=" in pair]
        expect(curator.shown(".exported")).to_contain_text(f" {len(pairs)} correspondences")
        assert {"2=1", "11=1"} & set(pairs)
        assert len(set(pairs)) == len(pairs)

    wander(curator, seed, history, decide, run_again, check)


@pytest.mark.parametrize("seed", seeds(1))
def test_a_list_of_terms(curator, visit, service, seed):
    annotate(curator)
    history = History()
    terms = ["saddle", "handelbar tape", "gift voucher", "inner tubes"]
    statuses = {"e": "accepted", "b": "broad match", "n": "narrow match"}

    def decide(choose):
        term, key = choose.choice(terms), choose.choice("ebnrrxc")
        if choose.random() < 0.25:
            curator.page.get_by_role("slider").fill(choose.choice(["0.05", "0.5", "0.9", "1"]))
        select(curator, re.compile(f"^{term}"))
        shown = "".join(curator.detail.locator(".side2 .iri").all_text_contents())
        shown = shown.replace(f"{OBO}V_", "V:")
        status, entity, rejected = history.now.get(term) or (None, "", frozenset())
        curator.press(key)
        if key == "c":
            status, entity, rejected = None, "", rejected if status else frozenset()
        elif key == "x":
            status, entity = "no match", ""
        elif shown and key == "r":
            status, entity, rejected = None, "", rejected | {shown}
        elif shown:
            status, entity = statuses[key], shown
        history.set(term, (status, entity, rejected) if status or rejected else None)

    def run_again():
        curator.click("Change inputs")
        curator.run("Annotate")

    def check():
        counted = {}
        for term, status, entity, rejected in answers(curator.export("table")):
            decided = history.now.get(term.lower()) or (None, "", frozenset())
            assert set(filter(None, rejected.split(" | "))) == decided[2]
            assert (status, entity) == decided[:2] or (
                not decided[0] and status in ("suggested", "unmapped") and entity not in decided[2]
            )
            counted[term.lower()] = "accepted" if status in statuses.values() else status
        counts = Counter(counted.values())
        states = ("accepted", "no match", "suggested", "unmapped")
        expect(curator.state).to_have_text(" · ".join(f"{counts[s]} {s}" for s in states))

    wander(curator, seed, history, decide, run_again, check)
    sheet = curator.export("table")
    fresh = annotate(visit(service), sheet, column=None)
    fresh.page.get_by_role("slider").fill(curator.page.get_by_role("slider").input_value())
    assert fresh.export("table") == sheet
