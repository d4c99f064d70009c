"""How often Python looks for garbage, in the processes that are ours alone."""

import gc


def collect_seldom() -> None:
    """A page makes many small objects and few cycles, and each search for those passes them all."""
    gc.set_threshold(50_000, 2, 5)
