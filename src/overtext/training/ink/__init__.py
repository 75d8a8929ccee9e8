"""Fitting the ink network."""
