"""Following lines of text through a video."""
