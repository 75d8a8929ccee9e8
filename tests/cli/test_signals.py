"""However and whenever the command is told to stop, it prints no traceback and leaves no litter."""

import signal
import subprocess
import sys

import pytest

SIGNALLED = """
import os, sys
from overtext.__main__ import run

number, event, wanted = int(sys.argv.pop()), sys.argv.pop(), sys.argv.pop()
sent = []

def hook(name, details):
    if name == event and wanted in str(details[0]) and not sent:
        sent.append(name)
        os.kill(os.getpid(), number)

sys.addaudithook(hook)
run()
"""

SIGNALLED_IN_A_FINALISER = """
import signal, time
import overtext.cli
from overtext.__main__ import run

class Litter:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)

def work():
    Litter()
    for _ in range(1000):
        time.sleep(0.01)
    print("finished")

overtext.cli.main = work
run()
"""


def stopped(arguments, number, event, wanted):
    """Run the command, and signal it at the first audit `event` whose subject holds `wanted`."""
    command = [sys.executable, "-c", SIGNALLED, *map(str, arguments), wanted, event, str(int(number))]
    return subprocess.run(command, capture_output=True, text=True, timeout=300)


@pytest.mark.parametrize("module", ["typer", "numpy._core", "av.video", "cv2", "onnxruntime.capi"])
def test_ctrl_c_while_libraries_load(film, module):
    result = stopped(["scan", film, "-j", 1], signal.SIGINT, "import", module)
    assert (result.returncode, result.stdout, "Traceback" in result.stderr) == (130, "", False)


def test_ctrl_c_in_a_finaliser_is_not_lost():
    command = [sys.executable, "-c", SIGNALLED_IN_A_FINALISER]
    result = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert (result.returncode, result.stdout, result.stderr) == (130, "", "")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_stopped_drawing_leaves_no_file(film, tmp_path, number):
    arguments = ["scan", film, "-j", 1, "--end", 0.3, "--draw", tmp_path / "a.mp4"]
    result = stopped(arguments, number, "os.rename", f"{tmp_path}/.overtext-")
    assert (result.returncode, list(tmp_path.iterdir())) == (128 + number, [])
    assert "Traceback" not in result.stderr
