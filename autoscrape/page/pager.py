"""The control that brings the next page of a list, and the pager around it."""

import re
from collections.abc import Iterator
from itertools import islice
from urllib.parse import parse_qsl, urlsplit

from autoscrape.page import urls
from autoscrape.page.controls import Control, Wording, controls
from autoscrape.page.furniture import name_of
from autoscrape.page.numbering import Numbers, is_named_pager, number_rows, turns_by_address
from autoscrape.page.page import Element, Page, once
from autoscrape.page.records import main_listing, record_elements, shows_results
from autoscrape.page.statements import statements
from autoscrape.page.turns import Turn, turn_in, turn_of

_WIDGET_NAME = re.compile(
    r"carousel|slider|slideshow|\bslides?\b|swiper|slick|\bowl\b|lightbox|picker|flatpickr"
    r"|\bcalendar\b|\bwizard\b|breadcrumb|\btabs?\b (?:scroll|nav|header)"
)
_FORWARD = (Turn.NEXT, Turn.ARROW, Turn.DOUBLE_ARROW, Turn.MORE)


def next_control(
    page: Page, wording: Wording | None = None, current: int | None = None
) -> Control | None:
    """What to press for the next page, if there is one.

    `wording` is the user's name for it. `current` is the number of this page, for a pager that
    does not mark it.
    """
    if wording is not None:
        return _worded(page, wording, current)
    return next(_ways_forward(page, current), None)


def next_in_list(page: Page, wording: Wording | None = None) -> Control | None:
    """The same, unless it leads to another document, such as the next chapter or article."""
    if wording is not None:
        control = _worded(page, wording, None)
        return control if control and _stays_in_list(page, control) else None
    return next((c for c in _ways_forward(page, None) if _stays_in_list(page, c)), None)


@once
def pager_links(page: Page) -> list[Control]:
    """Every control of the page's pagers: numbers, gaps, first, previous, next and last."""
    numbered = {link for row in _number_rows(page) for link in row.links.values()}
    return [
        control
        for control, turn in _turns(page).items()
        if control in numbered
        or (
            turn is not Turn.NUMBER
            and not _in_record(page, control.element)
            and _stays_in_list(page, control)
        )
    ]


def current_page(page: Page) -> int | None:
    marked = (row.current for row in _number_rows(page) if row.current is not None)
    return next(marked, None) or statements(page).page


def last_page(page: Page) -> int | None:
    """The number of the last page, where the pager shows it and not just a window."""
    if statements(page).pages:
        return statements(page).pages
    for row in _number_rows(page):
        *_, before, highest = row.shown
        if highest - before > 1 and not page.text_of(row.element).endswith(("...", "…")):
            return highest
        if highest == row.current and next_control(page) is None:
            return highest
    return None


@once
def _turns(page: Page) -> dict[Control, Turn]:
    """The visible controls that look like part of a pager, disabled ones included."""
    turns = {
        control: turn
        for control in controls(page)
        if (turn := turn_of(control)) and control.visible and not _in_widget(control.element)
    }
    # A clickable wrapper and the link inside it are one control.
    wrappers = {e for control in turns for e in islice(control.element.iterancestors(), 2)}
    native = ("a", "button")
    return {c: t for c, t in turns.items() if c.element not in wrappers or c.element.tag in native}


def _in_widget(element: Element) -> bool:
    return any(
        _WIDGET_NAME.search(name_of(e)) or e.get("aria-roledescription") == "carousel"
        for e in (element, *islice(element.iterancestors(), 5))
        if e.tag not in ("body", "html", "main")
    )


def _in_record(page: Page, element: Element) -> bool:
    return not record_elements(page).isdisjoint((element, *element.iterancestors()))


@once
def _number_rows(page: Page) -> list[Numbers]:
    """Not the small pagers beside a forum's threads, which turn the pages of other lists."""
    rows = number_rows(page, _turns(page))
    return [row for row in rows if row.current is not None or not _in_record(page, row.element)]


def _ways_forward(page: Page, current: int | None) -> Iterator[Control]:
    """The candidates, best first."""
    turns = _turns(page)
    forward = [c for c, turn in turns.items() if turn in _FORWARD and _is_pagers(page, c, turn)]
    usable = [control for control in forward if _leads_on(page, control)]
    by_number = list(_by_number(page, current))
    targets = {control.url for control in by_number} - {None}
    usable.sort(
        key=lambda c: (c.url not in targets, not _in_pager(page, c), _FORWARD.index(turns[c]))
    )
    # Beside numbers, "next" and "»" sometimes skip to the next ten pages.
    skipping = [
        c for c in usable if targets and c.url not in targets and turns[c] is Turn.DOUBLE_ARROW
    ]
    yield from (c for c in usable if c not in skipping and (_in_pager(page, c) or not by_number))
    yield from by_number
    for link in page.tree.iter("link"):
        if link.get("rel", "").lower() == "next" and len(usable) == len(forward):
            control = Control(page, link)
            if control.url and turns_by_address(page.url, control.url):
                yield control


def _by_number(page: Page, hint: int | None) -> Iterator[Control]:
    for row in _number_rows(page):
        unmarked_start = 1 if row.shown[0] == 2 else None
        current = row.current or statements(page).page or hint or unmarked_start
        control = row.after(current) if current else None
        if control and not control.disabled:
            yield control


