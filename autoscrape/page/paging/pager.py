"""The control that brings the next page of a list, and the pager around it."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from autoscrape.page import urls
from autoscrape.page.controls import Control, Wording, controls, input_type
from autoscrape.page.forms import labels
from autoscrape.page.forms.native import chosen_options
from autoscrape.page.furniture import name_of, outwards
from autoscrape.page.lists.listing import main_listing, shows_results
from autoscrape.page.notices.statements import statements
from autoscrape.page.page import Page, once
from autoscrape.page.paging import addresses
from autoscrape.page.paging.numbering import is_named_pager
from autoscrape.page.paging.pager_parts import pager_parts
from autoscrape.page.paging.turns import Turn, number_in, turn_in
from autoscrape.page.recurring import controls_that
from autoscrape.text.phrases import PAGE_WORDS, Phrases

_FILTERS_NAME = re.compile(r"(?<!with )(?<!has )(?<!no )\b(?:facets?|filters?|sidebar)$")
_ENDS_IN_COUNTER = re.compile(r"[/_-]\d{1,3}(?:/|\.\w+)?(?:\?|$)")
_PAGE_WORD = Phrases(rf"(?<!per )(?<!per_)(?:{PAGE_WORDS})(?!.?size)")
_TOOL_NAME = re.compile(r"print|export|download|pdf|xls|csv|help|mail|share|delete|log.?o", re.I)
_SHOW_ALL = Phrases(
    r"\W*(?:(?:show|view|see|display|list) all|all(?= res| rec)|alle(?: \w+)? (?:anzeigen|zeigen)"
    r"|tout (?:afficher|voir)|(?:afficher|voir) tou[st](?: les)?|(?:mostra|vedi) tutt[ioe](?: i)?"
    r"|(?:ver|mostrar) tod[oa]s?(?: l?[oa]s)?|toon alles?|alles? (?:\w+ )?tonen|pokaz wszystkie"
    r"|visa alla|vis alle|показать все)"
    r"(?: (?:res\w+|risultati|rec\w+|regist\w+|rows|matches|entries|items|hits))?\W*"
)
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
    """As `next_control`, but only a control that itself means "next": never a page number."""
    turns = pager_parts(page).turns
    ways = _ways_forward(page, None)
    worded = (c for c in ways if turns.get(c) not in (Turn.NUMBER, Turn.GAP, Turn.BACK))
    return next((control for control in worded if control.element.tag != "option"), None)


def next_in_list(page: Page, wording: Wording | None = None) -> Control | None:
    """As `next_control`, unless it leads to another document, such as the next chapter."""
    if wording is not None:
        control = _worded(page, wording, None)
        return control if control and _stays_in_list(control) else None
    return next(ways_in_lists(page), None)


def ways_in_lists(page: Page) -> Iterator[Control]:
    """Every control that would turn a page of one of its lists, the surest first."""
    return filter(_stays_in_list, _ways_forward(page, None, _stays_in_list))


def show_all_link(page: Page) -> Control | None:
    """A link after a shortened list that brings the whole of the same search."""
    # With no query to keep, "Show all" may as well mean the whole database.
    if "?" not in page.url:
        return None
    parts = pager_parts(page)
    for control in controls(page):
        words = control.text.partition(" (")[0]
        if len(words) < 30 and _SHOW_ALL.are_all_of(words) and control.url:
            keeps = addresses.keeps_search(page.url, control.url)
            adds = keeps and addresses.changed_parameters(page.url, control.url)
            offered = adds and parts.is_offered(control) and not parts.in_record(control.element)
            if offered and not _is_in_filters(control) and _follows_list(control):
                return control
    return None


@once
def pager_links(page: Page) -> list[Control]:
    """Every control of the page's pagers: numbers, gaps, first, previous, next and last."""
    parts = pager_parts(page)
    numbered = {link for row in parts.numbers for link in row.links.values()}
    return [
        control
        for control, turn in parts.turns.items()
        if control in numbered
        or (
            turn is not Turn.NUMBER and _stays_in_list(control) and not parts.is_per_record(control)
        )
    ]


def highest_page(page: Page) -> int:
    """The highest page number that the pager links to."""
    return max((max(row.links) for row in pager_parts(page).numbers), default=0)


def current_page(page: Page) -> int | None:
    marked = (row.current for row in pager_parts(page).numbers if row.current is not None)
    return next(marked, None) or statements(page).page


