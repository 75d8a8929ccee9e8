"""The verbs. Each raises an `OvertextError` on failure; `calls.checked` guards their arguments."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Literal, TypedDict, Unpack, cast, overload

from overtext.errors import OvertextError, UsageError
from overtext.files import AnyPath, as_paths, printable
from overtext.jobs.streams import Stream, name_of, on_disk, rewound
from overtext.options import Method, Options, as_region, as_seconds
from overtext.results import Picture, Role, Scan, Subtitles, SubtitleStream, as_roles

if TYPE_CHECKING:
    from PIL.Image import Image

    from overtext.archive.indexing.indexer import Indexed
    from overtext.export.wishes import Wishes
    from overtext.media import Pixels
    from overtext.training.classical.measures import Scores
    from overtext.training.classical.trainer import Trained

# Each verb imports its own machinery, so that none pays for another's libraries.

Progress = Callable[[Path, float, float], None]
"""Takes a video, the seconds of it that are done, and the seconds to do. Any thread may call it."""
Source = AnyPath | Stream | Scan
NO_BYTES_TO_A_CLUSTER = "cluster: its workers need the video at a path that they share, not as bytes"


class PictureOptions(TypedDict, total=False):
    """The fields of `Options`, as people type them. None stands for the default."""

    method: Method | str | None
    as_published: bool | None
    model: AnyPath | None
    read: bool | None
    lang: str | None
    tesseract: bool | None


class VideoOptions(PictureOptions, total=False):
    start: float | str | None
    end: float | str | None
    region: str | Iterable[float | str] | None
    scene: bool | None
    trace: AnyPath | None


class ScanKeywords(VideoOptions, total=False):
    jobs: int | None
    cluster: str | None
    progress: Progress | None


class SubtitleKeywords(ScanKeywords, total=False):
    roles: Collection[Role | str]
    forced: bool
    sentences: bool


def scan(
    video: AnyPath | Stream | Iterable[Any],
    *,
    frame_rate: float | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: Progress | None = None,
    **options: Unpack[VideoOptions],
) -> Scan:
    """Every line of text in a video: where, when and what. `Scan.lost` names any undecodable times.

    `video` is a path, bytes or a binary file object; or, with a `frame_rate`, frames as `detect` takes them.
    """
    from overtext.jobs.batch import scan_files

    chosen = _options(options)
    if not isinstance(video, str | PathLike | Stream):
        from overtext.jobs.held import scan_held

        return scan_held(video, frame_rate, chosen, jobs=jobs, cluster=cluster, progress=progress)
    if frame_rate is not None:
        raise UsageError("frame_rate is for frames; a video file has its own times")
    if isinstance(video, str | PathLike):
        [(_, result)] = scan_files([Path(video)], chosen, jobs=jobs, cluster=cluster, progress=progress)
    elif cluster:
        raise UsageError(NO_BYTES_TO_A_CLUSTER)
    else:
        result = _scan_stream(video, chosen, jobs, progress)
    if isinstance(result, OvertextError):
        raise result
    return result


def _scan_stream(
    video: Stream, options: Options, jobs: int | None, progress: Progress | None
) -> Scan | OvertextError:
    """Nothing that the caller sees names the temporary copy."""
    from overtext.jobs.batch import scan_files

    name = name_of(video)
    told = progress and (lambda _, done, total: progress(Path(name), done, total))
    with on_disk(video, "video") as copy:
        [(_, result)] = scan_files([copy], options, jobs=jobs, progress=told, resumable=False)
    if isinstance(result, Scan):
        return replace(result, source=name)
    result.args = (str(result).replace(str(copy), name),)
    return result


def scan_many(
    paths: AnyPath | Iterable[AnyPath],
    *,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: Progress | None = None,
    **options: Unpack[VideoOptions],
) -> Iterator[tuple[Path, Scan | OvertextError]]:
    """Each video among files and folders, as it finishes, with its scan or with the error that it met."""
    from overtext.jobs.batch import scan_files
    from overtext.jobs.sources import expand
    from overtext.media.video import VIDEO_SUFFIXES

    videos = expand(as_paths(paths), VIDEO_SUFFIXES)
    return scan_files(videos, _options(options), jobs=jobs, cluster=cluster, progress=progress)


@overload
def subtitles(  # type: ignore[overload-overlap]
    source: Source, *, stream: Literal["all"], keep: str | None = None, **options: Unpack[SubtitleKeywords]
) -> tuple[Subtitles, ...]: ...
@overload
def subtitles(  # type: ignore[overload-overlap]
    source: Source,
    *,
    stream: int | str | None = None,
    keep: Literal["all"],
    **options: Unpack[SubtitleKeywords],
) -> tuple[Subtitles, ...]: ...
@overload
def subtitles(
    source: Source,
    *,
    stream: int | str | None = None,
    keep: str | None = None,
    **options: Unpack[SubtitleKeywords],
) -> Subtitles: ...
def subtitles(
    source: Source,
    *,
    stream: int | str | None = None,
    keep: str | None = None,
    **options: Unpack[SubtitleKeywords],
) -> Subtitles | tuple[Subtitles, ...]:
    """The subtitles of a video, a file of subtitle streams, a scan, or a scan saved as `.json`.

    Of a video, those that are burned in; if it has none, those of its default stream. `stream` names one by
    number or language. `keep` is the language to keep of bilingual cues. With "all" for either, the result is
    a tuple of one `Subtitles` for each. A video takes the same keywords as `scan`.
    """
    from overtext.export.saved_scan import is_saved_scan, load_scan
    from overtext.export.wishes import ALL, Wishes
    from overtext.streams.choice import as_choice

    roles = as_roles(options.pop("roles", [Role.SUBTITLE]))
    wishes = Wishes(
        roles, [keep] if keep else [], options.pop("forced", False), options.pop("sentences", False)
    )
    choice = None if stream is None else as_choice(stream)
    saved = Path(source) if isinstance(source, str | PathLike) and is_saved_scan(Path(source)) else None
    if saved or isinstance(source, Scan):
        if refused := [*options, *["stream"] * (choice is not None)]:
            raise UsageError(f"{', '.join(refused)} cannot change a scan that is already made")
        scans = [source if isinstance(source, Scan) else load_scan(saved or "")]
    else:
        options.setdefault("scene", bool(set(roles) - {Role.SUBTITLE}))
        scans = _subtitle_scans(source, choice, wishes, cast(ScanKeywords, options))
    results = tuple(result for each in scans for result in wishes.subtitles(each))
    return results if ALL in (choice, keep) else results[0]


def _subtitle_scans(
    source: AnyPath | Stream, choice: str | None, wishes: "Wishes", keywords: ScanKeywords
) -> list[Scan]:
    """Nothing that the caller sees names the temporary copy of a file object."""
    if isinstance(source, str | PathLike):
        return _subtitle_scans_of(Path(source), choice, wishes, keywords, resumable=True)
    if keywords.get("cluster"):
        raise UsageError(NO_BYTES_TO_A_CLUSTER)
    name, progress = name_of(source), keywords.get("progress")
    keywords["progress"] = progress and (lambda _, done, total: progress(Path(name), done, total))
    with on_disk(source, "source") as copy:
        try:
            scans = _subtitle_scans_of(copy, choice, wishes, keywords, resumable=False)
        except OvertextError as error:
            error.args = (str(error).replace(str(copy), name),)
            raise
    return [replace(each, source=name) for each in scans]


def _subtitle_scans_of(
    path: Path, choice: str | None, wishes: "Wishes", keywords: ScanKeywords, *, resumable: bool
) -> list[Scan]:
    from overtext.jobs.batch import scan_files
    from overtext.jobs.subtitle_streams import scan_streams, stand_in, wanted_streams
    from overtext.streams.catalogue import main_file

    jobs, cluster, progress = (
        keywords.pop("jobs", None),
        keywords.pop("cluster", None),
        keywords.pop("progress", None),
    )
    path, options = main_file(path), _options(keywords)
    if not (streams := wanted_streams(path, choice, wishes, several=False)):
        [(_, burned)] = scan_files(
            [path], options, jobs=jobs, cluster=cluster, progress=progress, resumable=resumable
        )
        if isinstance(burned, OvertextError):
            raise burned
        if choice or not (other := stand_in(path, burned, wishes, options)):
            return [burned]
        streams, options = [other], replace(options, region=None)
    scans = []
    for result in scan_streams(path, streams, options, jobs=jobs, progress=progress):
        if isinstance(result, OvertextError):
            raise result
        scans.append(result)
    return scans


def subtitle_streams(path: AnyPath) -> tuple[SubtitleStream, ...]:
    """The subtitle streams that a file has. None of them is read."""
    from overtext.streams.catalogue import catalogue, main_file

    return catalogue(main_file(Path(path))).streams


def detect(image: "AnyPath | Stream | Pixels | Image", **options: Unpack[PictureOptions]) -> Picture:
    """The lines of text in a picture, in reading order.

    `image` is a path, bytes, a binary file object, a Pillow image, or a NumPy array of RGB or grey.
    """
    from overtext.jobs.pictures import scan_pixels

    chosen = _options(options)
    return scan_pixels(*_pixels_and_name(image), chosen)


def _pixels_and_name(image: object) -> tuple["Pixels", str]:
    import numpy as np
    from PIL.Image import Image

    from overtext.media.images import decode_image, from_array, from_pillow, read_image

    if isinstance(image, str | PathLike):
        return read_image(Path(image)), printable(Path(image))
    if isinstance(image, Image):
        name = printable(getattr(image, "filename", "") or "<image>")
        return from_pillow(image, name), name
    if isinstance(image, Stream):
        return decode_image(cast(IO[bytes], rewound(image, "image")), name_of(image)), name_of(image)
    if hasattr(image, "__array__"):
        return from_array(np.asarray(image), "<array>"), "<array>"
    raise UsageError(
        f"image must be a path, bytes, a file object, a Pillow image or an array, not {type(image).__name__}"
    )


def index(
    paths: AnyPath | Iterable[AnyPath],
    *,
    db: AnyPath | None = None,
    rescan: bool = False,
    stream: int | str | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: Progress | None = None,
    **options: Unpack[PictureOptions],
) -> tuple["Indexed", ...]:
    """Add videos, pictures and folders to the index. A file that fails is returned with its error.

    Each subtitle stream is an entry of its own. With `stream`, only those named are added; with "none", none.
    """
    from overtext.archive.indexing.indexer import find_sources, index_files
    from overtext.archive.store.database import locate

    files = find_sources(as_paths(paths))
    chosen = _options(options)
    return tuple(
        index_files(
            locate(db),
            files,
            chosen,
            rescan=rescan,
            stream=stream,
            method_named="method" in options,
            jobs=jobs,
            cluster=cluster,
            progress=progress,
        )
    )


def train(
    output: AnyPath,
    folder: AnyPath | None = None,
    *,
    method: Method | str = Method.ADABOOST,
    as_published: bool = False,
    frames: int | None = None,
    seed: int = 1,
    force: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> "Trained":
    """Fit a paper's classifier on a labelled folder, synthesised frames or both, and save it as `output`.

    `progress` takes the pictures that are done, and those to do.
    """
    from overtext.training.classical.trainer import train_model

    return train_model(
        Path(output),
        _options({"method": method}).method,
        folder=None if folder is None else Path(folder),
        as_published=as_published,
        frames=frames,
        seed=seed,
        force=force,
        progress=progress,
    )


def evaluate(
    folder: AnyPath,
    *,
    method: Method | str = Method.NEURAL,
    as_published: bool = False,
    model: AnyPath | None = None,
    draw: AnyPath | None = None,
    force: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> "Scores":
    """Score a detector on a labelled folder. `draw` is a folder for the pictures that have mistakes."""
    from overtext.training.classical.evaluation import evaluate_folder

    options = _options({"method": method, "as_published": as_published, "model": model})
    drawings = None if draw is None else Path(draw)
    return evaluate_folder(Path(folder), options, draw=drawings, force=force, progress=progress)


def _options(given: Mapping[str, Any]) -> Options:
    """From the plain values that people type."""
    if given.get("method") not in [None, *Method]:
        raise UsageError(f"method: the methods are {', '.join(Method)}")
    kinds: dict[str, Callable[[Any], Any]] = {
        "method": Method,
        "model": Path,
        "trace": Path,
        "start": lambda time: as_seconds(time, "start"),
        "end": lambda time: as_seconds(time, "end"),
        "region": lambda edges: as_region(edges, "region"),
    }
    return Options(**{k: kinds[k](v) if k in kinds else v for k, v in given.items() if v is not None})
