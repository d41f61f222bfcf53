import zipfile

import pytest

from ontoweld import alignment
from ontoweld.errors import ParseError
from ontoweld.io.documents import Document
from tests.alignment.samples import A, B, cells

METADATA = f"curie_map:\n  a: {A}\n  b: {B}\nmapping_set_title: Räder\n"


@pytest.fixture
def table(tmp_path):
    (tmp_path / "set.sssom.yml").write_text(METADATA, "utf-8")
    path = tmp_path / "set.sssom.tsv"
    path.write_text("subject_id\tpredicate_id\tobject_id\na:Hub\tskos:exactMatch\tb:C1\n")
    return path


def read(path):
    return alignment.read(Document("alignment", path))


def test_the_metadata_beside_a_table_is_read_from_a_folder_or_a_zip(table):
    with zipfile.ZipFile(table.with_name("set.zip"), "w") as archive:
        for path in (table, table.with_suffix(".yml")):
            archive.write(path, path.name)
    for found in (read(table), read(table.with_name("set.zip"))):
        assert cells(found) == [(A + "Hub", "=", B + "C1")]
        assert (found.metadata, found.warnings) == ({"mapping_set_title": "Räder"}, ())


def test_a_tables_own_metadata_wins(table):
    table.write_text("#mapping_set_title: Wheels\n" + table.read_text())
    assert read(table).metadata == {"mapping_set_title": "Wheels"}


def test_a_link_is_not_followed(table):
    table.with_suffix(".yml").symlink_to(table.with_suffix(".yml").rename(table.with_name("far")))
    assert read(table).metadata == {}


@pytest.mark.parametrize("content", ["curie_map: [", "- a"])
def test_broken_metadata_is_named(table, content):
    table.with_suffix(".yml").write_text(content)
    with pytest.raises(ParseError, match=r"its \.sssom\.yml"):
        read(table)
