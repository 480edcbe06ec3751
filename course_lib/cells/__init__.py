"""The one rule by which a notebook, the site and the grader find an answer in cells of text."""
