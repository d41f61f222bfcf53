import errno
import os

import pytest

from ontoweld.errors import InputError
from ontoweld.io.files import check_output, write_output


def test_a_full_disk_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (path := tmp_path / "out.rdf").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(InputError, match="No space left"):
        write_output(path, b"new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_a_link_and_a_private_mode_are_kept(tmp_path):
    (real := tmp_path / "real").touch(0o600)
    (link := tmp_path / "link").symlink_to(real)
    write_output(link, b"new")
    assert (link.is_symlink(), real.read_bytes(), real.stat().st_mode & 0o777) == (
        True,
        b"new",
        0o600,
    )


def test_an_input_is_recognised_under_another_name(tmp_path):
    (given := tmp_path / "in.rdf").touch()
    (other := tmp_path / "other.rdf").symlink_to(given)
    with pytest.raises(InputError, match="is one of the inputs"):
        check_output(other, [tmp_path / "gone", given])
