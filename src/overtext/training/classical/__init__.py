"""Fitting and scoring the two published detectors."""
