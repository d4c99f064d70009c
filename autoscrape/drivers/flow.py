"""Telling a slow download from one that drips for ever."""

import time

from autoscrape import limits


class Flow:
    def __init__(self) -> None:
        self._received = 0
        self._since = time.monotonic()

    def note(self, received: int) -> None:
        """`received` counts all bytes so far."""
        now = time.monotonic()
        if received - self._received >= limits.SLOWEST_DOWNLOAD * (now - self._since):
            self._received, self._since = received, now

    @property
    def slow_for(self) -> float:
        """For how many seconds it has been under the lowest speed."""
        return time.monotonic() - self._since
