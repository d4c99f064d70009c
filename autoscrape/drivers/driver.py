"""What every way of getting pages offers, and the rules that it works under."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

from autoscrape.drivers.entry import Entry
from autoscrape.drivers.response import Response
from autoscrape.page.forms.submission import Request
from autoscrape.page.page import Element, Page
from autoscrape.page.reply import Reply
from autoscrape.plan.logins import Login

# The evidence that an action has had its effect.
Until = Callable[[Page], bool]
# Gets a small file, such as robots.txt, by its address.
Fetch = Callable[[str], Response]


def has_documents(page: Page) -> bool:
    return bool(page.documents)


class Rules(Protocol):
    """Where and when a request may go. All workers share one."""

    browser_only: set[str]  # origins that our HTTP client cannot read

    def admit(self, url: str, address: str | None = None) -> None:
        """Raise Refused for a place that no site may lead us to."""

    def is_private(self, url: str) -> bool: ...

    def login_for(self, url: str) -> Login | None:
        """The user name and password given in a start address of this same origin, if any."""

    def obey_robots(self, url: str, in_browser: Fetch | None = None) -> None:
        """Raise Forbidden if robots.txt rules the page out. A browser reads it if HTTP cannot."""

    def delay_at(self, url: str) -> float:
        """The seconds that are kept between two pages of this host."""

    def pace(self, url: str) -> None:
        """Return when it is our turn to ask this host for a page."""


class Driver(ABC):
    """One visitor's view of a site. Each call returns the page as it then stands."""

    @abstractmethod
    def open(
        self, url: str, *, beside: Page | None = None, headers: Mapping[str, str] | None = None
    ) -> Page:
        """Go to an address; with `beside`, as a link from that page that leaves it open."""

    @abstractmethod
    def press(self, page: Page, element: Element, until: Until) -> Page: ...

    @abstractmethod
    def submit(self, page: Page, entry: Entry, until: Until) -> Page:
        """Fill in a form and send it."""

    @abstractmethod
    def fill(self, page: Page, entry: Entry) -> Page:
        """Fill in a form without sending it."""

    @abstractmethod
    def ask(self, page: Page, request: Request, headers: Mapping[str, str]) -> Reply:
        """Send a request as this page's script would, under the rules for a page."""

    @abstractmethod
    def styles(self, page: Page) -> str: ...

    @abstractmethod
    def close(self) -> None: ...

    def for_steps(self) -> "Driver":
        """The driver for what must never be sent twice, such as a log-in."""
        return self

    def download(self, page: Page, element: Element) -> Page:
        """Press for a file that the user did not ask for, and agree to no cost or mail."""
        return self.press(page, element, has_documents)

    def scroll(self, page: Page, rows: Sequence[Element], until: Until) -> Page | None:
        """Scroll past these rows. None if nothing moved."""
        return None

    def grow(self, page: Page, control: Element | None, most: int, least_added: int) -> int:
        """Press a control, or else scroll on, up to `most` times with no look at the page.

        It stops after a step that did anything but add `least_added` elements. Returns the steps.
        """
        raise NotImplementedError("Only a page in a browser grows.")

    def return_to(self, page: Page) -> Page:
        """Leave whatever was opened from a page, without asking the site for it again."""
        return page

    def still_shows(self, page: Page) -> Page | None:
        """A page in its present state, if its form can be used again without a reload."""
        return None

    def steady_copy(self, page: Page) -> Page | None:
        """A form's page as it came, if asking the site for it again would bring nothing new."""
        return None

    def await_person(self, page: Page, until: Until) -> Page:
        """Let someone work the browser until the page is as wanted."""
        return page

    def refreshed(self, page: Page, until: Until | None = None) -> Page:
        """A new look at the page. With `until`, it waits while the page may yet come to that."""
        return page

    def screenshot(self, page: Page) -> bytes | None:
        return None

    def interrupt(self) -> None:  # noqa: B027
        """From another thread: end whatever is being waited for."""

    def begin_task(self, task: int) -> None:  # noqa: B027
        """Name the task that the next pages are for, so that a failed audit can have it redone."""

    def confirm(self, page: Page, ending: str) -> None:  # noqa: B027
        """Raise Diverged unless a browser agrees about the page on which paging ended."""

    def confirm_rest(self) -> None:  # noqa: B027
        """Raise Diverged unless a browser agrees about the latest pages not yet audited."""
