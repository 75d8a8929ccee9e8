"""From a typed query to hits."""
