import json

from clips import Text, make_clip


def test_a_trace_tells_the_life_of_a_track(overtext, tmp_path):
    clip = make_clip(tmp_path / "clip.mp4", [Text("Mind the step.", 0.4, 1.2)], seconds=1.6)
    assert overtext("scan", clip, "--trace", tmp_path / "trace").returncode == 0

    [trace] = (tmp_path / "trace").iterdir()
    rows = [json.loads(row) for row in trace.read_text("utf-8").splitlines()]
    [read] = [row for row in rows if row.get("text") == "Mind the step."]
    life = [(row["event"], row["time"]) for row in rows if row["track"] == read["track"]]
    assert [each for each in life if each[0] in ("born", "ended")] == [("born", 0.4), ("ended", 1.2)]
    assert "same" in dict(life)
