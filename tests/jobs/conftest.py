import pytest

from overtext.tracking import engine
from overtext.tracklets import Segment


@pytest.fixture(autouse=True)
def short_segments(monkeypatch, tmp_path):
    """The film is six segments, and each test starts with no saved progress."""
    monkeypatch.setenv("OVERTEXT_SEGMENT_SECONDS", "2")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def scanned(monkeypatch):
    """The start of each segment that this process scans."""
    starts, scan_segment = [], engine.scan_segment

    def recorded(path, start, *rest, **keywords):
        starts.append(start)
        return scan_segment(path, start, *rest, **keywords)

    monkeypatch.setattr(engine, "scan_segment", recorded)
    return starts


@pytest.fixture
def blind_engine(monkeypatch):
    """An engine that finds nothing, at once. Ask for it before `scanned`."""

    def scan_segment(path, start, end, options, **keywords):
        return Segment(start, min(end, start + 2), (), (), "none", ())

    monkeypatch.setattr(engine, "scan_segment", scan_segment)
