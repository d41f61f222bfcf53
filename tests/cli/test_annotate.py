import httpx
import pytest

EXAMPLE = "annotate terms.csv target.owl"


def test_the_example_gives_the_sheet_and_a_summary_with_the_unmapped_terms(run, here):
    done = run(f"{EXAMPLE} -o mapped.csv")
    assert (done.status, done.out) == (0, b"")
    assert done.err.splitlines()[-2].startswith("target: 8 terms matched; matches by prefix: ")
    assert done.err.splitlines()[-1] == "9 terms: 8 mapped, 1 unmapped: 'gift voucher'"
    assert "\n0046,saddle,1,store:C1018,Seat," in (here / "mapped.csv").read_text()


@pytest.mark.parametrize(
    ("flags", "name", "start"),
    [
        ("", "a.TSV", b"order\tpart\t"),
        ("", "a.xlsx", b"PK"),
        ("", "a.sssom.tsv", b"#curie_map"),
        ("", "a.json", b"{"),
        ("", "a.rdf", b"<?xml"),
        ("-f table", "a.xlsx", b"PK"),
        ("-f table", "a.txt", b"order,part,"),
        ("-f sssom", "a.tsv", b"#curie_map"),
    ],
)
def test_the_outputs_name_chooses_the_format(run, here, flags, name, start):
    assert run(f"{EXAMPLE} {flags} -o {name}").status == 0
    assert (here / name).read_bytes().startswith(start)


def test_the_users_sheet_is_never_written_over(run):
    done = run(f"{EXAMPLE} -o terms.csv")
    assert (done.status, "is one of the inputs" in done.err) == (1, True)


def test_a_service_can_do_the_work_with_a_vocabulary_that_it_has_stored(run, here, service):
    files = {"target": (here / "target.owl").read_bytes()}
    url = f"{service}/vocabularies?api_key=sesame"
    stored = httpx.post(url, files=files, trust_env=False, timeout=120)
    line = f"annotate terms.csv {stored.json()['target']} --url {service}/?api_key=sesame"
    assert run(f"{line} -f table").out == run(f"{EXAMPLE} -f table").out != b""


def test_only_annotate_has_the_flags_for_sheets(run):
    assert b"--column" in run("annotate --help").out
    assert b"--column" not in run("match --help").out
