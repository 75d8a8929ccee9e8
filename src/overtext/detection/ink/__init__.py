"""Lines found by the ink network."""
