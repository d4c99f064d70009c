"""The runs of boxes on a page that could be its posts: what surrounds its dates, or its names.

The page's lists of records are no better a start: they are slower, and lose nested replies.
"""

from collections import defaultdict

from autoscrape.forum.reading.authors import PERSON
from autoscrape.forum.reading.flow import TextFlow, flow_of, naming
from autoscrape.forum.reading.judging import FoundPosts, judge
from autoscrape.forum.reading.layout import (
    Ancestry,
    PostBounds,
    PostBox,
    ancestry_of,
    bounds_of,
    span_of,
)
from autoscrape.forum.reading.stamps import stamps
from autoscrape.page.furniture import outwards
from autoscrape.page.page import Element, Page, once

_ANCESTRY_LENGTHS = (4, 2, 1)
MOST_TRIED = 12
ENOUGH = 3  # posts on a page, for its layout to be trusted


def best_option(page: Page) -> FoundPosts | None:
    options = (option for option in _all_options(page) if is_posts(page, option))
    return max(options, key=lambda option: option.score, default=None)


@once
def _all_options(page: Page) -> list[FoundPosts]:
    flow = flow_of(page)
    dated = _options(flow, list(stamps(page)))
    only_lists = all(option.is_list for option in dated)
    return [*dated, *_options(flow, _people(flow))] if only_lists else dated


def is_posts(page: Page, option: FoundPosts) -> bool:
    """Whether the boxes are no rows of a list. Its pinned rows alone may look like posts."""
    flow, least = flow_of(page), max(2 * len(option.boxes), ENOUGH)
    start, end = span_of(flow, option.boxes[0])
    covered = listed_rows(page, least).intersection(range(start, end))
    return not option.is_list and 2 * len(covered) <= end - start


def listed_rows(page: Page, least: int = 0) -> set[int]:
    """The pieces of text in lists of threads or boards that have at least so many rows."""
    lists = (each.boxes for each in _all_options(page) if each.is_list and len(each.boxes) >= least)
    return {n for boxes in lists for box in boxes for n in range(*span_of(flow_of(page), box))}


def _people(flow: TextFlow) -> list[Element]:
    """Where dates are missing or unreadable, names mark the posts."""
    return list(dict.fromkeys(piece.block for piece in flow.pieces if _is_named(piece.owner)))


def _is_named(element: Element) -> bool:
    near = outwards(element, 1)
    return any(PERSON.search(f"{naming(e)} {e.get('href', '')}") for e in near)


def _options(flow: TextFlow, marks: list[Element]) -> list[FoundPosts]:
    groups: dict[Ancestry, list[Element]] = defaultdict(list)
    for element in marks:
        ancestry = ancestry_of(element, _ANCESTRY_LENGTHS[0])
        for length in _ANCESTRY_LENGTHS:
            groups[ancestry[:length]].append(element)
    distinct = {
        tuple(marked): ancestry for ancestry, marked in reversed(groups.items()) if len(marked) > 1
    }
    options, tried = [], set()
    for marked in sorted(distinct, key=len, reverse=True)[:MOST_TRIED]:
        for bounds in bounds_of(flow, distinct[marked], marked):
            boxes = bounds.boxes(flow, marked)
            if len(boxes) > 1 and (same := tuple(map(tuple, boxes))) not in tried:
                tried.add(same)
                options.append(judge(flow, bounds, boxes))
    return list(filter(None, options))


def boxes_within(flow: TextFlow, bounds: PostBounds) -> list[PostBox]:
    """The boxes on this page that are placed like those of another."""
    ancestry, marks = bounds.ancestry, list(stamps(flow.page)) or _people(flow)
    return bounds.boxes(flow, (e for e in marks if ancestry_of(e, len(ancestry)) == ancestry))
