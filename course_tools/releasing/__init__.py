"""From a class's `source/` to what its students get."""
