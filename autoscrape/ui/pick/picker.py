"""Each request changes the columns, and the answer says what they match on one page."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal

from autoscrape.errors import AutoScrapeError, NotOnPage, Refused, UsageError
from autoscrape.extract.api import load_template, try_template
from autoscrape.extract.sources import SourcePage
from autoscrape.lazy import lazy
from autoscrape.page.lists.listing import main_listing
from autoscrape.page.page import Element, Page
from autoscrape.records.model import Batch, unused_name
from autoscrape.sampling import spread
from autoscrape.templates.builder import Template, as_seen, auto_template
from autoscrape.templates.builder.auto import PAGES
from autoscrape.templates.builder.view import lineage, numbered
from autoscrape.templates.syntax import check, has_hext, outline
from autoscrape.text.commands import install_command
from autoscrape.text.messages import quoted
from autoscrape.ui.description import Message
from autoscrape.ui.pick import columns
from autoscrape.ui.pick.building import Builder
from autoscrape.ui.pick.choices import Choice, Choices, History, Spot, State
from autoscrape.ui.showing import reading_as
from autoscrape.ui.wording import reworded

_ROWS_SHOWN = 200
_CHANGED_ELSEWHERE = "The columns were changed in another tab. Here they are as they stand now."


class PickRequest(Message):
    action: Literal["show", "automatic", "add", "link", "rename", "remove", "clear", "undo"] = (
        "show"
    )
    file: str | None = None  # the page on show; by default the first
    text: str | None = None  # a typed template, to take the place of the columns
    seen: str | None = None  # the template that the tab last had
    element: int = 0
    column: str | None = None  # for "add", the column of which this is a further example
    name: str = ""


class Picker:
    def __init__(self, pages: Sequence[SourcePage], like: str | None = None) -> None:
        """`like` is the shape of the list that the scrape counted."""
        if not has_hext():
            raise AutoScrapeError(
                "Picking needs Hext, which is not installed and has no build for Windows. The "
                "automatic table and its downloads work without it. To pick on Linux, macOS or "
                f"in WSL, install it and start again: {install_command('hext')}"
            )
        if not pages:
            raise NotOnPage("There is no page with records to pick from yet.")
        self._all = {page.path.as_posix(): page for page in pages}
        self._like, self._details = like, pages[0].is_detail
        self._sample = spread(list(self._all), PAGES)
        self._seen: dict[str, Page] = {}
        self._builder = Builder(self._page, self._sampled)
        self._lock = threading.Lock()

    def answer(self, change: PickRequest, history: History) -> dict[str, Any]:
        """The change is added to the history, unless it is refused."""
        file = change.file or self._sample[0]
        if file not in self._all:
            raise UsageError(f"{file} is not one of the pages that are being picked from.")
        with self._lock:
            page = self._page(file)
            remarks = self._change(change, history, file)
            now = history.now
            shown = now.text or (self._automatic.text if self._automatic else "")
            matches = _matches(now.text, page) | {"start": self._first_record(page)}
            reading = _reading(shown, page)
            listing = main_listing(page, self._like) if self._like and not self._details else None
        return matches | {
            "text": now.text,
            "columns": now.choices.names,
            "headings": outline(shown).columns,
            "rows": [record.values for record in reading.records[:_ROWS_SHOWN]],
            "found": len(reading.records),
            "counted": listing and len(listing.records),
            "notes": list(map(reworded, [*remarks, *now.notes])),
            "undoable": len(history.states) > 1,
            "file": file,
            "pages": [each for each in self._all if each == file or each in self._sample],
        }

    def _change(self, change: PickRequest, history: History, file: str) -> list[str]:
        choices, column = history.now.choices, change.column or ""
        is_sweeping = change.text is not None or change.action in ("clear", "undo")
        if is_sweeping and change.seen not in (None, history.now.text):
            return [_CHANGED_ELSEWHERE]
        if change.text is not None:
            if change.text.strip():
                check(change.text)
                load_template(change.text)
            history.add(State(choices=Choices.of(change.text), text=change.text, typed=True))
        match change.action:
            case "undo":
                history.undo()
            case "clear":
                history.add(State())
            case "rename":
                history.add(self._state(choices.renamed(column, change.name.strip())))
            case "remove":
                history.add(self._state(choices.without(column)))
            case "automatic":
                history.add(self._with_automatic(history.now, self._page(file)))
            case "add" | "link":
                history.add(self._with_click(history.now, change, file))
        return []

    def _state(self, choices: Choices, notes: Sequence[str] = ()) -> State:
        built = self._builder.build(choices)
        return State(choices=choices, text=built.text, notes=(*notes, *built.notes))

    def _with_click(self, now: State, change: PickRequest, file: str) -> State:
        page, taken = self._page(file), now.choices.names
        is_link = change.action == "link" or change.column in outline(now.text).link_columns
        spot = Spot(file=file, element=change.element, link=is_link)
        element = self._builder.element(spot)
        if change.action == "link":
            name = unused_name(f"{change.column} URL", taken)
        else:
            name = change.column or unused_name(self._name_for(element, page, len(taken)), taken)
        rivals = (c for c in now.choices.columns if name not in taken or c.name == name)
        if any(spot in column.spots for column in rivals):
            return now  # the second click of a double click
        choices = now.choices.having(name, spot)
        if why := self._builder.build(choices).refused.get((name, spot)):
            raise NotOnPage(why)
        return self._state(choices)

    def _with_automatic(self, now: State, page: Page) -> State:
        """Her own columns stay, under her names, and the automatic ones that she lacks follow."""
        if not self._automatic:
            raise NotOnPage("No list of records was recognised. Click its values instead.")
        base, spare = self._automatic.text, list(self._automatic.columns)
        hers, theirs = _reading(now.text, page).records, _reading(base, page).records
        kept, lost = [], []
        firsts: list[str] = []
        for column in now.choices.columns:
            values = [record.values.get(column.name) for record in hers]
            twin = next((n for n in spare if values == [r.values.get(n) for r in theirs]), None)
            if twin:
                spare.remove(twin)
            if twin and len(column.spots) < 2:
                kept.append(Choice(name=column.name, first_name=twin, in_base=True))
            elif column.spots:
                first = unused_name(column.name, [*self._automatic.columns, *firsts])
                firsts.append(first)
                kept.append(Choice(name=column.name, first_name=first, spots=column.spots))
            else:
                lost.append(column.name)
        for first in spare:
            name = unused_name(first, [column.name for column in kept])
            kept.append(Choice(name=name, first_name=first, in_base=True))
        notes = [f"This replaced {quoted(lost)}. Undo brings that back."] * bool(lost)
        return self._state(Choices(base=base, columns=tuple(kept)), notes + self._automatic.notes)

    def _name_for(self, element: Element, page: Page, taken: int) -> str:
        """What the automatic template calls it, such as its column's header."""
        line, rules = lineage(element), self._automatic
        links = outline(rules.text).link_columns if rules else []
        cells = [
            (name, cell)
            for match in (rules.matches(page) if rules else ())
            for name, cell in match.cells.items()
            if name not in links
        ]
        own = (name for name, cell in cells if cell in line[:3] or element in lineage(cell)[:3])
        of_list = (name for name, cell in cells if cell.tag == "li" and lineage(cell)[1] in line)
        return next(own, None) or next(of_list, f"column {taken + 1}")

    def _first_record(self, page: Page) -> int | None:
        matches = self._automatic.matches(page) if self._automatic else []
        cells = matches[0].cells.values() if matches else ()
        return min(map(numbered(page)[1].index, cells), default=None)

    @lazy
    def _automatic(self) -> Template | None:
        with suppress(NotOnPage):
            return auto_template(self._sampled(), self._like, self._details)
        return None

    def _sampled(self) -> list[Page]:
        pages = []
        for file in self._sample:
            with suppress(Refused, OSError):  # the extraction will name it
                pages.append(self._page(file))
        return pages

    def _page(self, file: str) -> Page:
        if file not in self._all:
            raise NotOnPage("Its page is no longer among the saved ones. Click it again.")
        if file not in self._seen:
            self._seen[file] = as_seen(self._all[file].load())
        return self._seen[file]


def _reading(text: str, page: Page) -> Batch:
    return try_template(text, page) if outline(text).roots else Batch([])


def _matches(text: str, page: Page) -> dict[str, Any]:
    rules, reading = outline(text), _reading(text, page)
    found = columns.find(text, page) if rules.roots else []
    number = {element: n for n, element in enumerate(numbered(page)[1])}
    linked = {
        name: number[pick.element]
        for record in reversed(found)
        for name, pick in record.picks.items()
        if not pick.attribute and columns.link_of(pick.element) is not None
    }
    return {
        "addresses": rules.link_columns,
        "records": [
            {
                "elements": [number[element] for element in record.elements],
                "cells": {name: number[pick.element] for name, pick in record.picks.items()},
            }
            for record in found
        ],
        "missed": [number[element] for element in reading_as(reading.missed, page)],
        "shifted": reading.shifted,
        "misread": reading.misread,
        "links": {name: n for name, n in linked.items() if f"{name} URL" not in rules.columns},
    }
