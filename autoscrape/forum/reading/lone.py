"""A post with nothing to compare it to: a thread's only one, or one that is built like no other."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile

from autoscrape.forum.reading.candidates import is_posts
from autoscrape.forum.reading.crumbs import crumbs
from autoscrape.forum.reading.flow import PROMISING, TextFlow
from autoscrape.forum.reading.judging import FoundPosts, holds_labels, judge
from autoscrape.forum.reading.layout import PostBounds, PostBox, locate
from autoscrape.forum.reading.post import read_post
from autoscrape.forum.reading.prose import has_sentence, prose_of
from autoscrape.forum.reading.stamps import is_quoted, stamps
from autoscrape.page.furniture import is_dormant, is_furniture
from autoscrape.page.markup import tag
from autoscrape.page.page import Element

Judged = dict[tuple[Element, ...], FoundPosts | None]  # many dates widen to the same boxes

_PROSE = ("p", "pre", "blockquote")
_NEAR = 25  # pieces of text between a lone post and its date


def lone_post(
    flow: TextFlow, block: Element, room: range, judged: Judged, *, only: bool
) -> FoundPosts | None:
    """The smallest post around a date, within these pieces. `only` if the page has no other."""
    plain = None
    for box in _widening(flow, block, room):
        if tuple(box) not in judged:
            # Under the heading of a page that has posts, links are its tags and no titles.
            heads = not only and has_heading(flow, box)
            option = judge(flow, PostBounds(), [box], may_list=not heads)
            convinces = option and _is_convincing(flow, option, opening=not only)
            judged[tuple(box)] = option if convinces else None
        if option := judged[tuple(box)]:
            # Words beside a byline, such as "Filed under", yield to an element named as a text.
            texts = [locate(flow, box, option.layout.body)] if option.layout.body else box[1:]
            if any(is_named(flow, text) for text in texts):
                return option
            plain = plain or option
    return plain


def has_heading(flow: TextFlow, box: PostBox) -> bool:
    """Whether the page's own heading is in it."""
    headings = (e for part in box for e in part.iter("h1", "h2") if e in flow.extent)
    worded = ((e.tag, text) for e in headings if (text := flow.text(e)))
    return any(rank == "h1" or text in flow.page.title for rank, text in worded)


def is_named(flow: TextFlow, body: Element | None) -> bool:
    return body is not None and any(piece.worth >= PROMISING for piece in flow.inside(body))


def _widening(flow: TextFlow, block: Element, room: range) -> Iterator[PostBox]:
    """Ever more of the page around a date, stopping short of other posts."""
    for parent in islice(block.iterancestors(), 8):
        if parent.tag == "html" or parent.tag == "nav":
            return
        box, rest = [], [parent]
        while rest:
            element = rest.pop()
            start, end = flow.extent[element]
            if room.start <= start < end <= room.stop:
                box.append(element)
            elif start < room.stop and room.start < end:
                rest += reversed(flow.children(element))
        if box:
            yield from _byline_and_text(
                flow, block, flow.children(parent) if box == [parent] else box
            )
            yield box
        if box != [parent]:
            return


def _byline_and_text(flow: TextFlow, block: Element, box: PostBox) -> Iterator[PostBox]:
    """A post may have no wrapper: it runs from its byline to a form, a menu or the next date."""
    dated = stamps(flow.page)

    def is_byline(element: Element) -> bool:
        dates = (e for e in element.iter() if e in dated and not is_quoted(dated[e]))
        return not all(has_sentence(flow, e) for e in dates)

    def goes_on(element: Element) -> bool:
        is_form = element.find(".//input") is not None
        return not (is_form or is_byline(element) or is_furniture(element))

    for start in (n for n, element in enumerate(box) if flow.holds(element, block)):
        earlier = [] if any(map(is_byline, box[:start])) else box[:start]
        if any(is_named(flow, e) and has_sentence(flow, e) for e in earlier):
            return  # the byline closes its post
        later = list(takewhile(goes_on, box[start + 1 :]))
        while later and not (later[-1].tag in _PROSE or prose_of(flow.page).written(later[-1])):
            later.pop()
        if later and not has_sentence(flow, box[start]):
            yield [box[start], *later]


def _is_loose_text(flow: TextFlow, option: FoundPosts) -> bool:
    """Whether a byline has bare paragraphs after it, under the page's heading or named as text."""
    box, layout = option.boxes[0], option.layout
    byline = locate(flow, box, layout.date) if layout.date else None
    if byline is None:
        return False
    at = flow.extent[byline][0]
    above = {piece.block for piece in flow.pieces[max(at - _NEAR, 0) : at]}
    is_headed = has_heading(flow, [*box, *above])
    later = (e for e in box if flow.extent[e][0] >= flow.extent[byline][1])
    return any(
        e.tag == "p" and has_sentence(flow, e) and (is_headed or is_named(flow, e)) for e in later
    )


def _is_convincing(flow: TextFlow, option: FoundPosts, *, opening: bool) -> bool:
    """A heading with a byline is no post: there must be text, in an element of its own."""
    layout, box = option.layout, option.boxes[0]
    body = locate(flow, box, layout.body) if layout.body else None
    if len(box) > 1 and not layout.body:
        return _is_loose_text(flow, option)
    if body is None or re.fullmatch(r"h\d|head\w*", tag(body)):
        return False
    if (label := body.getprevious()) is not None and label.tag in ("th", "dt"):
        return False
    if is_dormant(flow.page, body) or not is_posts(flow.page, option):
        return False
    post = read_post(flow, box, layout)
    block = locate(flow, box, layout.date) if layout.date else None
    if not post or block is None or post.text == flow.page.title:
        return False
    (start, end), (first, last) = flow.extent[body], flow.extent[block]
    if max(start - last, first - end) > _NEAR:
        return False
    author = locate(flow, box, layout.author) if layout.author else None
    if set(crumbs(flow.page)) & {author, *body.iter("a")}:
        return False
    apart = is_named(flow, body) and not holds_labels(flow, [box], [body])
    if not (apart or has_sentence(flow, body)):
        return False  # a row of labels
    enough = 2 if apart else 40 if opening else 12
    return min(prose_of(flow.page).written(body), len(post.text)) >= enough
