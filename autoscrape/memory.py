"""When memory is freed."""

import atexit
import gc
import sys
from collections.abc import Callable

_LARGE_PAGE = 1_000_000  # characters
_TOP_PAD, _SPARE_BYTES = -2, 8 * 2**20  # M_TOP_PAD in mallopt(3), and room for an ordinary page


def collect_seldom() -> None:
    """A page makes many small objects and few cycles, and each search for those passes them all.

    Only for the processes that are ours alone.
    """
    gc.set_threshold(50_000, 2, 5)
    atexit.register(gc.freeze)  # the system takes it all back at once


def keep_freed_memory() -> None:
    """For a process that reads page after page. The GNU C library would hand back what each
    has freed, only to ask for it again.
    """
    if set_option := _in_c_library("mallopt"):
        set_option(_TOP_PAD, _SPARE_BYTES)


def make_room_for(markup: str) -> None:
    """Free the pages before a large one. Python counts objects, and a view state is only one."""
    if len(markup) > _LARGE_PAGE:
        gc.collect()
        _hand_back()


def _hand_back() -> None:
    """The GNU C library keeps what one thread has freed for that thread, until it is asked."""
    if trim := _in_c_library("malloc_trim"):
        trim(0)


def _in_c_library(function: str) -> Callable[..., int] | None:
    import ctypes

    return getattr(ctypes.CDLL(None), function, None) if sys.platform == "linux" else None
