"""The events in a month's grid of days."""

import calendar
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from autoscrape.page.furniture import outwards
from autoscrape.page.lists.kinds import kind
from autoscrape.page.lists.rows import Row
from autoscrape.page.lists.tables.table import Table
from autoscrape.page.page import Element, Page

_MONTH = re.compile(r"([^\W\d]{3,})\.?,? (?:de )?((?:19|20)\d\d)\b")
_DAY = re.compile(r"\d\d?")


def events_of(page: Page, element: Element, table: Table) -> list[Row]:
    """None unless the table's rows are weeks. Each event stands under its day."""
    if not 3 < len(table.rows) < 7 or {len(row.columns) for row in table.rows} - {5, 7}:
        return []
    cells = [(cell, page.lines_of(cell)) for row in table.rows for cell in row.cells]
    days = [(cell, int(lines[0])) for cell, lines in cells if lines and _DAY.fullmatch(lines[0])]
    numbers = [day for _, day in days]
    if sum(b - a in (1, 3) for a, b in zip(numbers, numbers[1:], strict=False)) < 18:  # noqa: RUF007
        return []
    month, events = _month(page, element), []
    for place, (cell, day) in enumerate(days):
        # The first and last weeks are filled up with days of the months beside.
        shift = -1 if place < 7 and day > 20 else 1 if place > 20 and day < 14 else 0
        date = cell.get("data-date") or f"{day} {_shifted(month, shift)}".strip()
        for event in _events_in(page, cell, str(day)):
            events.append(Row([event], [date, *page.lines_of(event)], band=date))
    return events


def _events_in(page: Page, holder: Element, day: str) -> Iterator[Element]:
    parts = [e for e in holder if page.visible(e) and page.text_of(e).lstrip("0") not in ("", day)]
    bare = "".join(filter(None, (holder.text, *(e.tail for e in holder)))).strip()
    if bare.lstrip("0") not in ("", day):
        yield holder
    elif len(parts) == 1 and _holds_several(page, parts[0], day):
        yield from _events_in(page, parts[0], day)
    elif len(set(map(kind, parts))) > 1 and not all(len(part) for part in parts):
        yield holder
    else:
        yield from parts


def _holds_several(page: Page, part: Element, day: str) -> bool:
    kinds = Counter(kind(inner) for inner in part if len(inner) or inner.tag == "a")
    is_list = part.tag in ("ul", "ol") or max(kinds.values(), default=0) > 1
    return is_list or page.lines_of(part)[0] == day or (len(part) == 1 and part[0].tag != "a")


def _month(page: Page, table: Element) -> str:
    """The month and year that stand nearest above the days."""
    befores = (
        e for outer in outwards(table, 3) for e in islice(outer.itersiblings(preceding=True), 4)
    )
    for near in (table, *befores):
        for line in page.lines_of(near)[:6]:
            if len(line) < 60 and (named := _MONTH.search(line)):
                return f"{named[1]} {named[2]}"
    return ""


def _shifted(month: str, shift: int) -> str:
    name, _, year = month.partition(" ")
    names = [each[:3].lower() for each in calendar.month_name[1:]]
    if not shift or not month:
        return month
    if name[:3].lower() not in names:
        return f"(the month {'after' if shift > 0 else 'before'} {month})"
    years, number = divmod(names.index(name[:3].lower()) + shift, 12)
    return f"{calendar.month_name[number + 1]} {int(year) + years}"
