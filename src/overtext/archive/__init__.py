"""The searchable index of scanned files."""
