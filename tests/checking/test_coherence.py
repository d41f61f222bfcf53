from tests.checking.samples import brief, check, obo

SOURCE = obo(
    "s", "S:1|part", "S:2|bell|is_a: S:1", "S:3|pedal|is_a: S:1", "S:4|spoke|is_a: S:1", "S:5|shop"
)
TARGET = (
    obo(
        "t",
        "T:1|part",
        *(f"T:{n}|{label}|is_a: T:1" for n, label in ((2, "bell"), (3, "pedal"), (4, "spoke"))),
        "T:5|business|disjoint_from: T:1",
    )
    + b"\n\n[Typedef]\nid: T:6\nname: shop\n"
)
SIDES = {"source": SOURCE, "target": TARGET}
ROWS = "S:1 exact T:5", "S:2 exact T:2", "S:3 exact T:3", "S:4 exact T:4"


def test_the_one_wrong_row_is_blamed_and_not_the_many_that_it_conflicts_with():
    report = check(*ROWS, **SIDES)
    assert brief(report) == [("error", "incoherent", 2)]
    (other,) = report.errors[0].other_rows
    assert other.line in (3, 4, 5)
    assert report.errors[0].problem.startswith("S:1 “part” = T:5 “business”, together with S:")


def test_of_two_rows_in_conflict_the_namesakes_stay_in_either_order():
    assert brief(check(*ROWS[:2], **SIDES)) == [("error", "incoherent", 2)]
    assert brief(check(*ROWS[1::-1], **SIDES)) == [("error", "incoherent", 3)]


def test_only_exact_matches_are_reasoned_with_and_only_if_repair_is_on():
    assert check("S:1 oio:hasDbXref T:5", *ROWS[1:], **SIDES).findings == []
    assert check(*ROWS, **SIDES, repair=False).findings == []


def test_a_class_that_is_matched_with_a_property_is_a_doubt():
    report = check("S:5 exact T:6", **SIDES)
    assert brief(report) == [("doubt", "different_kinds", 2)]
    assert report.doubts[0].problem.endswith("class and object property.")
