"""The runs of boxes on a page that could be its posts: its lists, and what surrounds its dates."""

from collections import defaultdict

from autoscrape.forum.reading.authors import PERSON
from autoscrape.forum.reading.flow import TextFlow, flow_of, naming
from autoscrape.forum.reading.judging import FoundPosts, judge
from autoscrape.forum.reading.layout import Ancestry, PostBounds, PostBox, ancestry_of, bounds_of
from autoscrape.forum.reading.stamps import stamps
from autoscrape.page.furniture import outwards
from autoscrape.page.lists.listing import Listing, listings, main_listing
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
    named = _options(flow, _people(flow)) if only_lists else ()
    return [*dated, *named, *_listed(flow, [*dated, *named], undated=only_lists)]


def _listed(flow: TextFlow, known: list[FoundPosts], *, undated: bool) -> list[FoundPosts]:
    """The page's lists that are not known already: those with a date, or `undated` ones too."""
    dated, options = stamps(flow.page), []
    for listing in listings(flow.page)[:MOST_TRIED]:
        boxes = boxes_of(flow, listing)
        if len(boxes) > 1 and all(boxes != option.boxes for option in known):
            inner = (e for box in boxes[:ENOUGH] for part in box for e in part.iter())
            if undated or any(e in dated for e in inner):
                options.append(judge(flow, PostBounds(shape=listing.shape), boxes))
    return list(filter(None, options))


def is_posts(page: Page, option: FoundPosts) -> bool:
    """Whether the boxes are no rows of a list. Its pinned rows alone may look like posts."""
    extent, least = flow_of(page).extent, max(2 * len(option.boxes), ENOUGH)
    lists = (r for r in _all_options(page) if r.is_list and len(r.boxes) >= least)
    rows = [(extent[box[0]][0], extent[box[-1]][1]) for r in lists for box in r.boxes]
    first = option.boxes[0]
    start, end = extent[first[0]][0], extent[first[-1]][1]
    covered = {n for a, b in rows for n in range(max(a, start), min(b, end))}
    return not option.is_list and 2 * len(covered) <= end - start


def _people(flow: TextFlow) -> list[Element]:
    """Where dates are missing or unreadable, names mark the posts."""
    firsts = dict.fromkeys(piece.block for piece in flow.pieces if _is_named(piece.owner))
    return list(firsts)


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


def boxes_of(flow: TextFlow, listing: Listing | None) -> list[PostBox]:
    rows = listing.records if listing else []
    return [box for row in rows if (box := [e for e in row.elements if e in flow.extent])]


def boxes_within(flow: TextFlow, bounds: PostBounds) -> list[PostBox]:
    """The boxes on this page that are placed like those of another."""
    if bounds.shape:
        return boxes_of(flow, main_listing(flow.page, like=bounds.shape))
    ancestry, marks = bounds.ancestry, list(stamps(flow.page)) or _people(flow)
    return bounds.boxes(flow, (e for e in marks if ancestry_of(e, len(ancestry)) == ancestry))
