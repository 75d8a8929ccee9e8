"""What happened to each track and why, as JSON Lines."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

from overtext.files import atomic_output
from overtext.tracking.looks import Canvas

if TYPE_CHECKING:
    from overtext.tracking.track import Track


class Trace:
    """It keeps nothing unless it is `wanted`."""

    def __init__(self, canvas: Canvas, scale: float, *, wanted: bool) -> None:
        self._canvas, self._scale, self._wanted = canvas, scale, wanted
        self.rows: list[str] = []

    def note(self, event: str, track: "Track", time: float, **more: object) -> None:
        if self._wanted:
            box, scores = (
                self._canvas.box_in_frame(track.box).scale(1 / self._scale),
                {"line": track.scores[-1], "same": round(track.chance, 3)},
            )
            row = {
                "time": round(time, 3),
                "track": track.number,
                "event": event,
                "box": box,
                **scores,
                **more,
            }
            self.rows.append(json.dumps(row, ensure_ascii=False))

    def save(self, folder: Path, video: Path, start: float) -> None:
        """As one file for the segment of `video` that begins at `start`."""
        folder.mkdir(parents=True, exist_ok=True)
        with atomic_output(folder / f"{video.name}.{start:09.3f}.jsonl", force=True) as partial:
            partial.write_text("".join(f"{row}\n" for row in self.rows), "utf-8")
