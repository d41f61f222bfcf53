import pytest

from ontoweld.io import tables


def cells(text):
    return [row.cells for row in tables.rows(text, "source")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text", ["id,label\n1,café\n", "id;label\n1;Größe – œil\n", "a,b\n1,±µ€\n"]
)
def test_text_is_decoded_as_spreadsheets_encode_it(text, encoding):
    assert tables.decode(text.encode(encoding), "source") == text


@pytest.mark.parametrize("delimiter", ",;\t|")
def test_the_delimiter_is_the_one_that_rows_agree_on(delimiter):
    text = 'Title\n# a, b; c\nid~label\n1~"a, b; c|d"\n2~e\n'.replace("~", delimiter)
    assert cells(text)[2:] == [["id", "label"], ["1", "a, b; c|d"], ["2", "e"]]


def test_rows_know_their_line_past_a_cell_of_several():
    assert [row.line for row in tables.rows('a,"b\nc"\n\nd,e', "source")] == [1, 4]


def test_tsv_without_quoting_keeps_its_quotation_marks():
    assert cells('1\t"big" toe\n') == [["1", '"big" toe']]
