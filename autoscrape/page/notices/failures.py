"""A failure that a server sends with status 200: as a page, as JSON or as a line of text."""

import json
import re
from collections.abc import Iterable
from typing import Any

from autoscrape.page.controls import controls
from autoscrape.page.furniture import in_furniture, outwards
from autoscrape.page.lists.listing import main_listing, shows_results
from autoscrape.page.lists.pairs import shows_one_record
from autoscrape.page.notices import trouble
from autoscrape.page.notices.trouble_words import BROKEN, BROKEN_HEADLINE, CRASHED
from autoscrape.page.notices.voice import asserts, own_lines, sentences
from autoscrape.page.page import Page, in_page_order, select
from autoscrape.text.phrases import NOTHING_FOUND, Phrases

LONGEST_ERROR = 4000  # characters of a reply that is only an error
_LITTLE_TEXT = 300  # characters beside an error, such as a title and an apology
_FEW_LINKS = 2  # beside an error, such as "Home" and "Contact us"
# A failure's wording needs one of these. A crawl asks this of every page, so it is quick.
_HINTS = (
    "err", "warning", "exception", "traceback", "sql", "ora-", "wrong", "problem", "unable",
    "could", "cannot", "fail", "time", "avail", "down", "offline", "busy", "mainten", "later",
    "experienc", "gateway", "fehler", "verf", "erreich", "wartung", "disponi", "manuten",
    "manteni", "fout", " mis", "beschik", "błąd", "przerwa", " fel", "fejl", "feil", "chyb", "ошиб",
)  # fmt: skip
_CRASH_HINTS = (" error", "Error ", "Exception", "ORA-", "SQLSTATE", "Traceback")
_GONE = Phrases(r"not found|nicht gefunden|introuvable|bad request")  # asking again is no help
# Many servers call it an error that a search finds nothing or too much, or that a list has ended.
_NO_MORE = Phrases(r"\bno more\b|\bnot found|\bend\b|last page|out of range|too many|empty")
_OUTAGE = Phrases(
    r"time.?out|timed out|exception|unavailable|internal|upstream|database|deadlock|overload"
    r"|too many (?:connections|requests)|rate.?limit|throttl|try again|temporar|\bbusy\b"
    r"|connection (?:\w+ )?(?:refused|reset|failed|lost)|(?:server|backend|gateway) (?:error|fail)"
    r"|^5\d\d$|^429$"
)
_ERROR_KEY = re.compile(r"^(?:err|errors?|error_?(?:message|msg|code|text)|exception|fault)$", re.I)
_VERDICT_KEYS = ("status", "name", "type", "result", "state", "code", "statuscode", "status_code")
_ERROR_VERDICT = re.compile(r"\w*(?:error|exception)|fail(?:ed|ure)?|5\d\d|429", re.IGNORECASE)


def failure_on(page: Page) -> str | None:
    """The words with which a page says that its server failed. An objection to us is none."""
    text = f"{page.title} {page.text}".lower()
    if not any(map(text.__contains__, _HINTS)):
        return None
    short = (line for line in (page.title, *page.lines) if len(line) < 500)
    hinted = (line for line in short if any(map(line.lower().__contains__, _HINTS)))
    if not any(map(_reports_failure, hinted)) or trouble.session_lost(page):
        return None
    words = trouble.complaint(page)
    return words if words and _reports_failure(words) else None


def crash_below_rows(page: Page) -> str | None:
    """The words of a server's script that died while it wrote a list, inside a whole page."""
    if not any(map(page.text.__contains__, _CRASH_HINTS)) or not (listing := main_listing(page)):
        return None
    last = listing.records[-1].elements[0]
    for line in own_lines(page):
        start = line.elements[0]
        is_crash = CRASHED.are_in(line.text) and not line.text.startswith("Warning")
        if not is_crash or len(line.text) > 500 or in_furniture(start):
            continue
        if in_page_order([start, last], page.tree)[0] is last or start in outwards(last, 6):
            return line.text
    return None


def has_little_else(page: Page, words: str, other: Page | None = None) -> bool:
    """Whether the page is only its error, unlike one that goes on below a server's warning.

    What it shares with an `other` page of its site is furniture.
    """
    shared = {*other.lines, *(c.url or "" for c in controls(other))} if other else set()
    if (shows_results(page) or shows_one_record(page)) and _length(page.lines, shared, words):
        return False
    links = (c.element for c in controls(page) if c.visible and c.url and c.url not in shared)
    fields = filter(page.visible, select(page.tree, "//input[not(@type='hidden')]"))
    if sum(not in_furniture(element) for element in (*links, *fields)) > _FEW_LINKS:
        return False
    own = (line.text for line in own_lines(page) if not in_furniture(line.elements[0]))
    return page.title == words or _length(own, shared, words) < _LITTLE_TEXT


def _length(lines: Iterable[str], shared: set[str], words: str) -> int:
    return sum(len(line) for line in lines if line not in shared and words not in line)


def error_in(reply: str) -> str | None:
    """The words of a short reply, JSON or text, that is an error in the place of data."""
    if len(reply) > LONGEST_ERROR:
        return None
    try:
        value = json.loads(reply)
    except (ValueError, RecursionError):
        page = Page("", reply)
        words = failure_on(page)
        return words if words and has_little_else(page, words) else None
    if not isinstance(value, dict) or _holds_records(value):
        return None
    fields = {name.lower(): item for name, item in value.items()}
    verdicts = (str(fields.get(name)) for name in _VERDICT_KEYS)
    is_error = (
        any(item and item != "0" and _ERROR_KEY.match(name) for name, item in fields.items())
        or any(map(_ERROR_VERDICT.fullmatch, verdicts))
        or any(fields.get(name) is False for name in ("success", "ok"))
        or (fields.keys() == {"message"} and is_outage(str(fields["message"])))
    )
    words = ("; ".join(_words(value)) or reply)[:200]
    is_answer = NOTHING_FOUND.are_in(words) or _NO_MORE.are_in(words)
    return words if is_error and (is_outage(words) or not is_answer) else None


def is_outage(words: str) -> bool:
    """Whether an error is the server's own, unlike "no more rows" or "enter a name"."""
    return any(_OUTAGE.are_in(part) or _reports_failure(part) for part in words.split("; "))


def _reports_failure(text: str) -> bool:
    return any(
        CRASHED.are_in(said)
        or asserts(said, BROKEN)
        or (BROKEN_HEADLINE.are_all_of(said) and not _GONE.are_in(said))
        for said in sentences(text)
    )


def _holds_records(value: dict[str, Any]) -> bool:
    """A record may have "failed" for its status, and a reply may bring rows beside a warning."""
    others = [item for name, item in value.items() if not _ERROR_KEY.match(name)]
    lists = (item for item in others if isinstance(item, list))
    return (
        any(isinstance(row, dict | list) for rows in lists for row in rows)
        or any(_holds_records(item) for item in others if isinstance(item, dict))
        or ("id" in value and "jsonrpc" not in value and len(others) > 3)
    )


def _words(value: object) -> list[str]:
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return [word for item in items for word in _words(item)]
    return [str(value)] if value and value is not True else []
