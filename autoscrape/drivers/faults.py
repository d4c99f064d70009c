"""How we name ourselves to sites, and their failures to users, whichever driver met them."""

from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from autoscrape import limits
from autoscrape.drivers.causes import in_plain_words
from autoscrape.errors import CutOff, RedirectLoop, TooLarge, TryAgain, Unreachable, Unreadable
from autoscrape.page import urls
from autoscrape.text.messages import site_answered

AGENT = "AutoScrape/2.0"


def unreachable(url: str, detail: str) -> Unreachable:
    cause = in_plain_words(detail)
    message = f"Cannot reach {urls.origin(url)}: {cause}. Check the address and the connection."
    return Unreachable(message, url=url)


def unreadable(url: str, detail: str) -> Unreadable:
    return Unreadable(f"Cannot read {url}: {in_plain_words(detail)}.", url)


def failed_in_browser(url: str, cause: str) -> Unreadable | Unreachable:
    about_certificate = "CERT" in cause.upper() or "SEC_ERROR" in cause
    return bad_certificate(url, cause) if about_certificate else unreachable(url, cause)


def too_slow(url: str, seconds: float) -> TryAgain:
    return TryAgain(f"{url} did not finish within {seconds:g} s. Allow more with --page-timeout.")


def cut_off(url: str) -> CutOff:
    return CutOff(f"{url} broke off before its end.")


def empty_answer(url: str) -> TryAgain:
    return TryAgain(f"The site sent an empty answer for {url}.")


def site_failed(url: str, words: str) -> TryAgain:
    return TryAgain(f'The site says "{words}" at {url}.')


def too_large(what: str, most: int) -> TooLarge:
    return TooLarge(f"The {what} is larger than the limit of {most >> 20} MiB.")


def too_many_redirects(url: str) -> RedirectLoop:
    return RedirectLoop(f"More than {limits.REDIRECTS} redirects, ending at {url}.")


def bad_certificate(url: str, detail: str) -> Unreadable:
    return Unreadable(
        f"The certificate of {urls.hostname(url)} cannot be trusted: {in_plain_words(detail)}. If "
        "you are sure of the site, add --ignore-certificate-errors; the run will record that.",
        url,
    )


def passing_fault(url: str, status: int, retry_after: str | None) -> TryAgain | None:
    """The error for a status that may well be different next time."""
    message = site_answered(status, url)
    if status in (429, 503):
        return Unreachable(message, _seconds(retry_after), url)
    return TryAgain(message) if status >= 500 or status == 408 else None


def _seconds(retry_after: str | None) -> float | None:
    value = (retry_after or "").strip()
    if value.isdecimal():
        return float(value)
    try:
        moment = parsedate_to_datetime(value)
    except ValueError:
        return None
    return max(
        0.0, (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
    )
