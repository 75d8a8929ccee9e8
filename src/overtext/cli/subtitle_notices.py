"""What `subtitles` and `export` say about the subtitles that they write."""

from collections.abc import Sequence
from pathlib import Path

from overtext.cli.messages import clock, counted, read_by, say, time_ranges
from overtext.results import Role, Scan, StreamKind, Subtitles, SubtitleStream

SECOND_LANGUAGE = 0.25
"""Share of the lines from which subtitles are called bilingual."""


def summary(result: Subtitles) -> str:
    return counted(len(result.cues), "cue") + read_by(result.engine)


def subject(source: Path, result: Scan | Subtitles) -> str:
    return f"{source}, {result.stream.label}" if result.stream else str(source)


def list_streams(source: Path, streams: Sequence[SubtitleStream]) -> None:
    say(f"{source}: has {counted(len(streams), 'subtitle stream')}; --stream takes a number or a language")
    for each in streams:
        flags = "default" * each.default, "forced" * each.forced, "SDH" * each.hearing_impaired
        unread = "cannot be read" * (each.kind == StreamKind.OTHER)
        notes = ", ".join(filter(None, (*flags, each.title and f'"{each.title}"', unread)))
        say(f"  {each.number:2}  {each.language or '-':3}  {each.kind:6}  {notes}".rstrip())


def report_languages(source: Path | str, result: Subtitles) -> None:
    """What `--keep` did, or could do."""
    kept, counts = result.language, result.languages
    others = ", ".join(
        f"{counted(count, 'line')} in {code}" for code, count in counts.items() if code != kept
    )
    if kept is None:
        main = [code for code, count in counts.items() if count >= SECOND_LANGUAGE * sum(counts.values())]
        if len(main) > 1 and any("\n" in cue.text for cue in result.cues):
            say(f"{source}: has {' and '.join(main)}; --keep {main[0]} keeps one, and --keep all writes each")
        return
    from overtext.reading.identifying import can_tell_apart

    if others:
        say(f"{source}: left out {others}")
    if result.cues and not can_tell_apart(kept):
        say(
            f"{source}: cannot tell {kept} from other languages of its script, so all lines in that were kept"
        )
    elif result.cues and not others:
        say(f"{source}: found no second language to part from {kept}, so all lines were kept")


def needs_language(source: Path, result: Subtitles) -> str:
    return (
        f"{source}: subtitles in a script that could not be read, at"
        f" {time_ranges(result.unreadable)}; name their language, as in --lang si, and Tesseract reads them"
    )


def is_unfinished(result: Subtitles) -> bool:
    """A stray line is a remark, but a file that lacks most of its subtitles is not a finished one."""
    return len(result.unreadable) > len(result.cues)


def report(source: Path, result: Subtitles) -> None:
    if left_out := {role: count for role, count in result.left_out.items() if count}:
        lines = ", ".join(counted(count, f"{role} line") for role, count in left_out.items())
        flags = " ".join(f"--role {role}" for role in left_out)
        them = "it" if sum(left_out.values()) == 1 else "them"
        say(f"{source}: left out {lines}; to include {them}, add {flags}")
    if not result.cues and result.left_out.get(Role.CAPTION):
        say(f"{source}: for a record of its slides and banners, use `overtext scan --format md`")
    if result.unreadable:
        say(needs_language(source, result))
    if doubtful := [cue for cue in result.cues if cue.doubtful]:
        say(f"{source}: {counted(len(doubtful), 'doubtful cue')} to check, with the confidence of each:")
        for cue in doubtful:
            rows = " / ".join(cue.text.splitlines())
            say(f"  {clock(cue.start)}-{clock(cue.end)}  {cue.confidence:.2f}  {rows}")
    elif result.cues and not result.near_misses:
        say(f"{source}: no cue is doubtful")
    if result.near_misses:
        say(f"{source}: {counted(len(result.near_misses), 'possible subtitle')} in no cue, to check:")
        for miss in result.near_misses:
            say(f"  {clock(miss.start)}-{clock(miss.end)}  {miss.text or '(strokes that could not be read)'}")


def report_damage(source: Path, result: Scan | Subtitles) -> None:
    if result.lost:
        say(f"{subject(source, result)}: damaged or cut off; text may be lost at {time_ranges(result.lost)}")
