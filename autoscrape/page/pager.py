"""The control that brings the next page of a list, and the pager around it."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from autoscrape.page import addresses, urls
from autoscrape.page.controls import Control, Wording, controls
from autoscrape.page.furniture import is_dormant, name_of, outwards
from autoscrape.page.numbering import Numbers, is_named_pager, number_rows
from autoscrape.page.page import Element, Page, once
from autoscrape.page.records import main_listing, record_elements, shows_results
from autoscrape.page.statements import statements
from autoscrape.page.turns import Turn, turn_in, turn_of

_WIDGET_NAME = re.compile(
    r"carousel|slider|slideshow|\bslides?\b|swiper|slick|\bowl\b|lightbox|picker|flatpickr"
    r"|\bcalendar\b|\bwizard\b|breadcrumb|\btabs? (?:scroll|nav|header)"
)
_FILTERS_NAME = re.compile(r"\b(?:facets?|filters?|sidebar)$")
_FORWARD = (Turn.NEXT, Turn.ARROW, Turn.DOUBLE_ARROW, Turn.MORE)  # the surest first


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


def next_link(page: Page) -> Control | None:
    """The same, but never one of the page numbers: only a control that itself means "next"."""
    numbers = set(_by_number(page, None))
    return next((c for c in _ways_forward(page, None) if c not in numbers), None)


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
            and _stays_in_list(page, control)
            and not _is_per_record(page, control)
            and (turn is not Turn.BACK or control.text.lower() != "back")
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
    turns = {c: turn for c in controls(page) if (turn := turn_of(c)) and _is_offered(page, c)}
    # A clickable wrapper and the link inside it are one control.
    wrappers = {e for control in turns for e in islice(control.element.iterancestors(), 2)}
    native = ("a", "button")
    return {c: t for c, t in turns.items() if c.element not in wrappers or c.element.tag in native}


def _is_offered(page: Page, control: Control) -> bool:
    """Whether it is in sight, and no part of a carousel, a date picker or the like."""
    around = [e for e in outwards(control.element, 5) if e.tag not in ("body", "html", "main")]
    return (
        control.visible
        and not any(is_dormant(page, e) for e in around[:2])
        and not any(
            _WIDGET_NAME.search(name_of(e)) or e.get("aria-roledescription") == "carousel"
            for e in around
        )
    )


@once
def _number_rows(page: Page) -> list[Numbers]:
    """Not the small pagers beside a forum's threads, which turn the pages of other lists."""
    rows = number_rows(page, _turns(page))
    return [row for row in rows if _is_own(page, row) or not _in_record(page, row.element)]


def _is_own(page: Page, row: Numbers) -> bool:
    """A record's id and the counts beside it can look like "7 8", but lead to no other page."""
    paged = (addresses.turns_by_address(page.url, c.url) for c in row.links.values() if c.url)
    return row.current is not None and (any(paged) or len(row.links) > 2)


def _in_record(page: Page, element: Element) -> bool:
    return not record_elements(page).isdisjoint((element, *element.iterancestors()))


def _ways_forward(page: Page, current: int | None) -> Iterator[Control]:
    """The candidates, best first."""
    turns = _turns(page)
    forward = [c for c, turn in turns.items() if turn in _FORWARD and _turns_pages(page, c, turn)]
    by_number = list(_by_number(page, current))
    targets = {control.url for control in by_number} - {None}
    for control in sorted(
        (control for control in forward if _leads_on(page, control)),
        key=lambda c: (c.url not in targets, not _in_pager(page, c), _FORWARD.index(turns[c])),
    ):
        # Beside numbers, "»" as often leads to the last page, or ten pages on.
        sure = turns[control] is not Turn.DOUBLE_ARROW and _in_pager(page, control)
        if sure or control.url in targets or not by_number:
            yield control
    yield from by_number
    if not any(_in_pager(page, control) for control in forward):
        yield from _unlabelled(page)
        sequels = (c for c, turn in turns.items() if turn is Turn.SEQUEL and _leads_on(page, c))
        yield from (control for control in sequels if not _is_result_page(page))


def _is_result_page(page: Page) -> bool:
    listing = main_listing(page)
    return bool(listing and listing.headers) or statements(page).total is not None


def _by_number(page: Page, hint: int | None) -> Iterator[Control]:
    for row in _number_rows(page):
        unmarked_start = 1 if row.shown[0] == 2 else None
        current = row.current or statements(page).page or hint or unmarked_start
        control = row.after(current) if current else None
        if control and not control.disabled:
            yield control


