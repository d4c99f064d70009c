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


class LoginFailed(AutoScrapeError):
    """The site did not take the name and password, which must not be sent again as they are."""


class Refused(AutoScrapeError):
    """This one page will not be fetched or read, and asking again would not help."""


class TooLarge(Refused):
    """The page or document is past one of our limits."""


class RedirectLoop(Refused):
    """The redirects have no end."""


class Unreadable(Refused):
    """Our HTTP client rejects the certificate or answer of `url`; a browser may accept it."""

    def __init__(self, message: str, url: str = "") -> None:
        super().__init__(message)
        self.url = url


class Forbidden(Refused):
    """robots.txt does not allow this page."""


class NothingThere(Refused):
    """A link or tab brought nothing new. Where it was only tried in case, nothing is missing."""


class Blocked(AutoScrapeError):
    """The site is keeping us out, and only a person can change that."""


class TryAgain(AutoScrapeError):
    """A passing fault: the task is tried again, after `wait` seconds if the site asked for that."""

    def __init__(self, message: str, wait: float | None = None, url: str = "") -> None:
        super().__init__(message)
        self.wait = wait
        self.url = url


class CutOff(TryAgain):
    """A page or document broke off before its end, and nothing of it is kept."""


class BrowserLost(TryAgain):
    """The browser crashed or its Grid node went away; the next try starts another."""


class NoRoom(AutoScrapeError):
    """The Grid has no browser for this worker, which leaves its task to those that have one."""


class Unreachable(TryAgain):
    """The site at `url` did not answer, or asked us to slow down."""


class Forgotten(TryAgain):
    """The site lost track of its visitor; the next try takes the first steps again."""


class Diverged(AutoScrapeError):
    """The browser disagrees with pages that came over HTTP; `tasks` are the ids to do again."""

    def __init__(self, tasks: set[int]) -> None:
        super().__init__("A page fetched over HTTP differed from the browser's.")
        self.tasks = tasks
