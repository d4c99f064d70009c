"""Rows of page numbers, such as "1 ... 4 5 6 ... 20"."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from autoscrape.page import urls
from autoscrape.page.controls import Control
from autoscrape.page.furniture import name_of, outwards, words_of
from autoscrape.page.lists.listing import record_elements
from autoscrape.page.page import Element, Page
from autoscrape.page.paging.addresses import turns_by_address
from autoscrape.page.paging.turns import Turn, number_in, turn_in

_PAGER_NAME = re.compile(r"pagina|pager|paging|\bpages\b|page ?(?:nav|link|num|list|item|btn)")
_CURRENT_NAME = re.compile(r"\b(?:active|current|curr?|selected|this page|on)\b")
_BARE_NUMBER = re.compile(r"\d+(?: ?[-–] ?\d+)?")
_RECORD_RANGE = re.compile(r"\W*(\d{1,9}) ?[-–] ?(\d{1,9})\W*")
_MOST_PARTS = 5000


@dataclass(frozen=True)
class Numbers:
    element: Element
    links: Mapping[int, Control]
    shown: list[int]  # with those that cannot be pressed
    current: int | None
    gaps: Mapping[int, Control]  # each "...", by the number before it

    def after(self, current: int) -> Control | None:
        return self.links.get(current + 1) or self.gaps.get(current)


class _Entry(NamedTuple):
    number: int | None  # a gap has none
    label: str
    element: Element
    control: Control | None


def is_named_pager(element: Element) -> bool:
    return any(
        _names_pager(e.get("class"), e.get("id"), e.get("aria-label"))
        for e in outwards(element, 4)
        if e.tag not in ("body", "html")
    )


@lru_cache(maxsize=4096)
def _names_pager(*names: str | None) -> bool:
    return _PAGER_NAME.search(words_of(" ".join(filter(None, names)))) is not None


def number_rows(page: Page, turns: Mapping[Control, Turn]) -> Iterator[Numbers]:
    """The smallest group around each numbered control that holds another number."""
    controls = {control.element: control for control in turns}
    counted: dict[Element, int] = {}
    for control in (control for control, turn in turns.items() if turn is Turn.NUMBER):
        for around in outwards(control.element, 4)[1:]:
            # Numbers down a table's column are ids.
            if around.tag in ("tbody", "table"):
                break
            if around not in counted:
                entries = list(_entries(page, around, controls))
                counted[around] = sum(entry.number is not None for entry in entries)
                if counted[around] > 1 and (row := _numbers(page, around, entries)):
                    yield row
            if counted[around] > 1 or len(around) > 8:
                break


def _entries(page: Page, around: Element, controls: Mapping[Element, Control]) -> Iterator[_Entry]:
    """The numbers inside an element, in order, and the gaps that can be pressed."""
    rows = record_elements(page).difference(e for c in controls for e in outwards(c, 3))
    waiting: list[tuple[Element, str | None]] = [(around, None)]
    for _ in range(_MOST_PARTS):
        if not waiting:
            return
        element, text = waiting.pop()
        if text is not None:
            text = text.rpartition(":")[2].lower().replace("page", "")
            if not any(map(str.isalpha, text)):
                labels = _BARE_NUMBER.findall(text.replace(",", "") if len(text) < 8 else text)
                yield from (_Entry(number_in(label), label, element, None) for label in labels)
        elif element in controls and element is not around:
            control = controls[element]
            label = next((name for name in control.names if turn_in(name)), "")
            if turn_in(label) in (Turn.NUMBER, Turn.GAP):
                yield _Entry(number_in(label), label, element, control)
        elif page.visible(element) and element.tag != "select" and element not in rows:
            for child in reversed(element):
                waiting += ((element, child.tail or ""), (child, None))
            waiting.append((element, element.text or ""))


def _numbers(page: Page, around: Element, entries: list[_Entry]) -> Numbers | None:
    entries = _as_pages(_longest_rise(entries))
    numbered = [entry for entry in entries if entry.number is not None]
    shown = [entry.number for entry in entries if entry.number is not None]
    links = {e.number: e.control for e in entries if e.number is not None and e.control}
    if not links or not any(b - a == 1 for a, b in pairwise(shown)):
        return None
    paged = any(link.url and turns_by_address(page.url, link.url) for link in links.values())
    if not (paged or is_named_pager(around)) and _counts_other_things(around, links):
        return None
    gaps = {
        before.number: gap.control
        for before, gap in pairwise(entries)
        if before.number is not None and gap.number is None and gap.control
    }
    return Numbers(around, links, shown, _current(page, numbered), gaps)


def _longest_rise(entries: list[_Entry]) -> list[_Entry]:
    """A total or a page size may stand beside the numbers."""
    runs: list[list[_Entry]] = [[]]
    highest = -1
    for entry in entries:
        if entry.number is not None:
            if entry.number <= highest:
                runs.append([])
            highest = entry.number
        runs[-1].append(entry)
    return max(runs, key=len)


def _as_pages(entries: list[_Entry]) -> list[_Entry]:
    """Some pagers name their pages "1-20", "21-40"."""
    ranges = [_RECORD_RANGE.fullmatch(e.label) for e in entries if e.number is not None]
    if not (ranges and ranges[0] and all(ranges)):
        return entries
    size = max(1, int(ranges[0][2]) - int(ranges[0][1]) + 1)
    return [e._replace(number=e.number and (e.number - 1) // size + 1) for e in entries]


def _counts_other_things(around: Element, links: Mapping[int, Control]) -> bool:
    """Years, footnotes and the days of a calendar are numbers in a row too."""
    footnotes = any(re.match(r"#(?!p)\D+\d", link.href or "") for link in links.values())
    neighbours = (around.getprevious(), around.getnext())
    weeks = len(around) == 7 and any(row is not None and len(row) == 7 for row in neighbours)
    return min(links) > 1900 or footnotes or weeks


def _current(page: Page, numbered: list[_Entry]) -> int | None:
    """The one number that is marked, cannot be pressed, leads to this very page, or is bold."""
    here = urls.canonical(page.url)
    for marked in (
        [e for e in numbered if is_marked(e.element)],
        [e for e in numbered if e.control is None or e.control.disabled],
        [e for e in numbered if e.control and urls.canonical(e.control.url or "-") == here],
        [e for e in numbered if next(e.element.iter("b", "strong"), None) is not None],
    ):
        # The count of pages may close the row as plain text.
        if len(marked) == 1 or marked[1:] == numbered[-1:]:
            return marked[0].number
    return None


def is_marked(element: Element) -> bool:
    return any(
        part.get("aria-current", "false") != "false"
        or "true" in (part.get("aria-selected"), part.get("aria-pressed"))
        or _CURRENT_NAME.search(name_of(part))
        for part in outwards(element, 1)
        if part is element or len(part) == 1
    )
