"""Whether some boxes of a page are posts: the layout that they would have, and what it explains."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from autoscrape.forum.reading import fields
from autoscrape.forum.reading.authors import author_trail
from autoscrape.forum.reading.flow import TextFlow
from autoscrape.forum.reading.layout import (
    PostBounds,
    PostBox,
    PostLayout,
    Trail,
    ancestry_of,
    locate,
    parts,
    slots,
)
from autoscrape.forum.reading.post import title_links
from autoscrape.forum.reading.prose import has_sentence, prose_of
from autoscrape.forum.reading.stamps import is_quoted, stamps
from autoscrape.page.furniture import is_furniture
from autoscrape.page.page import Element

_SAMPLE = 40


@dataclass(frozen=True)
class FoundPosts:
    layout: PostLayout
    boxes: list[PostBox]
    score: float
    is_list: bool = False  # the boxes are rows of threads or boards
    sure: float = 1  # of its authors, from 0 to 1


def judge(
    flow: TextFlow, bounds: PostBounds, boxes: list[PostBox], *, may_list: bool = True
) -> FoundPosts | None:
    """Work out the layout that these boxes would have as posts, and how much it explains."""
    body = fields.body_trail(flow, boxes[:_SAMPLE])
    kept, offered = with_text(flow, boxes, body), len(boxes)
    if len(kept) < min(2, len(boxes)):
        return None
    boxes, bodies = [box for box, _ in kept], [text for _, text in kept]
    sample = boxes[:_SAMPLE]
    shared = holds_labels(flow, sample, bodies)
    found = slots(flow, sample, [None if shared else text for text in bodies[:_SAMPLE]])
    author, sure = author_trail(flow, found, len(sample))
    layout = PostLayout(bounds, body, author, fields.date_trail(flow, found, len(sample)))
    if not author:
        return None
    if may_list and lists_pages(flow, layout, sample):
        return FoundPosts(layout, boxes, 0, is_list=True)
    if not layout.date and (shared or sure < 0.6):
        return None
    texts = [box if text is None else [text] for box, text in kept]
    prose = prose_of(flow.page)
    if sum(any(map(prose.written, text)) for text in texts) < 0.3 * len(texts):
        return None
    if shared and len(boxes) < 3 and not any(has_sentence(flow, e) for text in texts for e in text):
        return None  # two bylines that happen to be alike
    score = sum(min(sum(map(prose.weight, text)), 2000) ** 0.5 for text in texts)
    aside = any(map(is_furniture, islice(boxes[0][0].iterancestors(), 6)))
    doubt = (0.3 if aside else 1) * (0.5 if shared else 1) * (1 if layout.date else 0.5)
    offered += _replies_within(flow, boxes, layout.date)
    return FoundPosts(layout, boxes, score * doubt * sure * len(kept) / offered, sure=sure)


def _replies_within(flow: TextFlow, boxes: list[PostBox], date: Trail | None) -> int:
    """How many posts the boxes have swallowed: dates like their own, deeper in a tree."""
    own = {locate(flow, box, date) for box in boxes} if date else set()
    kinds = {ancestry_of(e, 2) for e in own if e is not None}
    least = min((_depth(e) for e in own if e is not None), default=0)
    others = (s for s in stamps(flow.page).values() if not (s.block in own or is_quoted(s)))
    alike = [s for s in others if ancestry_of(s.block, 2) in kinds and _depth(s.block) > least]
    roots = {part for box in boxes for part in box}
    return sum(not roots.isdisjoint(s.block.iterancestors()) for s in alike if not s.aside)


def _depth(element: Element) -> int:
    return sum(1 for _ in element.iterancestors())


def with_text(
    flow: TextFlow, boxes: list[PostBox], body: Trail
) -> list[tuple[PostBox, Element | None]]:
    """Each box with the element at `body`. If nested boxes share one, the innermost keeps it."""
    if not body:
        return [(box, None) for box in boxes]
    owners = {locate(flow, box, body): box for box in boxes}
    return [(box, text) for text, box in owners.items() if text is not None]


def holds_labels(flow: TextFlow, boxes: list[PostBox], bodies: Sequence[Element | None]) -> bool:
    """Whether the text has no element to itself, so that the author and date are inside it."""
    dated = stamps(flow.page)
    marked = 0
    for box, body in zip(boxes, bodies, strict=False):
        replies = (other[0] for other in boxes if other is not box)
        own = [e for _, e in parts(flow, box, *replies) if e in dated]
        start, end = flow.extent[box[0]][0], flow.extent[box[-1]][1]
        marked += (
            body is None
            or flow.extent[body] == (start, end)
            or (bool(own) and all(flow.holds(body, element) for element in own))
        )
    return marked > len(boxes) / 2


def lists_pages(flow: TextFlow, layout: PostLayout, boxes: list[PostBox]) -> bool:
    """Rows of threads and boards have dates and names too, but each leads to a page of its own."""
    titles = defaultdict(set)
    for box in boxes:
        # A title's class changes when it is new or pinned, so titles are grouped by their parent.
        links = sorted(title_links(flow, box, layout), key=lambda link: len(flow.text(link)))
        for holder, link in {ancestry_of(link, 2)[1:]: link for link in links}.items():
            titles[holder].add(flow.text(link))
    # Words that differ only by a number, such as "msg17 (view)", name a post and not a thread.
    own = (each for each in titles.values() if not _are_numbered(each))
    return max(map(len, own), default=0) > 0.7 * len(boxes)


def _are_numbered(texts: set[str]) -> bool:
    words = {re.sub(r"\d+", "0", text) for text in texts}
    return len(words) == 1 and "0" in min(words) and min(words).count(" ") < 2
