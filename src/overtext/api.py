"""The verbs. Each takes the fields of `Options` as keywords, and raises an `OvertextError` on failure."""

from collections.abc import Callable, Collection, Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from overtext.errors import InputError, OvertextError, UsageError
from overtext.geometry import Box
from overtext.options import Method, Options
from overtext.results import Picture, Role, Scan, Subtitles, as_roles

if TYPE_CHECKING:
    from overtext.archive.indexing import Indexed
    from overtext.training.measures import Scores
    from overtext.training.trainer import Trained

# Each verb imports its own machinery, so that none pays for another's libraries.

AnyPath = str | PathLike[str]
Progress = Callable[[Path, float, float], None]
"""Takes a video, the seconds of it that are done, and the seconds to do. Any thread may call it."""


def scan(
    video: AnyPath,
    *,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Scan:
    """Every line of text in a video: where, when and what. `Scan.lost` names any undecodable times."""
    from overtext.jobs.batch import scan_files

    [(_, result)] = scan_files(
        [Path(video)], _options(options), jobs=jobs, cluster=cluster, progress=progress
    )
    if isinstance(result, OvertextError):
        raise result
    return result


def scan_many(
    paths: Iterable[AnyPath],
    *,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Iterator[tuple[Path, Scan | OvertextError]]:
    """Each video among files and folders, as it finishes, with its scan or with the error that it met."""
    from overtext.jobs.batch import scan_files
    from overtext.jobs.sources import expand
    from overtext.media.video import VIDEO_SUFFIXES

    named = [paths] if isinstance(paths, str | PathLike) else paths
    videos = expand(map(Path, named), VIDEO_SUFFIXES)
    return scan_files(videos, _options(options), jobs=jobs, cluster=cluster, progress=progress)


def subtitles(
    source: AnyPath | Scan,
    *,
    roles: Collection[Role | str] = (Role.SUBTITLE,),
    keep: str | None = None,
    **options: Any,
) -> Subtitles:
    """The burned-in subtitles of a video, a scan, or a scan saved as `.json`.

    `keep` is the language to keep of bilingual cues. A video takes the same keywords as `scan`.
    """
    from overtext.export.cues import make_subtitles
    from overtext.export.saved_scan import is_saved_scan, load_scan
    from overtext.reading.languages import language

    if keep is not None:
        language(keep)  # A wrong code is refused before the scan, not after.
    wanted = as_roles(roles)
    if not isinstance(source, Scan) and not is_saved_scan(Path(source)):
        options.setdefault("scene", bool(set(wanted) - {Role.SUBTITLE}))
        source = scan(source, **options)
    elif options:
        raise UsageError(f"{', '.join(options)} cannot change a scan that is already made")
    elif not isinstance(source, Scan):
        source = load_scan(Path(source))
    if source.engine is None and source.tracks and not any(track.text for track in source.tracks):
        raise InputError(f"{source.source}: was scanned with --no-read, so there is no text for subtitles")
    return make_subtitles(source, roles=wanted, keep=keep)


def detect(image: AnyPath, **options: Any) -> Picture:
    """The lines of text in a picture file, from the top down."""
    from overtext.jobs.pictures import scan_picture

    if for_video := sorted({"start", "end", "region"} & options.keys()):
        raise UsageError(f"{', '.join(for_video)} can only narrow the scan of a video")
    return scan_picture(Path(image), _options(options))


def index(
    paths: AnyPath | Iterable[AnyPath],
    *,
    db: AnyPath | None = None,
    rescan: bool = False,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> tuple["Indexed", ...]:
    """Add videos, pictures and folders to the index. A file that fails is returned with its error."""
    from overtext.archive.database import locate
    from overtext.archive.indexing import find_sources, index_files

    files = find_sources([Path(paths)] if isinstance(paths, str | PathLike) else list(map(Path, paths)))
    chosen = _options(options)
    return tuple(
        index_files(
            locate(db),
            files,
            chosen,
            rescan=rescan,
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
    from overtext.training.trainer import train_model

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
    from overtext.training.evaluation import evaluate_folder

    options = _options({"method": method, "as_published": as_published, "model": model})
    drawings = None if draw is None else Path(draw)
    return evaluate_folder(Path(folder), options, draw=drawings, force=force, progress=progress)


def _options(given: dict[str, Any]) -> Options:
    """Accept the plain values that people type: strings for methods and paths, four numbers for a region."""
    if given.get("method", Method.NEURAL) not in list(Method):
        raise UsageError(f"the methods are {', '.join(Method)}")
    kinds: dict[str, Callable[[Any], Any]] = {
        "method": Method,
        "model": Path,
        "models": Path,
        "start": float,
        "end": float,
        "region": lambda edges: Box(*map(int, edges)),
    }
    return Options(**{k: kinds[k](v) if k in kinds else v for k, v in given.items() if v is not None})
