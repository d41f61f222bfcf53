import bz2
import gzip
import lzma

import pytest

from ontoweld.errors import LimitError, ParseError
from ontoweld.io.compression import expand, is_compressed
from ontoweld.io.documents import Document
from ontoweld.settings import Settings
from tests.ontology.samples import zipped

TEXT = b"".join(b"line %d\n" % number for number in range(40_000))
PACKERS = [gzip.compress, bz2.compress, lzma.compress, lambda data: zipped({"a": data})]


def contents(data, **settings):
    return [member.read() for member in expand(Document("source", data), Settings(**settings))]


@pytest.mark.parametrize("pack", PACKERS)
def test_compression_is_recognised_from_content(pack):
    assert contents(pack(TEXT)) == [TEXT]
    assert is_compressed(pack(b"a")) and not is_compressed(TEXT)


@pytest.mark.parametrize("pack", PACKERS)
def test_a_truncated_archive_is_an_error(pack):
    with pytest.raises(ParseError, match=r"source: .*truncated"):
        contents(pack(TEXT)[:-10])


@pytest.mark.parametrize("pack", [*PACKERS, bytes])
def test_expanded_bytes_are_limited_exactly(pack):
    data = pack(TEXT)
    assert contents(data, max_expanded_bytes=len(TEXT)) == [TEXT]
    with pytest.raises(LimitError, match="ONTOWELD_MAX_EXPANDED_BYTES"):
        contents(data, max_expanded_bytes=len(TEXT) - 1)


def test_the_limit_covers_all_members_together():
    data = zipped({"a.gz": gzip.compress(TEXT), "b.gz": gzip.compress(TEXT)})
    with pytest.raises(LimitError, match="ONTOWELD_MAX_EXPANDED_BYTES"):
        contents(data, max_expanded_bytes=len(TEXT) + 1)


def test_a_bomb_is_refused_after_its_first_32_megabytes_however_long_it_is():
    [member] = expand(Document("source", gzip.compress(b" " * 2**20) * 2000), Settings())
    with pytest.raises(LimitError, match="like a compression bomb"):
        member.read()
    assert member.size < 33 * 2**20


def test_reading_twice_counts_once():
    [member] = expand(Document("source", TEXT), Settings(max_expanded_bytes=len(TEXT)))
    assert member.read() == member.read() == TEXT


def test_members_come_by_name_without_folders_and_hidden_files():
    data = zipped({"b": "2", "a": "1", "c/": "", ".DS_Store": "x", "__MACOSX/._a": "x"})
    assert contents(data) == [b"1", b"2"]


def test_layers_of_compression_are_bounded():
    data = gzip.compress(lzma.compress(b"text"))
    assert contents(data) == [b"text"]
    with pytest.raises(LimitError, match="compressed more than 3 times"):
        contents(gzip.compress(gzip.compress(data)))
