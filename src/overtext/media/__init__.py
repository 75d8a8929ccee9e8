"""Pictures and video frames as arrays. The only home of PyAV."""

from typing import Any

from numpy.typing import NDArray

Pixels = NDArray[Any]
"""A picture: rows by columns when grey, with a last axis of blue, green and red when in colour."""
