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
    with pytest.raises(InputError, match=r"line 2 is not utf-8 text. Save the file as UTF-8\.$"):
        files.read_text(path)
    assert files.read_text(path, "shift_jis") == "a\n、"
    path.write_bytes("a\n、".encode("utf-16"))
    assert files.read_text(path, "shift_jis") == "a\n、"


@pytest.mark.parametrize("name", ["p.dot", "p.svg", "p.json", "t.csv", "t.xlsx", "t.parquet"])
def test_a_full_disk_is_an_error_and_leaves_the_old_file(python, tmp_path, name):
    done = python(f"""
        import resource, signal
        from zoglog import Explanation, ZoglogError
        from zoglog.tables import write_table

        def save(path={str(tmp_path / name)!r}):
            if {name!r}.startswith("p"):
                Explanation("a" * 200, "fact").save(path)
            else:
                write_table(path, ["a"], [(n,) for n in range(200)])
            return open(path, "rb").read()

        old = save()
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, -1))
        try:
            save()
        except ZoglogError as error:
            print(error, open({str(tmp_path / name)!r}, "rb").read() == old)
    """)
    assert done.stdout.splitlines()[-1].startswith("Cannot write"), done.stderr
    assert done.stdout.endswith("True\n")
    assert [path.name for path in tmp_path.iterdir()] == [name]
