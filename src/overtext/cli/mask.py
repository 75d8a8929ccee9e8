"""overtext mask"""

import os
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from overtext.cli import arguments
from overtext.cli.destinations import STDOUT
from overtext.cli.messages import counted, say
from overtext.cli.progress import Bars
from overtext.cli.subtitle_notices import report_damage
from overtext.errors import PARTIAL_EXIT_CODE, UsageError
from overtext.files import atomic_output, check_readable, check_writable, true_path
from overtext.jobs.cores import limit_library_threads
from overtext.results import Role

if TYPE_CHECKING:
    from overtext.media import Pixels


def mask(
    video: Annotated[Path, typer.Argument(metavar="VIDEO", help="A video or a picture.")],
    output: Annotated[
        str | None,
        typer.Option(
            "--output",
            "-o",
            metavar="PATH",
            help="A file (.mkv; .png for a picture), or a folder for a PNG of each frame."
            " [default: NAME.mask.mkv beside it]",
        ),
    ] = None,
    role: Annotated[
        list[Role] | None,
        typer.Option(help="Mask only text of this role. May be repeated. [default: all but scene]"),
    ] = None,
    grow: Annotated[int, typer.Option(min=0, metavar="PIXELS", help="Widen the mask by so much.")] = 0,
    jobs: arguments.JobsOption = None,
    cluster: arguments.ClusterOption = None,
    force: arguments.ForceOption = False,
) -> None:
    """Write a mask that is white wherever text was laid over the picture."""
    limit_library_threads()
    from overtext import api
    from overtext.masking.saving import check_frame_folder, save_frames
    from overtext.masking.verb import OVERLAYS, is_picture, masks
    from overtext.media.mask_files import as_png, write_mask_video

    check_readable(video)
    still, roles = is_picture(video), role or OVERLAYS
    target, is_folder = _target(video, output, ".png" if still else ".mkv")
    (check_frame_folder if is_folder else check_writable)(target, force=force)
    frames = masked = 0
    with Bars(1) as bars:
        scan = None if still else api.scan(video, jobs=jobs, cluster=cluster, progress=bars.update)

        def counting() -> Iterator[tuple[float, "Pixels"]]:
            nonlocal frames, masked
            last, has_text = None, False
            for time, pixels in run:
                if pixels is not last:
                    last, has_text = pixels, bool(pixels.max())
                frames, masked = frames + 1, masked + has_text
                bars.update(video, time, scan.duration if scan else 1)
                yield time, pixels

        with closing(masks(video, roles=roles, grow=grow, scan=scan, jobs=jobs)) as run:
            if is_folder:
                save_frames(target, counting(), force=force)
            else:
                with atomic_output(target, force=force) as partial:
                    if still:
                        partial.write_bytes(as_png(next(counting())[1]))
                    else:
                        write_mask_video(partial, counting(), video)
    found = "text masked" if still else f"text masked in {masked} of {counted(frames, 'frame')}"
    say(f"{video}: {found if masked else 'no text to mask'}, saved as {target}")
    if scan:
        if filmed := sum(track.role == Role.SCENE for track in scan.tracks) * (not role):
            say(f"{video}: left out {counted(filmed, 'line')} of filmed text; --role chooses what is masked")
        report_damage(video, scan)
        if scan.lost:
            raise typer.Exit(PARTIAL_EXIT_CODE)


def _target(source: Path, output: str | None, suffix: str) -> tuple[Path, bool]:
    """Where the masks go, and whether that is a folder of frames."""
    if output is None:
        return source.with_suffix(f".mask{suffix}"), False
    target = Path(output)
    if output.endswith(("/", os.sep)) or target.is_dir():
        if suffix != ".png":
            return target, True
        target /= source.with_suffix(suffix).name
    if output == STDOUT or target.suffix.lower() != suffix:
        raise UsageError(
            f"{output}: this mask is saved without loss, as {suffix}; or end a folder's name with /"
        )
    if true_path(target) == true_path(source):
        raise UsageError(f"{target}: is also the input; choose another name")
    return target, False
