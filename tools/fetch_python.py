"""Install a Python from conda-forge into a folder: fetch_python.py VERSION FOLDER [PLATFORM]

VERSION is a pattern such as `3.12.*`. It needs py-rattler.
"""

import asyncio
import os
import sys

from rattler import Platform, VirtualPackage, install, solve


async def fetch(version: str, folder: str, platform: str | None = None) -> None:
    target = Platform(platform) if platform else Platform.current()
    wanted = [f"python {version}", *([] if platform else ["pip"])]
    records = await solve(
        ["conda-forge"], wanted, platforms=[target, "noarch"], virtual_packages=VirtualPackage.detect()
    )
    await install(records, folder, platform=target, show_progress=False)


asyncio.run(fetch(*sys.argv[1:]))
os._exit(0)  # py-rattler's threads can abort an interpreter that shuts down in the usual way.