def _ways_forward(
    page: Page, current: int | None, wanted: Callable[[Control], bool] = bool
) -> Iterator[Control]:
    """The candidates, best first. Arrows and words that are not `wanted` are spared the tests."""
    parts = pager_parts(page)
    turns = parts.turns
    forward = [
        c for c, turn in turns.items() if turn in _FORWARD and wanted(c) and _turns_pages(c, turn)
    ]
    in_pager = set(filter(parts.in_pager, forward))
    by_number = list(_by_number(page, current))
    targets = {control.url for control in by_number} - {None}
    forward.sort(key=lambda c: (c.url not in targets, c not in in_pager, _FORWARD.index(turns[c])))
    for control in filter(_leads_on, forward):
        # Beside numbers, "»" as often leads to the last page, or ten pages on.
        sure = control in in_pager and turns[control] is not Turn.DOUBLE_ARROW
        if sure and by_number and _leaps(control, by_number[0]):
            yield by_number[0]
        if sure or control.url in targets or not by_number:
            yield control
    if targets and not in_pager:
        twins = (c for c in controls(page) if c not in turns and c.href and parts.by_numbers(c))
        yield from (c for c in twins if c.url in targets and parts.is_offered(c))
    yield from by_number
    if not in_pager:
        yield from _by_address(page)
        yield from _by_place(page)
        yield from _by_drop_down(page)
        sequels = (
            c for c, turn in turns.items() if turn is Turn.SEQUEL and wanted(c) and _leads_on(c)
        )
        yield from (control for control in sequels if not _is_result_page(page))


def _leaps(onward: Control, number: Control) -> bool:
    """Some pagers' "Next" brings the next ten page numbers, and would skip the pages between."""
    one, other = (f"{c.href} {c.element.get('onclick')}" for c in (onward, number))
    return one != other and addresses.differ_by_numbers(one, other)


def _by_number(page: Page, hint: int | None) -> Iterator[Control]:
    for row in pager_parts(page).numbers:
        unmarked_start = 1 if row.shown[0] == 2 else None
        current = row.current or statements(page).page or hint or unmarked_start
        control = row.after(current) if current else None
        if control and not control.disabled:
            yield control


def _by_address(page: Page) -> Iterator[Control]:
    """A link to the following page number in any words, even a blog's "Previous entries"."""
    parts = pager_parts(page)
    for control in controls(page):
        url = addresses.has_page_number(control.href or "") and control.url
        if not url or parts.turns.get(control) not in (None, Turn.BACK, Turn.ARROW):
            continue
        listing = main_listing(page)
        follows = listing and (
            addresses.is_following_page(page.url, url)
            or addresses.counts_on(page.url, url, len(listing.records))
        )
        offered = follows and parts.is_offered(control) and not control.disabled
        if offered and not parts.in_record(control.element):
            yield control
    for link in page.tree.iter("link"):
        if link.get("rel", "").lower() == "next":
            control = Control(page, link)
            if control.url and addresses.turns_by_address(page.url, control.url):
                yield control


def _by_place(page: Page) -> Iterator[Control]:
    """A pager of bare pictures has previous and next, with or without first and last."""
    parts = pager_parts(page)
    unnamed = [c for c in controls_that(page, _is_unnamed) if c not in parts.turns]
    blank = [control for control in unnamed if is_named_pager(control.element)]
    place = len(blank) // 2 if len(blank) in (2, 4) else None
    if unnamed and not blank and (said := statements(page)).page and said.page < (said.pages or 0):
        blank = [c for c in unnamed if _follows_list(c) and not _is_tool(c)]
        place = None if len(blank) not in (1, 2, 4) else 0 if said.page == 1 else len(blank) // 2
    if place is not None and not parts.numbers:
        control = blank[place]
        if parts.is_offered(control) and _leads_on(control):
            yield control


def _is_unnamed(control: Control) -> bool:
    return not (control.text or control.name)


def _is_tool(control: Control) -> bool:
    marks = " ".join(str(value) for part in control.element.iter() for value in part.values())
    return control.url is not None or _TOOL_NAME.search(marks) is not None


def _by_drop_down(page: Page) -> Iterator[Control]:
    """The option after the chosen one, in a list of the pages 1, 2, 3 and so on."""
    for menu in filter(page.visible, page.tree.iter("select")):
        options = list(menu.iter("option"))
        numbers = (number_in(page.text_of(option).partition(" of ")[0]) for option in options)
        if all(number == place for place, number in enumerate(numbers, 1)):
            words = f"{name_of(menu)} {menu.get('name')} {labels.before(page, menu)}"
            if _PAGE_WORD.are_in(words) and main_listing(page):
                for chosen in chosen_options(menu):
                    yield from (Control(page, e) for e in options[options.index(chosen) + 1 :][:1])


def _is_result_page(page: Page) -> bool:
    listing = main_listing(page)
    return bool(listing and listing.headers) or statements(page).total is not None


def _leads_on(control: Control) -> bool:
    """A last page may keep its "next" as a link to itself, or to an earlier page."""
    if control.disabled:
        return False
    if control.url is None or "onclick" in control.element.attrib:
        return True
    behind = {control.page.url} | {
        link.url
        for row in pager_parts(control.page).numbers
        for number, link in row.links.items()
        if row.current and number <= row.current and link.url
    }
    return urls.canonical(control.url) not in set(map(urls.canonical, behind))


