from pathlib import Path

from ontoweld.io.fetch import Spool


def filled(*chunks):
    spool = Spool()
    for chunk in chunks:
        spool.write(chunk)
    return spool


def test_while_many_are_held_only_tiny_ones_stay_in_memory():
    chunk = bytes(range(256)) * 200
    many = [filled(chunk, chunk) for _ in range(100)]
    late = filled(chunk, chunk, b"end")
    assert isinstance(late.content(), Path)
    assert late.content().read_bytes() == chunk * 2 + b"end"
    assert filled(chunk).content() == chunk
    for spool in (*many, late):
        spool.close()
    assert filled(chunk, chunk).content() == chunk * 2
