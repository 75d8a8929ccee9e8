"""Print the lowest `python`, or the lowest `packages`, that pyproject.toml declares."""

import re
import sys
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]
if sys.argv[1] == "python":
    print(project["requires-python"].removeprefix(">="))
else:
    for requirements in project["dependencies"], *project["optional-dependencies"].values():
        for bounded in filter(None, map(re.compile(r"([\w-]+)(?:\[.*])?>=([\d.]+)").match, requirements)):
            print(f"{bounded[1]}=={bounded[2]}")
