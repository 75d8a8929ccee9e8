"""What the two papers' methods share: morphology, profiles, wavelets, co-occurrence and the cascade."""
