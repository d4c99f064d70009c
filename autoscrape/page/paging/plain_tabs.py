"""Rows of links that may be tabs, though their markup is that of any menu.

Filters and sort orders look the same, so only their pages can settle it.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from urllib.parse import urlsplit

from autoscrape.page import urls
from autoscrape.page.controls import Control, controls
from autoscrape.page.furniture import is_furniture, outwards
from autoscrape.page.lists.listing import Listing, record_elements
from autoscrape.page.lists.pairs import DIGIT
from autoscrape.page.page import Element, Page, once
from autoscrape.page.paging.addresses import search_in
from autoscrape.page.paging.tabs import (
    LONGEST_NAME,
    MOST_TABS,
    Bar,
    Tab,
    bar_of,
    bars,
    other_parts,
    wrapped,
)
from autoscrape.page.paging.turns import Turn, turn_of
from autoscrape.text.phrases import Phrases, plain

# These give the same records in another order, language or format, or do something with them.
_NO_PART = re.compile(
    r".*(?:sort|order|lang|locale|culture|export|output|format|print|size|currency).*"
    r"|dir(?:ection)?|hl|lng|action|do|cmd|op|task|theme|style|day|week|month|date",
    re.IGNORECASE,
)
_TOOL = Phrases(
    r".*\b(?:save|e-?mail|alerts?|subscribe|rss|atom|feed|csv|xlsx?|excel|pdf|json|xml|english"
    r"|deutsch|francais|espanol|italiano|portugues|nederlands|cymraeg)\b.*"
)
_ADDS_PART = re.compile(
    r"|/[a-z][a-z_-]*/?|[?&](?:\w*(?:view|section)|part|show|display|screen|page)=\w+", re.I
)
# What a visitor may do about a record, as opposed to read about it.
_ERRAND = Phrases(
    r"(?:edit|renew|pay|apply|report|request|watch|follow|flag|claim|order|update|amend|print\w*"
    r"|file a|send|sign|register|contact)\b.*"
)
_ENDS_IN_COUNT = re.compile(r"\d[)\]]?$")
YEAR_LABEL = re.compile(r"(?:FY ?)?(?:19|20)\d\d(?:[-–/]\d{2,4})?(?: \(\d+\))?")


@once
def plain_bars(page: Page) -> list[Bar]:
    """Every short row of links with a query or a count, outside records and marked tabs."""
    held: dict[Element, list[Control]] = defaultdict(list)
    for link in controls(page):
        is_likely = "?" in (link.href or "") or _ENDS_IN_COUNT.search(link.text)
        if is_likely and link.visible and _may_name_part(link):
            holder = wrapped(link.element)[-1].getparent()
            if holder is not None and len(holder) <= 2 * MOST_TABS:
                held[holder].append(link)
    taken = record_elements(page) | {bar.element for bar in bars(page)}
    return [
        bar
        for holder, links in held.items()
        if len(links) <= MOST_TABS
        and taken.isdisjoint((holder, *holder.iterancestors()))
        and not any(link.element in taken for link in links)
        and (bar := bar_of(holder, links, guess_open=False))
    ]


def opened_by_count(bar: Bar, rows: int) -> Bar | None:
    """With the open tab, if each has a count and that one's is the number of the list's rows."""
    if any(tab.count is None for tab in bar.others):
        return None
    if bar.open_count is not None:
        return bar if bar.open_count == rows else None
    current = next((tab for tab in bar.others if tab.count == rows), None)
    others = [tab for tab in bar.others if tab is not current]
    return replace(bar, current=current, others=others) if current and others else None


def varied_links(
    bar: Bar, listing: Listing | None, typed: Sequence[str], settled: Collection[str]
) -> list[Tab]:
    """Those that ask for this list again with one thing changed, which is not among the `settled`.

    After a search they must carry its words, unlike the links of the site's own menu.
    """
    here = bar.others[0].control.page.url
    asked, found = search_in(here), []
    is_beside_table = bool(listing and listing.headers) and not any(
        map(is_furniture, outwards(bar.element, 2))
    )
    for tab in bar.others:
        there = tab.control.url or here
        kept = search_in(there)
        carried = {plain(value) for _, value in kept}
        changed = {name for name, value in kept - asked if plain(value) not in typed}
        old, new = (urlsplit(url).path.rstrip("/") for url in (here, there))
        is_same_path = old == new
        if typed:
            lost = {plain(value) for _, value in asked} - carried
            stays = not carried.isdisjoint(typed) and lost.isdisjoint(typed)
        elif YEAR_LABEL.fullmatch(tab.name) and new.rpartition("/")[0] == old:
            stays = asked <= kept
        else:
            stays = is_same_path and asked <= kept and bool(asked or tab.count or is_beside_table)
        is_one_change = len(changed) == 1 or (not changed and not is_same_path)
        is_free = not any(name in settled or _NO_PART.fullmatch(name) for name in changed)
        if stays and is_one_change and is_free and urls.same_site(here, there):
            found.append(tab)
    return found


def plain_tabs_of_record(page: Page) -> list[Tab]:
    """Links in a row with an open one, each to this record's address with a part's name added."""
    held: dict[Element, list[Control]] = defaultdict(list)
    for link in controls(page) if DIGIT.search(page.url.split("/", 3)[-1]) else ():
        is_own = link.url and link.url.startswith(page.url)
        added = link.url.removeprefix(page.url) if link.url and is_own else None
        if added is not None and _ADDS_PART.fullmatch(added) and link.visible:
            holder = wrapped(link.element)[-1].getparent()
            if holder is not None and _may_name_part(link) and not _ERRAND.are_all_of(link.text):
                held[holder].append(link)
    rows = (bar_of(holder, links, guess_open=False) for holder, links in held.items())
    return [tab for bar in rows if bar and _shows_open_part(bar) for tab in other_parts(bar)]


def _shows_open_part(bar: Bar) -> bool:
    """Words with no link may as well head a record's tools, whose addresses lie below its own."""
    by_query = all("=" in (tab.control.href or "") for tab in bar.others)
    is_open = bar.current is not None or (by_query and bool(bar.open_name) and not bar.is_captioned)
    return is_open and len(bar.others) <= MOST_TABS


def _may_name_part(link: Control) -> bool:
    text, turn = link.text, turn_of(link)
    return (
        1 < len(text) <= LONGEST_NAME
        and (turn is None or (turn is Turn.NUMBER and bool(YEAR_LABEL.fullmatch(text))))
        and "hreflang" not in link.element.attrib
        and next(link.element.iterancestors("th", "thead"), None) is None
        and not _TOOL.are_all_of(text)
    )
