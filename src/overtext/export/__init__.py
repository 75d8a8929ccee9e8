"""Cues, and the files that results are saved as."""
