import pytest

from ontoweld.errors import LimitError, ParseError
from ontoweld.io import xmlsafe


def test_internal_entities_are_expanded_and_comments_dropped():
    data = b'\n<?xml version="1.0"?><!DOCTYPE a [<!ENTITY b "x">]><a>&b;<!-- no -->y</a>'
    assert xmlsafe.parse(data, "alignment").text == "xy"


def test_an_entity_bomb_is_refused():
    entities = "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(6))
    data = f'<!DOCTYPE a [<!ENTITY a0 "aaaaaaaaaa">{entities}]><a>&a6;</a>'.encode()
    with pytest.raises(LimitError, match="entities expand too far"):
        xmlsafe.parse(data, "alignment")


def test_a_truncated_file_is_an_error_with_its_line():
    with pytest.raises(ParseError, match="alignment, line 2: broken XML: the file is truncated"):
        xmlsafe.parse(b"<a>\n<b>", "alignment")


def test_batches_hold_every_child_once_and_whole():
    data = b'<a k="v">' + b"".join(b"<b><a>%d</a></b> " % n for n in range(100)) + b"</a>"
    chunks = [data[start : start + 50] for start in range(0, len(data), 50)]
    batches = [(b.get("k"), [c[0].text for c in b]) for b in xmlsafe.batches(chunks, "a", "source")]
    assert len(batches) > 10 and {key for key, _ in batches} == {"v"}
    assert [text for _, texts in batches for text in texts] == [str(n) for n in range(100)]
