"""How often Python looks for garbage."""

import gc
import sys

_LARGE_PAGE = 1_000_000  # characters


def collect_seldom() -> None:
    """A page makes many small objects and few cycles, and each search for those passes them all.

    Only for the processes that are ours alone.
    """
    gc.set_threshold(50_000, 2, 5)


def make_room_for(markup: str) -> None:
    """Free the pages before a large one. Python counts objects, and a view state is only one."""
    if len(markup) > _LARGE_PAGE:
        gc.collect()
        _hand_back()


def _hand_back() -> None:
    """The GNU C library keeps what one thread has freed for that thread, until it is asked."""
    import ctypes

    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
