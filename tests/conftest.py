import logging
import os
import signal
import sys
from subprocess import CompletedProcess

import pytest
from hypothesis import HealthCheck, settings

# Tests run side by side, so each keeps its libraries to one thread.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
# A suite that runs in the background is deaf to these, and so would be the commands that it stops with them.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_folders(tmp_path_factory):
    """Keep saved progress and the default index out of the user's own folders."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(home / "cache"))
        patch.setenv("XDG_DATA_HOME", str(home / "data"))
        yield


@pytest.fixture(scope="session")
def film(tmp_path_factory):
    """A small open-GOP transport stream that shows `film.CUES`. Copy it before changing it."""
    from film import make_film

    return make_film(tmp_path_factory.mktemp("film") / "film.ts")


@pytest.fixture
def overtext(monkeypatch, capsys):
    """Run the command in this process, whose models are already loaded: `overtext("scan", path).stdout`."""
    from overtext.cli import main

    def run(*arguments: object) -> CompletedProcess[str]:
        monkeypatch.setattr(sys, "argv", ["overtext", *map(str, arguments)])
        monkeypatch.setattr(logging.getLogger("overtext"), "handlers", [])
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main()
        return CompletedProcess(arguments, ended.value.code or 0, *capsys.readouterr())

    return run
