"""The parts of a page that an earlier page had too, to the letter: its menus, mostly.

They are often the larger half of a page. What a reader has made of one holds for the next page.
"""

from collections.abc import Callable
from functools import lru_cache
from itertools import islice
from typing import Any

from lxml import etree

from autoscrape.page.controls import Control, controls
from autoscrape.page.page import Element, Page, once

_SMALLEST = 500  # bytes; a smaller part is read about as quickly as it is recognised
_LARGEST_PAGE = 300_000  # characters; menus are a small share of a larger one
_MOST_CHILDREN = 20  # more than this are rows, and no regions of the page
_MOST_COPIES = 8  # of the page's markup, as each level of nesting writes it out again
# A place that has differed on so many pages running holds the content, and is only seldom compared.
_TRIES, _RETRY = 6, 8
_MISSES = "misses"

Notes = dict[object, Any]  # by reader; they hold no elements, which would keep whole pages alive


@lru_cache(maxsize=1024)
def _notes_on(part: int) -> Notes:
    return {}


@once
def recurring_parts(page: Page) -> dict[Element, Notes]:
    """Each with the notes on it, which all of its pages share."""
    parts: dict[Element, Notes] = {}
    length = len(page.markup or page.html)
    allowance = _MOST_COPIES * length if length < _LARGEST_PAGE else 0
    # What is in sight, and what a part is taken for, also depend on these and on its ancestors.
    view = hash((page.via == "browser", page.closed is None))
    waiting = [(body, view) for body in page.tree.iterchildren("body")]
    while waiting and allowance > 0:
        parent, around = waiting.pop()
        around = hash((around, parent.tag, parent.get("class"), parent.get("id")))
        for number, element in enumerate(islice(filter(len, parent), _MOST_CHILDREN)):
            place = _notes_on(hash((around, number, element.tag, element.get("class"))))
            misses = place[_MISSES] = place.get(_MISSES, 0) + 1
            if misses <= _TRIES or not misses % _RETRY:
                markup = etree.tostring(element, encoding="utf-8", with_tail=False)
                allowance -= len(markup)
                if len(markup) < _SMALLEST:
                    place[_MISSES] = 0
                    continue
                if notes := _notes_on(hash((around, markup))):
                    parts[element], place[_MISSES] = notes, 0
                    continue
                notes[recurring_parts] = True
            if len(element) <= _MOST_CHILDREN:
                waiting.append((element, around))
    return parts


def controls_that(page: Page, test: Callable[[Control], object]) -> list[Control]:
    """Those that pass a test of their own markup. The links of a menu are tried once only."""
    spared: set[Element] = set()
    for part, notes in recurring_parts(page).items():
        inside = set(part.iter("a"))
        if test not in notes:
            notes[test] = any(test(c) for c in controls(page) if c.element in inside)
        if not notes[test]:
            spared |= inside
    return [c for c in controls(page) if c.element not in spared and test(c)]
