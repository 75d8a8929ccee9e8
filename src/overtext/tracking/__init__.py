"""One segment, frame by frame: pixels in, tracklets out."""
