import gzip

import pytest

from zoglog import files
from zoglog.errors import InputError, LimitError


def test_a_write_that_is_killed_midway_leaves_the_old_file(python, tmp_path):
    path = tmp_path / "kept.txt"
    path.write_text("old")
    done = python(f"""
        import os
        from zoglog.files import replacing
        with replacing({str(path)!r}) as scratch:
            scratch.write_text("half of the n")
            os.kill(os.getpid(), 9)
    """)
    assert (done.returncode, path.read_text()) == (-9, "old")


def test_a_private_file_stays_private(tmp_path):
    path = tmp_path / "secret.txt"
    path.touch(0o600)
    files.write_text(path, "new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)
    assert list(tmp_path.iterdir()) == [path]


def test_a_folder_that_is_not_there_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot write .*nowhere"):
        files.write_text(tmp_path / "nowhere" / "a.txt", "")


def test_a_file_that_unpacks_too_far_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 1000)
    (tmp_path / "a.gz").write_bytes(gzip.compress(bytes(1001)))
    with pytest.raises(LimitError):
        files.read_bytes(tmp_path / "a.gz")


def test_text_in_an_unknown_encoding_is_refused_and_an_empty_file_is_not(tmp_path, caplog):
    path = tmp_path / "a.txt"
    path.touch()
    assert (files.read_text(path), caplog.text) == ("", "")
    path.write_bytes("a\n、".encode("shift_jis"))
    with pytest.raises(InputError, match="line 2: unknown encoding"):
        files.read_text(path)
