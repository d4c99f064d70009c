"""The made-up portal. It keeps its port from launch to launch, so that its runs can go on."""

from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.parse import urlsplit

from autoscrape import demo
from autoscrape.errors import AutoScrapeError, UsageError
from autoscrape.ui.folder import inside

_PORT = Path(".practice-port")


class Practice:
    def __init__(self) -> None:
        self._open = ExitStack()
        self._address = ""

    def close(self) -> None:
        self._open.close()

    def portals(self) -> list[dict[str, str]]:
        with suppress(AutoScrapeError):
            self._serve(_kept_port())
        self._serve(0)
        inside(_PORT).write_text(str(urlsplit(self._address).port))
        return [
            {"url": self._address + path, "name": name, "about": about}
            for path, name, about in demo.SECTIONS
        ]

    def serve_for(self, url: str) -> None:
        """Start it, if this is one of its addresses."""
        if (port := _kept_port()) and url.startswith(f"http://127.0.0.1:{port}/"):
            try:
                self._serve(port)
            except AutoScrapeError:
                raise UsageError(
                    f"Another program, or another workbench, has the practice portal's port, "
                    f"{port}. Close it, or begin a new practice run."
                ) from None

    def _serve(self, port: int) -> None:
        self._address = self._address or self._open.enter_context(demo.serve(port)).rstrip("/")


def _kept_port() -> int:
    with suppress(OSError, ValueError):
        return int(inside(_PORT).read_text()) % 2**16
    return 0
