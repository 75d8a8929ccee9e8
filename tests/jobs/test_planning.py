"""How videos are found and split, and how many workers they get."""

import math
from itertools import pairwise
from types import SimpleNamespace

import pytest
from counter import make_counter
from hypothesis import given
from hypothesis import strategies as st

from overtext import Options
from overtext.jobs import cores
from overtext.jobs.job import Job
from overtext.jobs.plan import plan_segments
from overtext.jobs.sources import expand
from overtext.media.video import VIDEO_SUFFIXES, VideoInfo


@pytest.fixture(autouse=True)
def short_segments():
    """Here they have their usual length."""


@pytest.fixture(scope="module")
def megabyte(tmp_path_factory):
    (path := tmp_path_factory.mktemp("planning") / "a.mp4").write_bytes(bytes(2**20))
    return path


def test_a_header_that_claims_weeks_makes_few_segments(megabyte):
    assert len(plan_segments(megabyte, VideoInfo(640, 360, 2e6, 25), Options())) == 512


@given(st.floats(1, 40_000), st.floats(0, 0.9), st.none() | st.floats(0.01, 50_000))
def test_segments_cover_what_was_asked_once(megabyte, duration, start_share, length):
    start = duration * start_share
    options = Options(start=start, end=length and start + length)
    spans = plan_segments(megabyte, VideoInfo(640, 360, duration, 25), options)
    assert (spans[0].start, spans[-1].end) == (start, options.end or math.inf)
    assert all(early.end == late.start for early, late in pairwise(spans))
    assert all(0 < min(span.end, duration) - span.start <= 120.001 for span in spans)


def test_folders_give_their_videos_once_and_in_order(tmp_path):
    for name in ["b.MP4", "a.mkv", "a.srt", "._a.mkv", ".trash/c.mp4", "season 2/c.ts"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "same.mkv").symlink_to("a.mkv")
    found = expand([tmp_path, tmp_path / "b.MP4", tmp_path / "gone.mp4"], VIDEO_SUFFIXES)
    assert found == [tmp_path / name for name in ("a.mkv", "b.MP4", "season 2/c.ts", "gone.mp4")]


@pytest.mark.parametrize(
    ("memberships", "files"),
    [
        (
            "0::/pod/box",
            {"pod/cpu.max": "250000 100000", "pod/box/cpu.max": "max 100000", "memory.max": "1500000000"},
        ),
        (
            "3:cpu,cpuacct:/box\n2:memory:/box",
            {
                "cpu/box/cpu.cfs_quota_us": "250000",
                "cpu/box/cpu.cfs_period_us": "100000",
                "memory/box/memory.limit_in_bytes": "1500000000",
            },
        ),
    ],
    ids=["version 2", "version 1"],
)
def test_a_containers_limits_are_kept(tmp_path, monkeypatch, memberships, files):
    for name, text in {**files, "own": memberships}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(cores, "CGROUP_ROOT", tmp_path)
    monkeypatch.setattr(cores, "OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr("psutil.Process.cpu_affinity", lambda process: range(64), raising=False)
    assert (cores.available_cores(), cores.affordable_workers(3)) == (3, 2)


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".ts"])
@pytest.mark.parametrize(("group", "starts"), [(25, list(range(8))), (70, [0, 3, 6]), (1000, [0])])
def test_no_segment_decodes_all_of_the_one_before(tmp_path, monkeypatch, suffix, group, starts):
    monkeypatch.setenv("OVERTEXT_SEGMENT_SECONDS", "1")
    path = make_counter(tmp_path / f"a{suffix}", options={"g": str(group), "sc_threshold": "0"})
    assert [span.start for span in Job(path, Options(), None).spans] == starts


def test_workers_are_limited_by_the_free_memory(monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=2 * cores.WORKER_BYTES))
    assert cores.affordable_workers(16) == 2


def test_linked_folders_are_followed_and_the_rest_is_counted(tmp_path, caplog):
    names = ["lib/z/a.mp4", "lib/a.srt", "lib/z/b.srt", "lib/$RECYCLE.BIN/c.mp4", "disk/d.mp4", "outside.mp4"]
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True, parents=True)
        (tmp_path / name).touch()
    for link, target in {
        "lib/more": "../disk",
        "lib/alias": "z",
        "lib/up": "..",
        "disk/back": "../lib",
    }.items():
        (tmp_path / link).symlink_to(target)
    assert expand([lib := tmp_path / "lib"], VIDEO_SUFFIXES) == [lib / "z/a.mp4", lib / "more/d.mp4"]
    assert caplog.messages == [f"{lib}: passed over 2 .srt, 2 linked back, 1 hidden"]
