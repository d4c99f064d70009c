"""Workers take turns at the interpreter.

SQLite, lxml and files let go of the interpreter some sixty times a page, and each time another
worker would take it over. Those switches cost more than the little that can run side by side.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

# The holder may have gone on to wait for something else, so the baton is then simply taken.
_PATIENCE = 0.05


class Baton:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holder: int | None = None

    @contextmanager
    def laid_down(self) -> Iterator[None]:
        """For as long as this worker waits for the network or the disk."""
        if self._holder == threading.get_ident():
            self._holder = None
            with suppress(RuntimeError):  # two may have taken it at once
                self._lock.release()
        try:
            yield
        finally:
            self._lock.acquire(timeout=_PATIENCE)
            self._holder = threading.get_ident()


baton = Baton()
