"""Where the command starts. It imports little, so that Ctrl-C is answered from the first moments."""

import signal
import sys
import threading
from types import FrameType

STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
"""Each system has some of these."""
RETRY_WAIT = 0.02
"""Seconds for which a signal is put off when it comes where it would be lost."""
SIGNALLED = 128
"""A shell reports a program that a signal stopped as this plus the signal's number."""


def run() -> None:
    """Any request to stop unwinds as Ctrl-C does, which ends the workers and removes unfinished outputs."""
    received = []

    def stop(number: int, frame: FrameType | None) -> None:
        if not _is_importing(frame):
            received.append(number)
            raise KeyboardInterrupt
        # Compiled libraries would turn the interruption into an ImportError, or swallow it.
        _signal_later(number)

    def dropped(unraisable: "sys.UnraisableHookArgs") -> None:
        # Python lets no exception out of a finaliser, and those run at any moment.
        if received and unraisable.exc_type is KeyboardInterrupt:
            _signal_later(received[-1])
        else:
            report(unraisable)

    numbers = [getattr(signal, name) for name in STOP_SIGNALS if hasattr(signal, name)]
    # `nohup` and background jobs are started deaf to some.
    heard = [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]
    report, sys.unraisablehook = sys.unraisablehook, dropped
    try:
        for number in heard:
            signal.signal(number, stop)
        from overtext.cli import main
        from overtext.errors import ignore_pillows_warnings

        ignore_pillows_warnings()
        main()
    except (KeyboardInterrupt, SystemExit) as end:
        if received and getattr(end, "code", True):
            sys.exit(SIGNALLED + received[0])
        raise
    finally:
        for number in heard:
            signal.signal(number, signal.SIG_DFL)


def _signal_later(number: int) -> None:
    later = threading.Timer(RETRY_WAIT, signal.raise_signal, [number])
    later.daemon = True
    later.start()


def _is_importing(frame: FrameType | None) -> bool:
    while frame and frame.f_code.co_name != "_find_and_load":
        frame = frame.f_back
    return frame is not None


if __name__ == "__main__":
    run()
