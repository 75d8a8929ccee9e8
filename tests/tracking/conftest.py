import pytest
from clips import make_clip

import overtext

pytest.register_assert_rewrite("expected")


@pytest.fixture
def scanned(tmp_path):
    """Burn texts into a clip and scan it with no options."""

    def scan(*texts, name="clip.mp4", **clip):
        return overtext.scan(make_clip(tmp_path / name, texts, **clip), jobs=1)

    return scan
