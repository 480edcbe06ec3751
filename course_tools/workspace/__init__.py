"""A student's own folder of notebooks, and their score."""
