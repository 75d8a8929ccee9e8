"""A quick answer to whether a clip has text laid over it, from a few frames and with nothing read."""
