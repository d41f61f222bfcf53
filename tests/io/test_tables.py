import pytest

from ontoweld.errors import LimitError, ParseError
from ontoweld.io import tables


def read(content, warnings=None):
    data = content.encode() if isinstance(content, str) else content
    warn = ([] if warnings is None else warnings).append
    return tables.read(data, "source", lambda cells: {"id", "label"} <= set(cells), warn)


def cells(content):
    return [row.cells for row in read(content).rows]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize(
    "text", ["id,label\n1,café\n", "id;label\n1;Größe – œil\n", "a,b\n1,±µ€\n"]
)
def test_text_is_decoded_as_spreadsheets_encode_it(text, encoding):
    assert tables.decode(text.encode(encoding), "source", print) == text


@pytest.mark.parametrize("others", [1, 20_000])
@pytest.mark.parametrize(
    ("label", "encoding"),
    [
        ("β-actin", "utf-8"),
        ("цепь велосипеда", "utf-16"),
        ("自転車のチェーン", "utf-32"),
        ("цепь велосипеда", "cp1251"),
        ("řetěz předního kola", "cp1250"),
        ("łańcuch, koło i siodełko", "cp1250"),
        ("αλυσίδα ποδηλάτου", "cp1253"),
        ("chaîne de la roue arrière", "cp1252"),
        ("自転車のチェーン", "cp932"),
        ("上海的自行车", "utf-16"),
        *(
            (label, "cp1252")
            for label in ("à la carte", "déjà vu", "2 \xd7 4 beam", "naïve T cell")
        ),
    ],
)
def test_one_label_among_many_plain_rows_is_not_garbled(label, encoding, others):
    text = "id;label\n" + "http://example.org/1;front wheel\n" * others + f"T:2;{label}"
    assert tables.decode(text.encode(encoding), "source", print) == text


@pytest.mark.parametrize("count", [3, 300])
@pytest.mark.parametrize("sign", ["°C", "µm", "±", "à", "½"])
def test_a_sign_in_every_row_is_no_word_of_another_script(sign, count):
    text = "id;label\n" + "".join(f"T:{n};{n} {sign}\n" for n in range(count))
    assert tables.decode(text.encode("cp1252"), "source", print) == text


def test_a_code_page_that_chardet_is_unsure_of_is_refused():
    with pytest.raises(ParseError, match="not clear which encoding this text has"):
        read("id;label\n1;テラバイト\n2;ビルマ チャット\n3;マケドニア デナル\n".encode("cp932"))


def test_only_a_code_page_gets_a_warning_which_names_it():
    warnings = []
    for encoding in ("utf-8", "utf-16", "cp1251"):
        read("id,label\n1,колесо".encode(encoding), warnings)
    read("id,label\n1,wheel", warnings)
    assert warnings == [
        "the text was read as Windows-1251; if 'd,label\\n1,колесо' is garbled, "
        "save the file as UTF-8"
    ]


def test_text_that_breaks_off_within_a_character_is_refused():
    with pytest.raises(ParseError, match="utf-8 text is truncated"):
        read("id,label\n1,колесо".encode()[:-1])


@pytest.mark.parametrize("delimiter", ",;\t|")
def test_titles_and_comments_stand_above_the_header(delimiter):
    text = 'Title\n# a, b; c\nid~label\n1~"a, b; c|d"\n2~e\n'.replace("~", delimiter)
    table = read(text)
    assert (table.above, table.header) == (["Title", "# a, b; c"], (3, ["id", "label"]))
    assert cells(text) == [["1", "a, b; c|d"], ["2", "e"]]


def test_the_header_shows_the_delimiter_however_ragged_the_rows():
    assert cells("id;label;note\n1;a, b\n2;c, d;x\n3;e, f;x;y\n")[0] == ["1", "a, b"]


@pytest.mark.parametrize("delimiter", ";\t|")
def test_a_decimal_comma_is_no_delimiter(delimiter):
    text = "Made in May, by us\na~b~0,75\n".replace("~", delimiter)
    assert cells(text)[1] == ["a", "b", "0,75"]


def test_a_header_may_begin_with_a_number_sign():
    table = read('# a "comment\n#,id,label\n1,A1,hub\n')
    assert (table.above, table.header.cells) == (['# a "comment'], ["#", "id", "label"])


def test_every_row_is_given_and_the_body_lacks_only_repeats_of_the_header():
    table = read("id,label\nID,Idaho\n\nID,Label\n# note\n,label\n")
    assert [row.line for row in table.rows] == [2, 4, 5, 6]
    assert [row.line for row in table.body("source")] == [2, 5, 6]


def test_rows_know_their_line_past_a_cell_of_several():
    assert [row.line for row in read('a,"b\nc"\n\nd,e').rows] == [1, 4]


def test_tsv_without_quoting_keeps_its_quotation_marks():
    assert cells('1\t"big" toe\n') == [["1", '"big" toe']]


def test_a_long_cell_is_told_from_an_open_quotation_mark():
    with pytest.raises(LimitError, match="line 2: a cell has more than 131,072 characters"):
        read("id,label\n1," + "x" * 140_000)
    with pytest.raises(ParseError, match="line 2: broken table: a quotation mark is never closed"):
        read('id,label\n1,"hub\n' + "2,rim\n" * 30_000)


def test_a_row_wider_than_any_sheet_is_refused():
    with pytest.raises(LimitError, match="line 2: the table has more than 16,384 columns"):
        read("id,label\n" + "," * 20_000 + "x")
