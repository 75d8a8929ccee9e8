"""The overtext command."""
