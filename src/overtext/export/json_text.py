"""JSON that people can read, and that a terminal will not obey."""

import json
import re

UNESCAPED_CONTROLS = re.compile(r"[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def to_json(value: object) -> str:
    return UNESCAPED_CONTROLS.sub(
        lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=False)
    )
