"""Rows of page numbers, such as "1 ... 4 5 6 ... 20", and the page numbers in addresses."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice, pairwise
from urllib.parse import parse_qsl, urlsplit

from autoscrape.page import urls
from autoscrape.page.controls import Control
from autoscrape.page.furniture import name_of
from autoscrape.page.page import Element, Page
from autoscrape.page.turns import Turn, number_in

_PAGER_NAME = re.compile(r"pagina|pager|paging|\bpages\b|page ?(?:nav|link|num|list|item|btn)")
_CURRENT_NAME = re.compile(r"\b(?:active|current|curr?|selected|this page|on)\b")
_PAGE_PARAMETER = re.compile(
    r"(?:.*(?:page|pagina|seite|strona|offset|cursor)(?!.?(?:size|id|len))[\w\]]{0,7}(?<!per.page)"
    r"|_?(?:pg|pn|pag|start\w{0,6}|skip|from|first|after|next|marker|continue|token|st|begin))",
    re.IGNORECASE,
)
_PAGE_IN_PATH = re.compile(r"(?:page|pagina|seite|strona|\bpg|\bp)[-_/=]?(\d+)", re.IGNORECASE)
_MOST_ELEMENTS = 3000


@dataclass(frozen=True)
class Numbers:
    element: Element
    links: Mapping[int, Control]
    shown: list[int]  # with those that cannot be pressed
    current: int | None
    gap: Control | None  # the "..." that ends the row

    def after(self, current: int) -> Control | None:
        link = self.links.get(current + 1)
        return link or (
            self.gap if current == self.shown[-1] or current + 1 not in self.shown else None
        )


def is_named_pager(element: Element) -> bool:
    return any(
        _PAGER_NAME.search(f"{name_of(e)} {e.get('aria-label', '').lower()}")
        for e in (element, *islice(element.iterancestors(), 4))
        if e.tag not in ("body", "html")
    )


def number_rows(page: Page, turns: Mapping[Control, Turn]) -> Iterator[Numbers]:
    by_element = {control.element: control for control in turns}
    tried: set[Element] = set()
    for control, turn in turns.items():
        if turn is not Turn.NUMBER:
            continue
        for around in islice(control.element.iterancestors(), 4):
            if around in tried or around.tag in ("tbody", "table"):
                break
            entries = _entries(page, around, by_element, turns)
            if sum(number is not None for number, _, _ in entries) > 1:
                tried.add(around)
                if row := _numbers(page, around, entries):
                    yield row
                break
            if len(around) > 8:
                tried.add(around)
                break


_Entry = tuple[int | None, Element, Control | None]  # a gap has no number


def _entries(
    page: Page, around: Element, controls: Mapping[Element, Control], turns: Mapping[Control, Turn]
) -> list[_Entry]:
    """The numbers inside an element, in order, and the gaps that can be pressed."""
    entries: list[_Entry] = []
    waiting: list[tuple[Element, str | None]] = [(around, None)]
    for _ in range(_MOST_ELEMENTS):
        if not waiting:
            break
        element, text = waiting.pop()
        if text is not None:
            words = text.replace("|", " ").rpartition(":")[2].split()
            if not any(character.isalpha() for word in words for character in word):
                numbers = (number for number in map(number_in, words) if number is not None)
                entries += ((number, element, None) for number in numbers)
        elif element in controls and element is not around:
            control = controls[element]
            if turns[control] in (Turn.NUMBER, Turn.GAP):
                entries.append((_number_on(control), element, control))
        elif page.visible(element) and element.tag != "select":
            for child in reversed(element):
                waiting += ((element, child.tail or ""), (child, None))
            waiting.append((element, element.text or ""))
    return entries


def _number_on(control: Control) -> int | None:
    return next((n for n in map(number_in, control.names) if n is not None), None)


def _numbers(page: Page, around: Element, entries: list[_Entry]) -> Numbers | None:
    entries = _longest_rise(entries)
    shown = [number for number, _, _ in entries if number is not None]
    links = {n: control for n, _, control in entries if n is not None and control is not None}
    if not links or not any(b - a == 1 for a, b in pairwise(shown)):
        return None
    addresses = [link.url for link in links.values() if link.url]
    paged = any(turns_by_address(page.url, address) for address in addresses)
    if not (paged or is_named_pager(around)) and not _is_plain_pager(entries, shown):
        return None
    current = _current(page, entries)
    start = next((i for i, e in enumerate(entries) if e[0] == current), 1)
    gap = next((control for number, _, control in entries[start:] if number is None), None)
    return Numbers(around, links, shown, current, gap)


def _longest_rise(entries: list[_Entry]) -> list[_Entry]:
    """A total or a page size may stand beside the numbers."""
    runs: list[list[_Entry]] = [[]]
    highest = -1
    for entry in entries:
        if entry[0] is not None:
            if entry[0] <= highest:
                runs.append([])
            highest = entry[0]
        runs[-1].append(entry)
    return max(runs, key=len)


def _is_plain_pager(entries: list[_Entry], shown: list[int]) -> bool:
    """Years, footnotes and the days of a week are numbers in a row too."""
    hrefs = [control.href or "" for _, _, control in entries if control]
    if shown[0] > 1900 or any(re.match(r"#(?!p)\D+\d", href) for href in hrefs):
        return False
    cell = next(entries[0][1].iterancestors("tr"), None)
    return (
        cell is None
        or len(cell) != 7
        or not any(len(r) == 7 for r in (cell.getnext(), cell.getprevious()) if r is not None)
    )


def _current(page: Page, entries: list[_Entry]) -> int | None:
    """The one number that is marked, cannot be pressed, or leads to this very page."""
    numbered = [entry for entry in entries if entry[0] is not None]
    here = urls.canonical(page.url)
    for marked in (
        [n for n, element, _ in numbered if _is_marked(element)],
        [n for n, _, control in numbered if control is None or control.disabled],
        [
            n
            for n, _, control in numbered
            if control and control.url and urls.canonical(control.url) == here
        ],
        [n for n, element, _ in numbered if next(element.iter("b", "strong"), None) is not None],
    ):
        if len(marked) == 1 or (len(marked) == 2 and marked[1] == numbered[-1][0]):
            return marked[0]
    return None


def _is_marked(element: Element) -> bool:
    parent = element.getparent()
    return any(
        part.get("aria-current", "false") != "false"
        or "true" in (part.get("aria-selected"), part.get("aria-pressed"))
        or _CURRENT_NAME.search(name_of(part))
        for part in ([element, parent] if parent is not None and len(parent) == 1 else [element])
    )


def turns_by_address(here: str, there: str) -> bool:
    """Whether two addresses differ by a page number, an offset or a cursor."""
    old, new = urlsplit(here), urlsplit(there)
    if old.path.rstrip("/") == new.path.rstrip("/"):
        changed = set(parse_qsl(new.query)) - set(parse_qsl(old.query))
        if any(_PAGE_PARAMETER.fullmatch(name) or (name, v) == ("p", "2") for name, v in changed):
            return True
    stems = [_PAGE_IN_PATH.sub("", f"{u.path}#{u.fragment}") for u in (old, new)]
    same = len({re.sub(r"\.\w+#|index|[\W_]", "", stem) for stem in stems}) == 1
    return same and _PAGE_IN_PATH.findall(here) != _PAGE_IN_PATH.findall(there)
