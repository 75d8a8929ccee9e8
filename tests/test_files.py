"""Outputs appear whole or not at all, and replace nothing unasked."""

import errno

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
