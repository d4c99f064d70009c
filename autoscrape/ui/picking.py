"""The Pick step. Its whole state is the Hext: each request changes that and says what matches."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal

from autoscrape.errors import NotOnPage, Refused, UsageError
from autoscrape.extract.api import load_template, try_template
from autoscrape.extract.sources import SourcePage
from autoscrape.lazy import lazy
from autoscrape.page.page import Element, Page
from autoscrape.records.model import Batch, Record, unused_name
from autoscrape.sampling import spread
from autoscrape.templates.builder import Pick, Template, as_seen, auto_template, pick_template
from autoscrape.templates.builder.auto import PAGES
from autoscrape.templates.builder.view import lineage, numbered
from autoscrape.templates.syntax import check, outline
from autoscrape.text.messages import quoted
from autoscrape.ui import columns
from autoscrape.ui.columns import Found
from autoscrape.ui.description import Message

_ROWS_SHOWN = 200


class PickRequest(Message):
    action: Literal["show", "automatic", "add", "link", "rename", "remove"] = "show"
    file: str | None = None  # the page on show; by default the first
    text: str | None = None  # the template so far; by default the saved one
    element: int = 0
    column: str | None = None  # for "add", the column of which this is a further example
    name: str = ""
    clicked: tuple[int, ...] = ()  # earlier picks on this page, whose records remain examples


class Picker:
    def __init__(self, pages: Sequence[SourcePage], like: str | None = None) -> None:
        """`like` is the shape of the list that the scrape counted."""
        if not pages:
            raise NotOnPage("There is no page with records to pick from yet.")
        self._all = {page.path.as_posix(): page for page in pages}
        self._like, self._details = like, pages[0].is_detail
        self._sample = spread(list(self._all), PAGES)
        self._seen: dict[str, Page] = {}
        self._lock = threading.Lock()

    def answer(self, change: PickRequest, saved: str = "") -> dict[str, Any]:
        file = change.file or self._sample[0]
        if file not in self._all:
            raise UsageError(f"{file} is not one of the pages that are being picked from.")
        text = saved if change.text is None else change.text
        if text.strip():
            check(text)
        with self._lock:
            page = self._page(file)
            text, notes = self._changed(text, change, page)
            matches = _matches(text, page) | {"start": self._first_record(page)}
        pages = [each for each in self._all if each == file or each in self._sample]
        return {"text": text, "notes": notes, "file": file, "pages": pages, **matches}

    def _changed(self, text: str, change: PickRequest, page: Page) -> tuple[str, list[str]]:
        match change.action:
            case "rename":
                return columns.renamed(text, change.column or "", change.name.strip()), []
            case "remove":
                return columns.without(text, change.column or ""), []
            case "automatic":
                if not self._automatic:
                    raise NotOnPage("No list of records was recognised. Click its values instead.")
                return self._automatic.text, self._automatic.notes
            case "add" | "link":
                return self._with_pick(text, change, page)
        return text, []

    def _with_pick(self, text: str, change: PickRequest, page: Page) -> tuple[str, list[str]]:
        taken, elements = outline(text).columns, numbered(page)[1]
        if not all(0 <= number < len(elements) for number in (change.element, *change.clicked)):
            raise UsageError("That is not on the page. Reload it, and click again.")
        element = elements[change.element]
        if change.action == "link":
            name = unused_name(f"{change.column} URL", taken)
            pick = Pick(_link_of(element, strict=True), "href")
        else:
            name = change.column or unused_name(self._name_for(element, page, len(taken)), taken)
            is_link = name in outline(text).link_columns
            pick = Pick(_link_of(element, strict=True), "href") if is_link else Pick(element)
        shown = [elements[number] for number in change.clicked]
        examples = self._examples(text, page, shown, element, name, pick)
        template = pick_template([page, *self._others(page)], examples)
        if (group := outline(text).group) and group not in template.columns:
            template = template.grouped(group)
        altered = [] if change.action == "add" and change.column else _altered(text, template, page)
        warning = f"This also changed {quoted(altered)}. Check the table; Undo brings it back."
        return template.text, [warning] * bool(altered) + template.notes

    def _examples(
        self, text: str, page: Page, shown: list[Element], element: Element, name: str, pick: Pick
    ) -> list[dict[str, Pick]]:
        """The records that were clicked in, and enough others to show every column."""
        if not text.strip():
            return [{name: pick}]
        wanted, found = outline(text).columns, columns.find(text, page)
        chosen = [record for record in found if any(map(record.holds, [*shown, element]))]
        for each in (page, *self._others(page)):
            if not _lacking(wanted, chosen):
                break
            for record in found if each is page else columns.find(text, each):
                if _lacking(wanted, chosen) & record.picks.keys():
                    chosen.append(record)
        home = next((record for record in chosen if record.holds(element)), None)
        if home is None and name not in wanted:
            # The record has more to it than the template has met so far.
            home = next((record for record in chosen if record in found), None)
        examples = [r.picks | {name: pick} if r is home else r.picks for r in chosen]
        examples.sort(key=len, reverse=True)
        return list(filter(None, examples if home else [*examples, {name: pick}]))

    def _name_for(self, element: Element, page: Page, taken: int) -> str:
        """What the automatic template calls it, such as its column's header."""
        line, rules = lineage(element), self._automatic
        links = outline(rules.text).link_columns if rules else []
        for match in rules.matches(page) if rules else ():
            for name, cell in match.cells.items():
                if name not in links and (cell in line[:3] or element in lineage(cell)[:3]):
                    return name
        return f"column {taken + 1}"

    def _first_record(self, page: Page) -> int | None:
        matches = self._automatic.matches(page) if self._automatic else []
        cells = matches[0].cells.values() if matches else ()
        return min(map(numbered(page)[1].index, cells), default=None)

    @lazy
    def _automatic(self) -> Template | None:
        with suppress(NotOnPage):
            return auto_template(self._others(None), self._like, self._details)
        return None

    def _others(self, page: Page | None) -> list[Page]:
        others = []
        for file in self._sample:
            with suppress(Refused, OSError):  # the extraction will name it
                others.append(self._page(file))
        return [other for other in others if other is not page]

    def _page(self, file: str) -> Page:
        if file not in self._seen:
            self._seen[file] = as_seen(self._all[file].load())
        return self._seen[file]


