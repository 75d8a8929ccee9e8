"""Opening a video file, and nothing but that file."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.stream import Disposition

from overtext.errors import InputError
from overtext.files import check_readable
from overtext.media.limits import MAX_PIXELS, check_pixels
from overtext.media.subtitles import SUBTITLE_SUFFIXES
from overtext.media.transport import apart_from, is_transport_stream

STREAM_FORMATS = ("mpegts", "mpeg", "mpegvideo", "h264", "hevc", "vvc", "m4v", "vc1", "h263", "mjpeg")
"""Formats with no index and no stated length, whose timestamps may restart or be missing."""
INDEXED_FORMATS = (
    *("mov", "matroska", "avi", "flv", "live_flv", "asf", "ogg", "mxf", "nut", "rm", "dv", "ivf", "obu"),
    *("av1", "wtv", "gxf", "nsv", "nuv", "dhav", "swf", "bink", "smk", "yuv4mpegpipe", "gif", "apng"),
)
SOUND_FORMATS = ("mp3", "wav", "flac", "aac", "ac3", "eac3", "aiff", "amr", "ape", "caf", "wv", "dts")
"""Opened only to tell the user that there is no picture."""

# Playlist formats open the files and URLs that they list, whatever the playlist is named.
OPEN_OPTIONS = {
    "protocol_whitelist": "file",
    "format_whitelist": ",".join(STREAM_FORMATS + INDEXED_FORMATS + SOUND_FORMATS),
    # Read AVI by its index. Counting its chunks instead puts every frame after damage too early.
    "fflags": "+sortdts",
}
TRANSPORT_OPTIONS = {"merge_pmt_versions": "1"}
"""Follow a programme whose streams change their ids. PyAV 19 warns if another format is given this."""
DECODER_OPTIONS = {
    "max_pixels": str(MAX_PIXELS),
    # Smoothing a picture that no other is built on is work that changes only a few levels of grey.
    "skip_loop_filter": "noref",
}
ROUGH_FROM_PIXELS = 960 * 720
"""In frames this large, text spans many blocks, and reads as well with no smoothing between them at all."""
LENIENT_TAGS: dict[str, Any] = {"metadata_errors": "replace"} if av.__version__.startswith("18.") else {}
"""Old files have titles in a local code page. PyAV 18, the last for Python 3.11, must be told to allow it."""

A_PICTURE = "is a picture; use `overtext detect`"
SUBTITLES_ONLY = "has subtitles only, and no video; use `overtext subtitles`"
STILL_BRANDS = rb"....ftyp(hei[cxms]|mif[12]|avif)"
SIGNATURES = {
    rb"#EXTM3U|ffconcat|\[playlist]": "is a playlist, not a video; name the videos themselves",
    rb"\x89PNG|\xff\xd8\xff|BM|II\*\0|MM\0\*|RIFF....WEBP": A_PICTURE,
    rb"PG.{8}[\x14-\x17\x80]|# VobSub index": SUBTITLES_ONLY,
    rb"<": "is a web page or other markup, not a video",
    rb"....ftyp": "the MP4 index is missing or damaged, as when a download or recording is cut off",
}
"""How a file that cannot be opened begins, and what that tells of it."""

VIDEO_SUFFIXES = frozenset({
    ".264", ".265", ".3g2", ".3gp", ".asf", ".avi", ".dav", ".divx", ".dv", ".f4v", ".flv", ".h264", ".h265",
    ".hevc", ".ivf", ".m2t", ".m2ts", ".m2v", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mts", ".mxf",
    ".nut", ".ogv", ".qt", ".rm", ".rmvb", ".ts", ".vob", ".webm", ".wmv", ".wtv", ".y4m",
})  # fmt: skip
"""What counts as a video in a folder. A file that is named outright may have any suffix."""


def open_container(
    path: Path, *, headers_only: bool = False, more: Mapping[str, str] | None = None
) -> InputContainer:
    """`more` are further options for FFmpeg's demuxer."""
    check_readable(path)
    # These are built like MP4, and would open as a video of one tile.
    if re.match(STILL_BRANDS, _head(path), re.DOTALL):
        raise InputError(f"{path}: {A_PICTURE}")
    options = OPEN_OPTIONS | ({"codec_whitelist": "none"} if headers_only else {})
    options |= more or {}
    if is_transport_stream(path):
        # A stream that was cut out of a broadcast has no table of programmes to follow.
        with suppress(av.FFmpegError):
            return _open(path, options | TRANSPORT_OPTIONS)
    try:
        return _open(path, options)
    except av.FFmpegError as error:
        raise InputError(f"{path}: {_why_unopened(path)}") from error


def _open(path: Path, options: dict[str, str]) -> InputContainer:
    # The prefix keeps a name with a colon from being taken for a URL.
    return av.open(f"file:{path}", "r", container_options=options, options=DECODER_OPTIONS, **LENIENT_TAGS)


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(64)


def _why_unopened(path: Path) -> str:
    head = _head(path).removeprefix(b"\xef\xbb\xbf").lstrip()
    known = (cause for signature, cause in SIGNATURES.items() if re.match(signature, head, re.DOTALL))
    kind = "a subtitle stream" if path.suffix.lower() in SUBTITLE_SUFFIXES else "a video"
    return next(known, f"is not {kind}, or its beginning is damaged")


def moving_pictures(container: InputContainer) -> list[av.VideoStream]:
    """The video streams that are neither cover art nor a strip of thumbnails."""
    stills = Disposition.attached_pic | Disposition.timed_thumbnails
    return [stream for stream in container.streams.video if not stream.disposition & stills]


def main_stream(container: InputContainer, path: Path, *, rough: bool = False) -> av.VideoStream:
    """The stream that a player would show."""
    streams = moving_pictures(container)
    if not streams and container.streams.subtitles:
        raise InputError(f"{path}: {SUBTITLES_ONLY}")
    if not streams:
        raise InputError(f"{path}: has {'sound only, and ' if container.streams.audio else ''}no video")
    streams = [stream for stream in streams if stream.codec_context is not None]
    if not streams:
        raise InputError(f"{path}: its video is in a codec that FFmpeg cannot decode")
    stream = max(streams, key=_prominence)
    check_pixels(stream.codec_context.width, stream.codec_context.height, path)
    # Skipping the loop filter saves about a fifth of the decoding.
    large = stream.codec_context.width * stream.codec_context.height >= ROUGH_FROM_PIXELS
    skips = rough and large and stream.codec_context.name in ("h264", "hevc")
    stream.codec_context.options = {**DECODER_OPTIONS, **({"skip_loop_filter": "all"} if skips else {})}
    return stream


def other_programmes(container: InputContainer, path: Path) -> frozenset[int]:
    """The indexes of the streams that do not play with the main one. Each programme has its own clock."""
    if container.format.name != "mpegts":
        return frozenset()
    streams = [*container.streams.video, *container.streams.audio, *container.streams.subtitles]
    others = apart_from(path, main_stream(container, path).id, {stream.id for stream in streams})
    return frozenset(stream.index for stream in streams if stream.id in others)


def _prominence(stream: av.VideoStream) -> tuple[bool, int]:
    codec = stream.codec_context
    return bool(stream.disposition & Disposition.default), codec.width * codec.height
