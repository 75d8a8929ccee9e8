"""Training the reader's heads, its language priors and its judge. docs/training.md has the method."""
