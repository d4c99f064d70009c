"""Our errors, one for each way of recovering. Each message names the cause and the next step."""


class AutoScrapeError(Exception):
    """Nothing can be done until the user acts."""

    exit_code = 1


class UsageError(AutoScrapeError):
    """An option, plan, template or input file must be corrected."""

    exit_code = 2


class NotOnPage(AutoScrapeError):
    """The user's words match nothing on the page. The message lists what is there."""


class Ambiguous(AutoScrapeError):
    """The user's words match several things equally well. The message lists them."""


class Refused(AutoScrapeError):
    """This one page will not be fetched or read, and asking again would not help."""


class Forbidden(Refused):
    """robots.txt does not allow this page."""


class Blocked(AutoScrapeError):
    """The site is keeping us out, and only a person can change that."""


class TryAgain(AutoScrapeError):
    """A passing fault: the task is tried again, after `wait` seconds if the site asked for that."""

    def __init__(self, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.wait = wait


class BrowserLost(TryAgain):
    """The browser crashed or its Grid node went away; the next try starts another."""
