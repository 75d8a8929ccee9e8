"""Fitting the spotter on drawn pictures. It needs the extra "heads"."""
