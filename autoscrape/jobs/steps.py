"""The steps of --first and --then, and recognising the gate that the first steps open."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from autoscrape.drivers.entry import Entry
from autoscrape.errors import Ambiguous, AutoScrapeError, NotOnPage
from autoscrape.page.forms.finding import find_control
from autoscrape.page.forms.form import forms
from autoscrape.page.forms.purpose import purpose
from autoscrape.page.lists.listing import main_listing
from autoscrape.page.page import Page
from autoscrape.plan.inputs import from_environment, parse_step
from autoscrape.plan.settings import Setting

_ALIKE = 0.7


def moves(steps: Sequence[str]) -> Iterator[Entry]:
    """Each click, with the fields filled before it. Only the last move may lack a button."""
    settings: list[Setting] = []
    for step in map(parse_step, steps):
        if step.action == "fill":
            settings.append(Setting(step.label, from_environment(step.value)))
        else:
            yield Entry(tuple(settings), button=step.label)
            settings = []
    if settings:
        yield Entry(tuple(settings))


def can_make(move: Entry, page: Page) -> bool:
    try:
        if move.settings:
            move.field(page, move.settings[0])
        else:
            find_control(page, move.button or "")
    except NotOnPage:
        return False
    except Ambiguous:
        pass
    return True


def asks_for_password(page: Page) -> bool:
    fields = (e for e in page.tree.iter("input") if e.get("type", "").lower() == "password")
    return any(map(page.visible, fields))


def is_login_wall(page: Page) -> bool:
    """A page that offers nothing but a log-in, unlike one with a log-in box in its corner."""
    return (
        asks_for_password(page)
        and main_listing(page) is None
        and not any(form.visible and purpose(form) == "search" for form in forms(page))
    )


@dataclass(frozen=True)
class Gate:
    """A page on which a first step was taken."""

    url: str
    lines: frozenset[str]
    move: Entry

    def is_back(self, page: Page) -> bool:
        lines = set(page.lines)
        alike = len(lines & self.lines) >= _ALIKE * len(lines | self.lines)
        logs_in = bool(self.move.settings) and is_login_wall(page)
        return (alike or logs_in) and can_make(self.move, page)


@dataclass
class Entrance:
    """Workers log in one at a time, so that a rejected password is sent once in all."""

    lock: threading.Lock = field(default_factory=threading.Lock)
    rejection: AutoScrapeError | None = None
