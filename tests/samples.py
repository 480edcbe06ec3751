"""The longest searches try a fixed sample of their cases, or all of them under THOROUGH=1."""

import os


def one_in(count, cases):
    return list(cases)[:: 1 if os.environ.get("THOROUGH") else count]
