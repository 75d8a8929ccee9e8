"""Running many segments of many files, and resuming them."""
