"""A release's proposals under a curator's verdicts."""

import json

import pytest

from tests.evolution import kitchen
from tests.evolution.kitchen import FILES, pairs


class Review:
    """Proposals go by the number of their source term: the old one, or else the new one."""

    def __init__(self, service, **files):
        self.client, self.files = service.client, FILES | files
        self.report = self.client.post("/changes", files=self.files).json()
        rows = [each["old"] or each["new"] for each in self.report["proposals"]]
        self.places = {int(row["entity1"].split("_")[-1]): at for at, row in enumerate(rows)}

    def post(self, format="sssom", **verdicts):
        decisions = {name: [self.places[n] for n in terms] for name, terms in verdicts.items()}
        more = {"report": json.dumps(self.report), "decisions": json.dumps(decisions)}
        files = self.files | {name: text.encode() for name, text in more.items()}
        return self.client.post(f"/adapt?format={format}", files=files)

    def outcome(self, term, **verdicts):
        return self.post("json", **verdicts).json()["outcomes"][self.places[term]]


@pytest.fixture(scope="module")
def review(service):
    return Review(service)


@pytest.mark.parametrize("format", ["sssom", "alignment", "turtle"])
def test_without_verdicts_the_bytes_are_those_of_changes(review, format):
    expected = review.client.post(f"/changes?format={format}", files=FILES).content
    assert review.post(format).content == expected


def test_with_every_edit_rejected_the_file_is_the_curators_own(review):
    assert review.post(rejected=[1, 2, 3, 4, 6, 7, 8]).content == FILES["alignment"]


def test_accepted_edits_take_their_rows_places_and_leave_the_other_lines_alone(review):
    export = review.post(accepted=[4, 6, 7, 20]).content
    assert pairs(export) == ["11=1", "5=5", "16=6", "17=7", "8=8", "9=9", "20=20"]
    assert export.startswith(kitchen.HEADER.encode())
    assert all(kitchen.ROWS[name].encode() in export for name in ("spoon", "skillet", "plate"))
    assert export.count(b"ManualMappingCuration") == 3


def test_a_removal_that_relies_on_a_rejected_replacement_is_not_made(review):
    assert pairs(review.post(rejected=[1]).content)[:2] == ["1=1", "2=1"]
    outcome = review.outcome(2, rejected=[1])
    assert (outcome["action"], outcome["applied"], outcome["basis"]) == ("replace", False, "stated")
    assert outcome["reason"].endswith("is not in the alignment as it now stands.")


def test_if_that_removal_is_accepted_it_brings_the_pair_in(review):
    assert pairs(review.post(rejected=[1], accepted=[2]).content)[:2] == ["1=1", "11=1"]
    assert pairs(review.post(accepted=[1, 2]).content)[:2] == ["11=1", "4=4"]


def test_the_findings_are_those_of_the_export(review):
    def found(**verdicts):
        findings = review.post("json", **verdicts).json()["findings"]
        return [(f["kind"], f["row"]["text"]) for f in findings if f["severity"] == "error"]

    assert found(accepted=[4, 6, 7]) == [("obsolete", "S:8 exactMatch T:8")]
    assert found(accepted=[4, 6, 7, 8]) == [("several_exact_matches", "S:17 exactMatch T:8")]


def test_a_rejected_addition_is_written_as_a_rejection(review):
    assert pairs(review.post(rejected=[20]).content)[-1] == "20≠20"


def cell(number, relation):
    ends = (f'<entity{end} r:resource="{kitchen.OBO}{"_ST"[end]}_{number}"/>' for end in (1, 2))
    return f"\n<map><Cell>{''.join(ends)}{relation}</Cell></map>"


def xml(*cells):
    rdf = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
    return f'<r:RDF xmlns:r="{rdf}"><Alignment>{"".join(cells)}</Alignment></r:RDF>'.encode()


def test_the_curators_xml_gains_a_rejected_addition_which_is_not_proposed_again(service):
    spoon = cell(5, "<relation>=</relation>")
    export = Review(service, alignment=xml(spoon)).post("alignment", rejected=[20]).content
    assert export == xml(spoon, cell(20, "<relation>%</relation>"))
    assert 20 not in Review(service, alignment=export).places


def test_xml_whose_cells_state_no_relation_is_written_anew_for_a_rejection(service):
    export = Review(service, alignment=xml(cell(5, ""))).post("alignment", rejected=[20]).content
    read = service.client.post("/convert?format=json", files={"alignment": export}).json()
    assert [row.get("rejected", False) for row in read["correspondences"]] == [False, True]


def test_a_table_with_no_place_for_a_rejection_does_not_assert_it(service):
    own = f"subject_id;object_id\n{kitchen.OBO}S_5;{kitchen.OBO}T_5\n".encode()
    review = Review(service, alignment=own)
    assert review.report["own_file"]["format"] == "table"
    assert review.post("table", rejected=[20]).content == own
    answer = review.post("json", rejected=[20]).json()
    assert answer["correspondences"][-1]["rejected"]
    assert "listed only in the other formats" in answer["warnings"][-1]


def test_of_rows_that_state_one_pair_each_proposal_edits_its_own(service):
    first = kitchen.ROWS["ladle"]
    second = first.replace("seen", "again")
    review = Review(service, alignment=(kitchen.HEADER + first + second).encode())
    notes = [each["old"] and each["old"]["metadata"]["Note"] for each in review.report["proposals"]]
    review.places = {"second": notes.index("again")}
    assert review.post(rejected=["second"]).content == (kitchen.HEADER + second).encode()


def test_a_basis_stands_for_the_files(review):
    answer = review.post("json").json()
    brief = {"basis": (None, answer["basis"])}
    assert review.client.post("/adapt", files=brief).json() == answer
    unknown = review.client.post("/adapt", files={"basis": (None, "0" * 64)})
    assert (unknown.status_code, unknown.json()["field"]) == (400, "basis")


@pytest.mark.parametrize(
    ("field", "content", "cause"),
    [
        ("alignment", kitchen.alignment("ladle"), "has changed since the report"),
        ("decisions", b'{"accepted": [99]}', "there is no proposal 99"),
        ("decisions", b'{"accepted": [0], "rejected": [0]}', "both accepted and rejected"),
        ("decisions", b'{"acepted": [0]}', "acepted"),
        ("report", b"[", "Invalid JSON"),
    ],
)
def test_what_does_not_fit_the_report_is_named(review, field, content, cause):
    files = FILES | {"report": json.dumps(review.report).encode(), field: content}
    problem = review.client.post("/adapt", files=files).json()
    assert problem["field"] == field
    assert cause in problem["cause"]
