"""The later pages of the other lists on a page. They are exported too, so they must be whole."""

from collections.abc import Callable, Generator
from dataclasses import replace

from autoscrape.jobs.lists.inner import InnerWalk
from autoscrape.jobs.lists.onward import NextFinder, next_in_place
from autoscrape.jobs.lists.paging import ListView
from autoscrape.jobs.visitor import Visitor
from autoscrape.page.page import Page
from autoscrape.records.html.headings import name_of_list
from autoscrape.store.model import FURTHER, MISSING, Advance, Outcome, Reason


def rest_of(
    first: ListView,
    main: ListView,
    position: int,
    visitor: Visitor,
    new_walk: Callable[[NextFinder], InnerWalk],
    reopen: Callable[[], Page],
) -> Generator[Advance, None, str | None]:
    """Save its pages at this `position` among the main list's. Returns what is missing."""
    walked = visitor.memory.setdefault("further lists", set())
    if first.keys in walked:  # it stands beside every search
        return None
    walk = new_walk(next_in_place)
    for _ in walk.pages(first, reopen):
        pass
    yield Advance(
        [
            replace(each, role="result", position=position, facts=each.facts | {FURTHER: True})
            for each in walk.captures
            if each.content is not first.page
        ]
    )
    verdict = walk.verdict
    is_main_count = (first.says.total, first.says.pages) == (main.says.total, main.says.pages)
    is_misjudged = is_main_count and verdict.code in (Reason.SHORT_OF_TOTAL, Reason.SHORT_OF_PAGES)
    if is_misjudged or verdict.outcome not in (*MISSING, Outcome.SKIPPED):
        walked.add(first.keys)
        return None
    name = first.listing and name_of_list(first.page, first.listing)
    return f'the list "{name or "untitled"}" beside it gave {verdict.rows} rows: {verdict.reason}'
