"""How much of the machine a run may use."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from overtext.errors import UsageError

WORKER_BYTES = 700 * 2**20
"""What one worker may grow to at 1080p."""
MOST_THREADS = 6
"""For one task. More would only wait for the part of the work that is one thread."""
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1")
"""These libraries would each start a thread for every core, in every process, and spin them as they load."""
CGROUP_ROOT = Path("/sys/fs/cgroup")
OWN_CGROUPS = Path("/proc/self/cgroup")


def limit_library_threads() -> None:
    """For a command that scans videos, before it imports NumPy."""
    for name, value in ONE_THREAD.items():
        os.environ.setdefault(name, value)


def allowance(jobs: int | None) -> tuple[int, int]:
    """The cores to use, and the most workers to start, for `--jobs`."""
    if jobs is not None and jobs < 1:
        raise UsageError("--jobs must be 1 or more")
    cores = jobs or available_cores()
    return cores, jobs or affordable_workers(cores)


def available_cores() -> int:
    """The cores that this process may run on, within its container's CPU quota."""
    import psutil

    # macOS ties no process to cores.
    cores = os.cpu_count() or 1 if psutil.MACOS else len(psutil.Process().cpu_affinity())
    quotas = [
        *_limits("", "cpu.max"),
        *_limits("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us"),
    ]
    return max(1, min([cores, *(math.ceil(quota / period) for quota, period in quotas)]))


def affordable_workers(cores: int) -> int:
    """One for each core, unless the free memory would not hold so many."""
    import psutil

    limits = [limit for (limit,) in (*_limits("", "memory.max"), *_limits("memory", "memory.limit_in_bytes"))]
    limits.append(psutil.virtual_memory().available)
    return max(1, min([cores, *(limit // WORKER_BYTES for limit in limits)]))


def _limits(controller: str, *names: str) -> Iterator[list[int]]:
    """The numbers in the named files, for each enclosing control group that sets them.

    psutil knows nothing of these. Version 1 of cgroups has a tree for each controller; version 2 has one,
    with no name.
    """
    memberships = OWN_CGROUPS.read_text().splitlines() if OWN_CGROUPS.exists() else []
    for _, controllers, group in (line.split(":", 2) for line in memberships):
        if controller not in controllers.split(","):
            continue
        own = Path(group.lstrip("/"))
        for folder in (own, *own.parents):
            # No limit is a missing file, "max" or -1.
            with suppress(OSError, ValueError):
                files = (CGROUP_ROOT / controller / folder / name for name in names)
                numbers = [int(word) for file in files for word in file.read_text().split()]
                if numbers and min(numbers) > 0:
                    yield numbers
