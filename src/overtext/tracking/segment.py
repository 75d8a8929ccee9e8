"""What one stretch of a video yields, before its lines are joined and given roles."""

from dataclasses import dataclass

from overtext.geometry import Box
from overtext.results import Span


@dataclass(frozen=True)
class Sighting:
    start: float
    end: float
    box: Box
    confidence: float
    text: str | None


@dataclass(frozen=True)
class Segment:
    start: float
    end: float
    sightings: tuple[Sighting, ...]
    engine: str | None
    lost: tuple[Span, ...]