def _matches(text: str, page: Page) -> dict[str, Any]:
    rules, reading, found = outline(text), Batch([]), []
    if rules.roots:
        load_template(text)
        reading, found = try_template(text, page), columns.find(text, page)
    number = {element: n for n, element in enumerate(numbered(page)[1])}
    linked = {
        name: number[pick.element]
        for record in reversed(found)
        for name, pick in record.picks.items()
        if not pick.attribute and _link_of(pick.element) is not None
    }
    return {
        "columns": rules.columns,
        "addresses": rules.link_columns,
        "rows": [record.values for record in reading.records[:_ROWS_SHOWN]],
        "records": [
            {
                "elements": [number[element] for element in record.elements],
                "cells": {name: number[pick.element] for name, pick in record.picks.items()},
            }
            for record in found
        ],
        "missed": [number[element] for element in _reading_as(reading.missed, page)],
        "shifted": reading.shifted,
        "links": {name: n for name, n in linked.items() if f"{name} URL" not in rules.columns},
    }


def _altered(text: str, rebuilt: Template, page: Page) -> list[str]:
    """The columns that have lost values, as a typed rule may when it is built anew."""
    if not text.strip():
        return []
    before, after = try_template(text, page).records, try_template(rebuilt.text, page).records

    def values(name: str, rows: list[Record]) -> set[str]:
        return {str(row.values[name]) for row in rows if row.values.get(name)}

    return [
        name
        for name in outline(text).columns
        if name not in rebuilt.columns or values(name, before) - values(name, after)
    ]


def _reading_as(texts: Sequence[str], page: Page) -> list[Element]:
    """The outermost elements that have these texts."""
    found: list[Element] = []
    wanted, waiting = set(texts), [page.tree] if texts else []
    while waiting:
        element = waiting.pop()
        text = page.text_of(element)
        if text in wanted:
            found.append(element)
        elif any(each in text for each in wanted):
            waiting += reversed(element)
    return found


def _link_of(element: Element, *, strict: bool = False) -> Any:
    near = (*element.iter("a"), *element.iterancestors("a"))
    link = next((anchor for anchor in near if anchor.get("href")), None)
    if link is None and strict:
        raise NotOnPage("That is not a link. Click one, or leave this column as it is.")
    return link


def _lacking(wanted: Sequence[str], records: Sequence[Found]) -> set[str]:
    return set(wanted).difference(*(record.picks for record in records))
