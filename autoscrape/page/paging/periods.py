"""The control that takes a calendar to its next day, week, month or year."""

import re

from autoscrape.page.controls import Control, Wording, controls
from autoscrape.page.furniture import name_of, outwards
from autoscrape.page.page import Page
from autoscrape.page.paging.addresses import differ_by_date
from autoscrape.text.phrases import Phrases

_PERIOD = Phrases(
    r"\b(?:day|week|month|year|woche|monat|jahr|semaine|mois|semana|mes|mese|maand)\b"
)
_NEXT_PERIOD = Wording(r"next (day|week|month|year)")
_CALENDAR_NAME = re.compile(r"\b(?:\w*calendar|kalender|agenda|fc)\b")


def period_control(page: Page, wording: Wording = _NEXT_PERIOD) -> Control | None:
    """A calendar has no last page, so only the user's own words make it the way on."""
    named = [c for c in controls(page) if c.visible and wording.is_in(c.names)]
    named.sort(key=lambda control: not wording.is_all_of(control.names))
    found = next((c for c in named if turns_period(c) and not _picks_date(c)), None)
    return found if found and not found.disabled else None


def turns_period(control: Control) -> bool:
    return (
        any(map(_PERIOD.are_in, control.names))
        or bool(control.url and differ_by_date(control.page.url, control.url))
        or any(_CALENDAR_NAME.search(name_of(e)) for e in outwards(control.element, 5))
    )


def _picks_date(control: Control) -> bool:
    return any("pick" in name_of(e) for e in outwards(control.element, 5))
