"""Outputs appear whole or not at all, and replace nothing unasked."""

import errno
import os
from pathlib import Path

import pytest

from overtext import OutputError, UsageError
from overtext.files import atomic_output, check_writable, write_text


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path):
    write_text(path := tmp_path / "new folder" / "a.srt", "old", force=False)
    with pytest.raises(OutputError, match="No space"), atomic_output(path, force=True) as partial:
        partial.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]


def test_a_file_that_appears_meanwhile_is_kept(tmp_path):
    with (
        pytest.raises(UsageError, match="exists"),
        atomic_output(path := tmp_path / "a", force=False) as partial,
    ):
        partial.write_text("ours")
        path.write_text("theirs")
    assert path.read_text() == "theirs"


def test_impossible_outputs_are_refused_beforehand(tmp_path):
    (file := tmp_path / "file").touch()
    (link := tmp_path / "link").symlink_to("nowhere")
    for path, cause in [
        (tmp_path, "is a folder"),
        (link, "exists"),
        (file / "a.srt", "not a writable folder"),
        (tmp_path / ("a" * 300), "too long"),
    ]:
        with pytest.raises((UsageError, OutputError), match=cause):
            check_writable(path, force=False)


@pytest.mark.parametrize("mode", [0o600, 0o400, 0o664])
def test_a_replaced_file_is_no_more_public_than_it_was(tmp_path, mode):
    (path := tmp_path / "a.srt").touch()
    path.chmod(mode)
    os.utime(path, (0, 0))
    with atomic_output(path, force=True) as partial:
        partial.write_text("new")
        assert not partial.stat().st_mode & 0o077
    assert (path.read_text(), path.stat().st_mode & 0o777, path.stat().st_mtime > 0) == ("new", mode, True)


def test_a_group_that_cannot_be_kept_passes_its_rights_to_no_other(tmp_path, monkeypatch):
    (path := tmp_path / "a.srt").touch()
    path.chmod(0o640)
    others = {1} if os.geteuid() == 0 else set(os.getgroups()) - {path.stat().st_gid}
    if not others:
        pytest.skip("needs a second group")
    os.chown(path, -1, group := others.pop())
    write_text(path, "new", force=True)
    assert (path.stat().st_gid, path.stat().st_mode & 0o777) == (group, 0o640)
    monkeypatch.setattr(os, "chown", lambda *refused: None)
    write_text(path, "newer", force=True)
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_link_is_written_through(tmp_path):
    write_text(target := tmp_path / "store" / "kept", "old", force=False)
    (link := tmp_path / "a.srt").symlink_to("store/kept")
    write_text(link, "new", force=True)
    assert (link.is_symlink(), target.read_text(), len(list(tmp_path.rglob("*")))) == (True, "new", 3)


def test_a_drive_that_is_not_there(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "exists", lambda path: False)
    with pytest.raises(OutputError, match="no drive"):
        check_writable(tmp_path / "a.srt", force=False)