def _turns_pages(control: Control, turn: Turn) -> bool:
    """Arrows and "show more" have many uses, so they need a list or a pager to belong to."""
    parts = pager_parts(control.page)
    if parts.is_per_record(control):
        return False
    if turn is Turn.NEXT:
        if _opens_chapter(control) or _names_sequel(control):
            return False
        return not _submits_other_form(control) or parts.in_pager(control)
    if turn is Turn.MORE:
        return _extends_list(control)
    beside = parts.turns_beside(control)
    if turn is Turn.DOUBLE_ARROW and beside & {Turn.NEXT, Turn.ARROW}:
        return False
    paired = Turn.BACK in beside and bool(control.url or shows_results(control.page))
    return paired or parts.in_pager(control) or _is_by_page_number(control)


def _opens_chapter(control: Control) -> bool:
    """A manual's "Next" leads to a page that it also links to by title, as in its contents."""
    if control.url is None or _stays_in_list(control):
        return False
    parts, title = pager_parts(control.page), control.element.get("title", "").strip()
    twins = (c for c in controls(control.page) if c.href == control.href and c not in parts.turns)
    return any(parts.in_record(twin.element) or (title and title in twin.text) for twin in twins)


def _names_sequel(control: Control) -> bool:
    """A guide marks "Next: How to apply" as next, also on the page that has its table."""
    word, _, title = control.text.partition(": ")
    is_titled = bool(control.url and title) and turn_in(word) is Turn.NEXT
    return is_titled and not _stays_in_list(control) and _is_result_page(control.page)


def _is_by_page_number(control: Control) -> bool:
    """As in "Page 1 ›", after the list."""
    before = labels.before(control.page, control.element)
    return not before.isdecimal() and turn_in(before) is Turn.NUMBER and _follows_list(control)


def _submits_other_form(control: Control) -> bool:
    """The "Next" of a questionnaire or an order sends what its form holds."""
    form = next(control.element.iterancestors("form"), None)
    if form is None or control.element.tag not in ("input", "button"):
        return False
    listing = main_listing(control.page)
    if listing and form in (listing.place, *listing.place.iterancestors()):
        return False
    fields = form.iter("input", "textarea")
    return any(input_type(field) in ("text", "email", "radio", "password") for field in fields)


def _extends_list(control: Control) -> bool:
    """Whether a "show more" follows the main listing, instead of a facet or a paragraph."""
    if control.url:
        # "Show all 900" may mean the whole database.
        page, figures = control.page, re.sub(r"\D", "", control.text)
        same = figures == str(statements(page).total) or addresses.keeps_search(
            page.url, control.url
        )
        return (same or " all" not in f" {control.text.lower()}") and _is_same_list(
            page, control.url
        )
    if _is_in_filters(control) or control.element.get("aria-expanded"):
        return False
    return _follows_list(control)


def _is_in_filters(control: Control) -> bool:
    around = outwards(control.element, 4)
    return any(e.tag == "aside" or _FILTERS_NAME.search(name_of(e)) for e in around)


def _follows_list(control: Control) -> bool:
    listing = main_listing(control.page)
    if listing is None:
        return False
    last = listing.records[-1]
    branches = outwards(last.elements[-1] if last.cut_from is None else last.cut_from, 6)
    around = set(outwards(control.element, 4))
    return any(not around.isdisjoint(islice(e.itersiblings(), 8)) for e in branches)


def _stays_in_list(control: Control) -> bool:
    parts = pager_parts(control.page)
    if control.url is None:
        return parts.in_pager(control) or _follows_list(control)
    return parts.by_numbers(control) or _is_same_list(control.page, control.url)


def _is_same_list(page: Page, there: str) -> bool:
    """A list may count its pages under any name, but an id names another record."""
    if addresses.turns_by_address(page.url, there):
        return True
    if addresses.differ_by_date(page.url, there):
        return False
    changed = addresses.changed_parameters(page.url, there)
    if any(not name.lower().endswith("id") for name, _ in changed):
        return shows_results(page) or pager_parts(page).is_stated
    if not addresses.differ_by_numbers(page.url, there):
        return False
    counted = _ENDS_IN_COUNTER.search(there) is not None and shows_results(page)
    return counted or pager_parts(page).is_stated


def _worded(page: Page, wording: Wording, current: int | None) -> Control | None:
    """Exact before partial. A disabled or absent "Next" never passes to a record named like it."""
    parts = pager_parts(page)
    named = [c for c in controls(page) if wording.is_in(c.names) and parts.is_offered(c)]
    if not named:
        return None
    exact = [control for control in named if wording.is_all_of(control.names)]
    detected = next((c for c in _ways_forward(page, current) if wording.is_in(c.names)), None)
    if detected and (not exact or detected in exact):
        return detected
    if not exact and turn_in(wording.typed) is not None:
        named = [c for c in named if c in parts.turns or (c.url and _is_same_list(page, c.url))]
    choices = [control for control in exact or named if not parts.is_per_record(control)]
    best = min(choices, key=lambda control: not parts.in_pager(control), default=None)
    return best if best and _leads_on(best) else detected
