"""A date picker's pop-up, as a person reads it: a month, its days, and ways to other months."""

import re
from dataclasses import dataclass
from datetime import date

from autoscrape.page.controls import Control, controls
from autoscrape.page.page import CHECKED, VALUE, Element, Page
from autoscrape.text.words import fold
from autoscrape.values.date_words import month_named

_MONTH = re.compile(r"(\d\d?) ?[月월]|[^\W\d]{3,}")
_YEAR = re.compile(r"(?<!\d)(1[6-9]|2[01])\d\d(?!\d)")
_BACK = re.compile(r"prev|back|left|zurück|vorher|précéd|anterior|vorige|[‹«<←◀◄]")
_ON = re.compile(r"next|forward|right|weiter|nächst|suiv|siguiente|volgende|[›»>→▶►]")
_BY_YEAR = re.compile(r"year|jahr|année|año|double|super")


@dataclass(frozen=True)
class Calendar:
    page: Page
    box: Element
    year: int
    month: int
    days: list[Element]

    def year_field(self) -> Element | None:
        fields = (e for e in self.box.iter("input", "select") if self.page.visible(e))
        return next((e for e in fields if _YEAR.fullmatch(_shown_value(self.page, e))), None)

    def arrow_towards(self, day: date) -> Element | None:
        distance = (day.year - self.year) * 12 + day.month - self.month
        direction, inside = _ON if distance > 0 else _BACK, set(self.box.iter())
        arrows = {
            control.element: hints
            for control in controls(self.page)
            if control.element in inside and control.visible and not control.text.isdecimal()
            if direction.search(hints := _hints(control)) and not _YEAR.search(control.text)
        }
        doubles = len(arrows) > 1

        def by_year(arrow: Element) -> bool:
            return bool(
                _BY_YEAR.search(arrows[arrow]) or (doubles and re.search("[«»]", arrows[arrow]))
            )

        return min(arrows, key=lambda arrow: by_year(arrow) != (abs(distance) >= 12), default=None)


def calendar_in(page: Page, elements: list[Element]) -> Calendar | None:
    """The first month on show among these elements."""
    numbers = [e for e in elements if not len(e) and re.fullmatch(r"\s*\d\d?\s*", e.text or "")]
    days: list[Element] = []
    for element in numbers:
        number = int(element.text or 0)
        if number == len(days) + 1:
            days.append(element)
        elif number == 1:
            if len(days) >= 28:
                break
            days = [element]
    if len(days) < 28:
        return None
    arrowless = None
    for box in days[0].iterancestors():
        title = _title(page, box)
        year = _YEAR.search(title)
        month = _month_in(title)
        if box.tag == "body":
            break
        if year and month and box in days[-1].iterancestors():
            found_here = Calendar(page, box, int(year[0]), month, days)
            if (
                found_here.arrow_towards(date.min) is not None
                or found_here.arrow_towards(date.max) is not None
            ):
                return found_here
            arrowless = arrowless or found_here
    return arrowless


def _month_in(title: str) -> int | None:
    found = _MONTH.finditer(title)
    return next(filter(None, (int(m[1]) if m[1] else month_named(m[0]) for m in found)), None)


def _title(page: Page, box: Element) -> str:
    """The box's words as they show: of a drop-down, only the chosen one. Weekdays are left out."""
    fields = [e for e in box.iter("input", "select") if page.visible(e)]
    listed = {page.text_of(option) for option in box.iter("option")}
    lines = [line for line in page.lines_of(box) if line not in listed]
    dated = [line for line in lines if _YEAR.search(line)]
    return fold(" ".join([*(_shown_value(page, field) for field in fields), *dated, *lines]))


def _shown_value(page: Page, field: Element) -> str:
    chosen = (option for option in field.iter("option") if option.get(CHECKED) == "1")
    return next(map(page.text_of, chosen), field.get(VALUE, ""))


def _hints(control: Control) -> str:
    marks = (
        value
        for part in control.element.iter()
        for name, value in part.items()
        if name in ("class", "data-action")
    )
    return fold(" ".join([*control.names, *marks]))
