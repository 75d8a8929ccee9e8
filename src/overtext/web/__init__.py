"""The page for searching and reviewing an index."""