def _unlabelled(page: Page) -> Iterator[Control]:
    """Controls whose words or pictures say nothing we know, but whose address or place does."""
    blank = []
    for control in controls(page):
        if addresses.has_page_number(control.href or "") and control not in _turns(page):
            onward = control.url and addresses.is_following_page(page.url, control.url)
            if onward and _is_offered(page, control) and not control.disabled:
                yield control
        elif not control.text and not control.name and is_named_pager(control.element):
            blank.append(control)
    # Previous and next, with or without first and last.
    if len(blank) in (2, 4) and not _number_rows(page) and blank[0] not in _turns(page):
        control = blank[len(blank) // 2]
        if _is_offered(page, control) and _leads_on(page, control):
            yield control
    for link in page.tree.iter("link"):
        if link.get("rel", "").lower() == "next":
            control = Control(page, link)
            if control.url and addresses.turns_by_address(page.url, control.url):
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


def _turns_pages(page: Page, control: Control, turn: Turn) -> bool:
    """Arrows and "show more" have many uses, so they need a list or a pager to belong to."""
    if turn is Turn.NEXT:
        return not _is_per_record(page, control)
    if turn is Turn.MORE:
        return _extends_list(page, control) and not _is_per_record(page, control)
    if turn is Turn.DOUBLE_ARROW and _turns_beside(page, control) & {Turn.NEXT, Turn.ARROW}:
        return False
    paired = Turn.BACK in _turns_beside(page, control)
    belongs = _in_pager(page, control) or (paired and bool(control.url or shows_results(page)))
    return belongs and not _is_per_record(page, control)


def _is_per_record(page: Page, control: Control) -> bool:
    """A pager above and below a list makes two alike; records make more, or make a table."""
    if _by_numbers(page, control) or not _in_record(page, control.element):
        return False
    listing = main_listing(page)
    alike = _tally(page)[_turns(page).get(control)]
    return alike > 2 or bool(listing and listing.headers) or not _in_pager(page, control)


@once
def _tally(page: Page) -> Counter[Turn | None]:
    return Counter(_turns(page).values())


def _turns_beside(page: Page, control: Control) -> set[Turn | None]:
    """What else the smallest group around a control offers; greyed-out arrows are mere text."""
    for around in outwards(control.element, 3)[1:]:
        parts = list(islice(around.iter(), 100))
        texts = (text.strip() for e in parts for text in (e.text, e.tail) if text)
        found = {turn_in(text) for text in texts if 0 < len(text) < 30}
        found.update(_element_turns(page).get(part) for part in parts)
        if found - {None, _turns(page)[control]}:
            return found
    return set()


@once
def _element_turns(page: Page) -> dict[Element, Turn]:
    return {control.element: turn for control, turn in _turns(page).items()}


def _by_numbers(page: Page, control: Control) -> bool:
    near = set(islice(control.element.iterancestors(), 3))
    return any(not near.isdisjoint(outwards(row.element, 1)) for row in _number_rows(page))


def _in_pager(page: Page, control: Control) -> bool:
    if control.url and addresses.turns_by_address(page.url, control.url):
        return True
    if _by_numbers(page, control) or is_named_pager(control.element):
        return True
    return control.url is None and _states_position(page)


def _states_position(page: Page) -> bool:
    return statements(page).page is not None or statements(page).first is not None


def _extends_list(page: Page, control: Control) -> bool:
    """Whether a "show more" follows the main listing, instead of a facet or a paragraph."""
    if control.url:
        return _is_same_list(page, control.url)
    listing = main_listing(page)
    if listing is None or control.element.get("aria-expanded"):
        return False
    around = outwards(control.element, 4)
    if any(e.tag == "aside" or _FILTERS_NAME.search(name_of(e)) for e in around):
        return False
    last = listing.records[-1].elements[-1]
    return any(not set(around).isdisjoint(e.itersiblings()) for e in outwards(last, 6))


def _stays_in_list(page: Page, control: Control) -> bool:
    if _by_numbers(page, control):
        return True
    if control.url is None:
        return main_listing(page) is not None
    return _is_same_list(page, control.url)


def _is_same_list(page: Page, there: str) -> bool:
    """A list may count its pages under any name, but an id names another record."""
    if addresses.turns_by_address(page.url, there):
        return True
    changed = addresses.changed_parameters(page.url, there)
    if any(not name.lower().endswith("id") for name, _ in changed):
        return shows_results(page) or _states_position(page)
    if not addresses.differ_by_numbers(page.url, there):
        return False
    counted = re.search(r"[/_-]\d{1,3}(?:/|\.\w+)?(?:\?|$)", there)
    return _states_position(page) or (counted is not None and shows_results(page))


def _worded(page: Page, wording: Wording, current: int | None) -> Control | None:
    """Exact before partial. A disabled or absent "Next" never passes to a record named like it."""
    named = [c for c in controls(page) if wording.is_in(c.names) and _is_offered(page, c)]
    if not named:
        return None
    exact = [control for control in named if wording.is_all_of(control.names)]
    detected = next((c for c in _ways_forward(page, current) if wording.is_in(c.names)), None)
    if detected and (not exact or detected in exact):
        return detected
    if not exact and turn_in(wording.typed) is not None:
        named = [c for c in named if c in _turns(page) or (c.url and _is_same_list(page, c.url))]
    choices = [c for c in exact or named if not _is_per_record(page, c)]
    best = min(choices, key=lambda control: not _in_pager(page, control), default=None)
    return best if best and _leads_on(page, best) else detected
