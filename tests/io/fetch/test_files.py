import os
import shutil
import threading

import pytest

from ontoweld.errors import FetchError, LimitError, RefusedError
from ontoweld.io.fetch import Fetcher
from ontoweld.settings import Settings


@pytest.fixture
def root(tmp_path):
    (tmp_path / "root").mkdir()
    (tmp_path / "root" / "my tärget.owl").write_text("inside")
    (tmp_path / "root-2").mkdir()
    (tmp_path / "root-2" / "secret").write_text("outside")
    return tmp_path / "root"


def fetch(location, root, **settings):
    return Fetcher(Settings(file_roots=[root], **settings)).fetch(location, "target")


@pytest.mark.parametrize("prefix", ["file:", "file://", "file://localhost", " FILE:"])
@pytest.mark.parametrize("name", ["my%20tärget.owl", "my%20t%C3%A4rget.owl", "my tärget.owl"])
def test_file_urls_are_read_as_java_and_others_write_them(root, prefix, name):
    assert fetch(f"{prefix}{root}/{name}", root).content.read_text() == "inside"


def test_a_refusal_does_not_tell_whether_the_file_exists(root):
    (root / "link").symlink_to(root.parent / "root-2")

    def refusal(path):
        with pytest.raises(RefusedError, match="ONTOWELD_FILE_ROOTS") as caught:
            fetch(f"file:{root}{path}", root)
        return str(caught.value)

    paths = ("-2/secret", "-2/none", "/../root-2/secret", "/link/secret", "/link/none")
    while_there = list(map(refusal, paths))
    shutil.rmtree(root.parent / "root-2")
    assert list(map(refusal, paths)) == while_there
    assert len(set(while_there[:3])) == len(set(while_there[3:])) == 1


def test_a_refusal_names_the_folder_to_add_but_not_the_operators_own(root):
    with pytest.raises(RefusedError, match="add /data/a to ONTOWELD_FILE_ROOTS") as caught:
        fetch("file:/data/a/source.rdf", root)
    assert str(root) not in str(caught.value)


def test_a_root_may_itself_be_a_symlink(root):
    (link := root.parent / "link").symlink_to(root)
    for folder in (link, root):
        assert fetch(f"file:{folder}/my%20tärget.owl", link).content.read_text() == "inside"


def test_the_default_root_is_the_track_cache_of_melt(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "oaei_track_cache").mkdir()
    (path := tmp_path / "oaei_track_cache" / "source.rdf").write_text("x")
    assert Fetcher(Settings()).fetch(path.as_uri(), "source").content == path


@pytest.mark.parametrize(
    ("location", "words"),
    [
        ("file:{root}/none", "No such file"),
        ("file:{root}", "is not a file"),
        ("file:{root}/a%00", "absolute path"),
        ("file:relative.owl", "absolute path"),
        ("file://host/a.owl", "absolute path"),
        ("{root}/my tärget.owl", "-F target=@FILE"),
        ("ftp://user:secret@127.0.0.1/a.owl", "ftp: URLs are not read"),
    ],
)
def test_what_cannot_be_read_names_the_field_and_the_cause(root, location, words):
    with pytest.raises(FetchError, match=f"^target: .*{words}"):
        fetch(location.format(root=root), root)


def test_a_file_past_the_limit_is_refused(root):
    with pytest.raises(LimitError, match="ONTOWELD_MAX_UPLOAD_BYTES"):
        fetch(f"file:{root}/my%20tärget.owl", root, max_upload_bytes=3)


def test_a_trusted_user_reads_any_path(root):
    path = root.parent / "root-2" / "secret"
    fetcher = Fetcher(Settings(), trusted=True)
    assert [fetcher.fetch(p, "source").content for p in (str(path), path.as_uri())] == [path] * 2


def test_a_pipe_is_spooled_until_the_fetcher_is_left(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=(b"x" * 3_000_000,)).start()
    with Fetcher(Settings(), trusted=True) as fetcher:
        spooled = fetcher.fetch(str(pipe), "source").content
        assert spooled.read_bytes() == spooled.read_bytes() == b"x" * 3_000_000
    assert not spooled.exists()
