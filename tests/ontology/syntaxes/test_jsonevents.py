import pytest

from ontoweld.errors import ParseError
from tests.ontology.samples import load

NODES = 30_000  # several chunks of the file
OPENING = '{"graphs": [{"nodes": [\n' + "".join(f'{{"id": "T:{n}"}},\n' for n in range(NODES))


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ('{"id": "T:a",}\n]}]}', "broken JSON"),
        ('{"id": "T:a", "lbl": "\\udc00"}\n]}]}', "broken JSON"),
        ('{"id": "T:a", "lbl": "he', "broken JSON: .*the file is truncated"),
        ('{"id": "T:a"}]}]} {}\n', "broken JSON: .*trailing"),
        ('{"lbl": "heart"},\n{"id": "T:a"}\n]}]}', 'an entry of "nodes"'),
        ('{"id": "T:a"}]}, 1\n]}', "broken JSON: expected an object"),
    ],
)
def test_an_error_far_into_a_file_has_its_line(rest, cause):
    with pytest.raises(ParseError, match=f"source, line {NODES + 2}: {cause}"):
        load(OPENING + rest)


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_is_read_as_windows_saves_it(codec):
    text = '{"graphs": [{"nodes": [\r\n{"id": "T:1", "lbl": "cœur"}\r\n]}]}\r\n'
    assert load(text.encode(codec)).labels == ["cœur"]
