from pathlib import Path

import pytest

from ontoweld.batch.pairs import Entry, read_pairs
from ontoweld.errors import ParseError
from ontoweld.io.documents import Document

URL = "https://user:secret@example.org/onto/b.owl.gz?key=secret"


def pairs_of(text):
    return read_pairs(Document("pairs", text.encode()), Path("/lists"))


@pytest.mark.parametrize(
    "text",
    [
        f"a.ttl\t{URL}\n",
        f"# ours, theirs\n\na.ttl   {URL}\n",
        f"\ufeffSource;Target;\r\na.ttl;{URL};\r\n;;\r\n",
        f'Spring run\ntarget,notes,source\n"{URL}",urgent,a.ttl\n',
        f"a.ttl,{URL}\na.ttl,{URL}\n",
    ],
)
def test_a_list_is_read_as_people_save_it(text):
    (pair,) = pairs_of(text)
    assert (pair.source, pair.target, pair.name[:-8]) == ("/lists/a.ttl", URL, "a--b-")


def test_a_row_may_name_its_result_and_an_input_alignment():
    found = pairs_of("source,target,inputAlignment,name\n/a.ttl,b.ttl,ab.tsv,a to b\n")
    assert found == [Entry("a to b", "/a.ttl", "/lists/b.ttl", "/lists/ab.tsv")]


def test_files_of_the_same_name_get_results_of_their_own():
    first, second = pairs_of("1/source.rdf,1/target.rdf\n2/source.rdf,2/target.rdf\n")
    assert first.name != second.name


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("source,target\n", "the list has no pairs"),
        ("a,b\nc,\n", "line 2: expected a source and a target"),
        ("a,b,../up\n", "line 1: the name '../up' may hold only"),
        ("a,b,x\nc,d,X\n", "line 2: another pair is also named X"),
        ("my a.owl my b.owl\n", "line 1: expected a source and a target"),
    ],
)
def test_a_bad_list_is_refused_with_its_line(text, message):
    with pytest.raises(ParseError, match=message):
        pairs_of(text)