def _leads_on(page: Page, control: Control) -> bool:
    """A last page may keep its "next" as a link to itself, or to an earlier page."""
    if control.disabled:
        return False
    if control.url is None or "onclick" in control.element.attrib:
        return True
    behind = {page.url} | {
        link.url
        for row in _number_rows(page)
        for number, link in row.links.items()
        if row.current and number <= row.current and link.url
    }
    return urls.canonical(control.url) not in set(map(urls.canonical, behind))


def _is_pagers(page: Page, control: Control, turn: Turn) -> bool:
    """Arrows and "show more" have many uses, so they need a list or a pager to belong to."""
    if _is_per_record(page, control):
        return False
    if turn is Turn.NEXT:
        return True
    if turn is Turn.MORE:
        return _extends_list(page, control)
    if turn is Turn.DOUBLE_ARROW and _beside_single_arrow(page, control):
        return False
    return _in_pager(page, control) or (
        shows_results(page) and any(map(_is_back, _labels_beside(page, control)))
    )


def _is_back(label: str) -> bool:
    return turn_in(label) is Turn.BACK


def _is_per_record(page: Page, control: Control) -> bool:
    return not _by_numbers(page, control) and _in_record(page, control.element)


def _labels_beside(page: Page, control: Control) -> list[str]:
    """The texts of the smallest group around a control; greyed-out arrows are mere text."""
    for around in islice(control.element.iterancestors(), 3):
        texts = islice(around.itertext(), 100)
        labels = [label for text in texts if (label := str(text).strip())]
        if len(labels) > 1:
            return [label for label in labels if len(label) < 30]
    return []


def _beside_single_arrow(page: Page, control: Control) -> bool:
    single = (Turn.NEXT, Turn.ARROW)
    near = set(islice(control.element.iterancestors(), 2))
    return any(turn_in(label) in single for label in _labels_beside(page, control)) or any(
        turn in single and not near.isdisjoint(islice(other.element.iterancestors(), 2))
        for other, turn in _turns(page).items()
    )


def _by_numbers(page: Page, control: Control) -> bool:
    near = set(islice(control.element.iterancestors(), 3))
    return any(row.element in near or row.element.getparent() in near for row in _number_rows(page))


def _in_pager(page: Page, control: Control) -> bool:
    if control.url and turns_by_address(page.url, control.url):
        return True
    if _by_numbers(page, control) or is_named_pager(control.element):
        return True
    return control.url is None and _states_position(page)


def _states_position(page: Page) -> bool:
    return statements(page).page is not None or statements(page).first is not None


def _extends_list(page: Page, control: Control) -> bool:
    """Whether a "show more" follows the main listing, instead of a facet or a paragraph."""
    if control.url:
        return turns_by_address(page.url, control.url) or _same_list_address(page, control.url)
    listing = main_listing(page)
    if listing is None or control.element.get("aria-expanded"):
        return False
    around = [control.element, *control.element.iterancestors()]
    if any(
        e.tag == "aside" or re.search(r"\b(?:facets?|filters?|sidebar)$", name_of(e))
        for e in around[:4]
    ):
        return False
    last = listing.records[-1].elements[-1]
    for branch in (last, *islice(last.iterancestors(), 6)):
        if not set(around[:5]).isdisjoint(branch.itersiblings()):
            return True
    return False


def _stays_in_list(page: Page, control: Control) -> bool:
    if control.url is None:
        return _by_numbers(page, control) or main_listing(page) is not None
    return (
        turns_by_address(page.url, control.url)
        or _by_numbers(page, control)
        or _same_list_address(page, control.url)
        or (_differs_by_number(page.url, control.url) and _states_position(page))
    )


def _differs_by_number(here: str, there: str) -> bool:
    return len({re.sub(r"[\W\d_]", "", url) for url in (here, there)}) == 1


def _same_list_address(page: Page, there: str) -> bool:
    """A list may count its pages under any name, but an id names another record."""
    old, new = urlsplit(page.url), urlsplit(there)
    changed = set(parse_qsl(new.query)) - set(parse_qsl(old.query))
    by_query = old.path == new.path and any(not name.lower().endswith("id") for name, _ in changed)
    by_path = re.search(r"[/_-]\d{1,3}(?:/|\.\w+)?$", new.path) and _differs_by_number(
        page.url, there
    )
    return bool(by_query or by_path) and shows_results(page)


def _worded(page: Page, wording: Wording, current: int | None) -> Control | None:
    """Exact before partial. A disabled or absent "Next" never passes to a record named like it."""
    named = [c for c in controls(page) if wording.is_in(c.names) and c.visible]
    detected = [c for c in _ways_forward(page, current) if c in named] if named else []
    exact = [control for control in named if wording.is_all_of(control.names)]
    if detected and (not exact or detected[0] in exact):
        return detected[0]
    outside = [
        c for c in exact or named if not _in_widget(c.element) and not _in_record(page, c.element)
    ]
    if not exact and turn_in(wording.typed) is not None:
        outside = [c for c in outside if c in _turns(page) or _in_pager(page, c)]
    outside.sort(key=lambda control: (control not in detected, not _in_pager(page, control)))
    return outside[0] if outside and _leads_on(page, outside[0]) else None
