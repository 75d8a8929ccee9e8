"""Keeping the index in step with the files on disk."""
