"""Fitting and measuring the papers' detectors."""
