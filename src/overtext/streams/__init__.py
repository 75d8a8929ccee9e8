"""Subtitle streams as a source of lines: from decoded pictures or text to the tracks of a scan."""
