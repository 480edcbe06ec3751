"""Move a student's work into newer notebooks.

A handout carries this folder, so it may need only the standard library and nbformat.
"""
