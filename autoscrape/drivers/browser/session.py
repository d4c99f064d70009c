"""What the driver needs of a browser. Chromium offers it over DevTools, Firefox over BiDi."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

from autoscrape.drivers.browser.traffic import Traffic
from autoscrape.drivers.browser.wire import Wire
from autoscrape.drivers.cookies import Cookie
from autoscrape.drivers.response import Response
from autoscrape.plan.logins import Login, login_in
from autoscrape.plan.plan import Plan

HANDLE = "document[Symbol.for('autoscrape')]"


@cache
def page_script() -> str:
    parts = (
        files(__package__).joinpath(f"{name}.js")
        for name in ("activity", "requests", "replies", "snapshot", "actions")
    )
    source = "\n".join(part.read_text(encoding="utf-8") for part in parts)
    return f"() => {{ if ({HANDLE}) return;\n{source}\n}}"


@dataclass(frozen=True)
class Frame:
    """Somewhere that scripts run: a window's own document, or a frame from another origin."""

    window: str
    id: str


@dataclass
class Arrival:
    """How a window's present document came."""

    status: int
    headers: dict[str, str]
    response: Response | None = None


class Session(ABC):
    wire: Wire
    user_agent: str
    can_replay = False  # whether a response that we hold can stand in for the site's

    def __init__(self, plan: Plan, traffic: Traffic, scratch: Path) -> None:
        self.traffic = traffic
        self.scratch = scratch
        self.windows: list[str] = []  # oldest first
        self.arrivals: dict[str, Arrival] = {}
        self.proxy_login = login_in(plan.proxy or "")
        self._last_challenge: object = None

    def login_for(self, request: str, url: str, *, by_proxy: bool) -> Login | None:
        """Each request gets one try, so a rejected password is not sent again."""
        if (request, by_proxy) == self._last_challenge:
            return None
        self._last_challenge = (request, by_proxy)
        return self.proxy_login if by_proxy else self.traffic.rules.login_for(url)

    def arrival(self, window: str) -> Arrival:
        return self.arrivals.get(window) or Arrival(200, {})

    @abstractmethod
    def evaluate(self, frame: Frame, expression: str, timeout: float) -> str | None: ...

    @abstractmethod
    def frame_in(self, frame: Frame, expression: str) -> Frame:
        """The frame inside the element that an expression gives."""

    @abstractmethod
    def navigate(self, window: str, url: str, referrer: str | None, timeout: float) -> None: ...

    @abstractmethod
    def fetch(self, url: str, timeout: float) -> Response:
        """A small text file, through a window of its own. The action under way notices nothing."""

    @abstractmethod
    def new_window(self) -> str: ...

    @abstractmethod
    def close_window(self, window: str) -> None: ...

    @abstractmethod
    def click(self, window: str, x: float, y: float) -> None: ...

    @abstractmethod
    def type(self, frame: Frame, keys: Sequence[str]) -> None:
        """Each key is one character, or a name such as "Enter"."""

    @abstractmethod
    def cookies(self) -> list[Cookie]: ...

    def change_cookies(self, new: Sequence[Cookie], gone: Sequence[Cookie]) -> None:  # noqa: B027
        """Needed only where pages can come over HTTP, which takes `can_replay`."""

    def do_without(self, url: str) -> None:  # noqa: B027
        """Load this script or style sheet no more. Firefox reports none as loading."""

    @abstractmethod
    def screenshot(self, window: str, *, full_page: bool) -> bytes: ...
