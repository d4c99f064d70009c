"""The posts of a thread page, found without any knowledge of the software that wrote it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from autoscrape.forum.reading import fields
from autoscrape.forum.reading.authors import PERSON, author_trail
from autoscrape.forum.reading.crumbs import crumbs
from autoscrape.forum.reading.flow import PROMISING, TextFlow, flow_of, naming
from autoscrape.forum.reading.layout import (
    Ancestry,
    PostBounds,
    PostBox,
    PostLayout,
    Trail,
    ancestry_of,
    bounds_of,
    follow,
    locate,
    slots,
)
from autoscrape.forum.reading.post import Post, read_post, title_links
from autoscrape.forum.reading.prose import prose_of
from autoscrape.forum.reading.stamps import stamps
from autoscrape.page.furniture import is_furniture, outwards
from autoscrape.page.markup import tag
from autoscrape.page.page import Element, Page, once
from autoscrape.text.words import clean

_ANCESTRY_LENGTHS = (4, 2, 1)
_MOST_TRIED = 12
_ENOUGH = 3  # posts on a page, for its layout to be trusted
_AGREEING = 3  # pages with the same layout, for it to be tried first
_SAMPLE = 40
_PAGE_NUMBER = re.compile(
    r" [|(–—-] ?(?:page|seite|página|pagina) \d+(?: \w+ \d+)?\)?", re.IGNORECASE
)
_NEAR = 25  # pieces of text between a lone post and its date


@dataclass(frozen=True)
class FoundPosts:
    layout: PostLayout
    boxes: list[PostBox]
    score: float
    is_list: bool = False  # the boxes are rows of threads or boards


@dataclass
class Habits:
    """What a site's fuller pages have shown, for the pages with too few posts to tell."""

    layouts: Counter[PostLayout] = field(default_factory=Counter)

    def learn(self, page: Page) -> None:
        option = None if self.settled(page) else _best_option(page)
        if option and len(option.boxes) >= _ENOUGH:
            self.layouts[option.layout] += 1

    def settled(self, page: Page) -> FoundPosts | None:
        """The posts by a layout that several pages agreed on, which saves searching for one."""
        flow = flow_of(page)
        for layout, pages in self.layouts.most_common(_MOST_TRIED):
            if pages < _AGREEING or not layout.date or len(layout.body) < 2:
                continue
            boxes = _boxes(flow, layout)
            trails = (layout.body, layout.date)
            fits = all(not follow(flow, f, trail)[1] for f in boxes for trail in trails)
            if fits and len(boxes) >= _ENOUGH:
                return FoundPosts(layout, boxes, 0)
        return None


def find_posts(page: Page, habits: Habits | None = None) -> list[Post]:
    """In page order; none on a page that lists threads or boards."""
    flow = flow_of(page)
    option = (habits and habits.settled(page)) or _best_option(page)
    if habits and (not option or len(option.boxes) < _ENOUGH):
        known = _by_habit(flow, habits)
        if known and (not option or len(known.boxes) >= len(option.boxes)):
            option = known
    option = option or _lone_post(flow, None)
    if not option:
        return []
    opening = _lone_post(flow, option.boxes[0][0])
    return [
        post
        for part in filter(None, (opening, option))
        for box in part.boxes
        if (post := read_post(flow, box, part.layout))
    ]


def is_surely_thread(page: Page, habits: Habits) -> bool:
    """Whether it has several posts, or a known layout. One or two may be a board's rules."""
    option = _best_option(page)
    return bool(option and len(option.boxes) >= _ENOUGH) or bool(_by_habit(flow_of(page), habits))


def thread_title(page: Page) -> str:
    """The heading that the page's <title> repeats, since the <title> adds the site's name."""
    flow = flow_of(page)
    shared = page.tree.xpath("string(head/meta[@property='og:title']/@content)")
    title = f"{page.title} {clean(shared)}".casefold()
    headings = [e for e in page.tree.iter("h1", "h2", "h3") if e in flow.extent][:30]
    texts = [(text, e.tag) for e in headings if (text := flow.text(e))]
    within = [text for text, _ in texts if text.casefold() in title]
    above = {flow.text(link) for link in crumbs(page)[:-1]}
    own = [text for text in within if text not in above]
    # Of a site's name and a thread's, the thread's comes later and is repeated in subjects.
    uses = Counter(text.removeprefix("Re: ") for text, _ in texts)
    best = max(
        reversed(own),
        key=lambda text: (uses[text] > 1, title.startswith(text.casefold())),
        default="",
    )
    main = next((text for text, rank in reversed(texts) if rank == "h1" and text not in above), "")
    return _PAGE_NUMBER.sub("", best or main or clean(shared) or page.title)


def _best_option(page: Page) -> FoundPosts | None:
    options = (option for option in _all_options(page) if _is_posts(page, option))
    return max(options, key=lambda option: option.score, default=None)


@once
def _all_options(page: Page) -> list[FoundPosts]:
    flow = flow_of(page)
    dated = _options(flow, list(stamps(page)))
    only_lists = all(option.is_list for option in dated)
    return [*dated, *(_options(flow, _people(flow)) if only_lists else ())]


def _is_posts(page: Page, option: FoundPosts) -> bool:
    """Whether the boxes are no rows of a list. Its pinned rows alone may look like posts."""
    extent, least = flow_of(page).extent, max(2 * len(option.boxes), _ENOUGH)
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
    for marked in sorted(distinct, key=len, reverse=True)[:_MOST_TRIED]:
        bounds = bounds_of(flow, distinct[marked], marked)
        boxes = bounds.boxes(flow, marked)
        if len(boxes) > 1 and (same := tuple(map(tuple, boxes))) not in tried:
            tried.add(same)
            options.append(_judge(flow, bounds, boxes))
    return list(filter(None, options))


def _judge(flow: TextFlow, bounds: PostBounds, boxes: list[PostBox]) -> FoundPosts | None:
    """Work out the layout that these boxes would have as posts, and how much it explains."""
    body = fields.body_trail(flow, boxes[:_SAMPLE])
    kept, offered = _with_text(flow, boxes, body), len(boxes)
    if len(kept) < min(2, len(boxes)):
        return None
    boxes, bodies = [box for box, _ in kept], [text for _, text in kept]
    sample = boxes[:_SAMPLE]
    shared = _holds_labels(flow, sample, bodies)
    found = slots(flow, sample, [None if shared else text for text in bodies[:_SAMPLE]])
    author, sure = author_trail(flow, found, len(sample))
    layout = PostLayout(bounds, body, author, fields.date_trail(flow, found, len(sample)))
    if not author:
        return None
    if _lists_pages(flow, layout, sample):
        return FoundPosts(layout, boxes, 0, is_list=True)
    if not layout.date and (shared or sure < 0.6):
        return None
    texts = [box if text is None else [text] for box, text in kept]
    prose = prose_of(flow.page)
    if sum(any(map(prose.written, text)) for text in texts) < 0.3 * len(texts):
        return None
    score = sum(min(sum(map(prose.weight, text)), 2000) ** 0.5 for text in texts)
    aside = any(map(is_furniture, islice(boxes[0][0].iterancestors(), 6)))
    doubt = (0.3 if aside else 1) * (0.5 if shared else 1) * (1 if layout.date else 0.5)
    return FoundPosts(layout, boxes, score * doubt * sure * len(kept) / offered)


def _with_text(
    flow: TextFlow, boxes: list[PostBox], body: Trail
) -> list[tuple[PostBox, Element | None]]:
    """Each box with the element at `body`. If nested boxes share one, the innermost keeps it."""
    if not body:
        return [(box, None) for box in boxes]
    owners = {locate(flow, box, body): box for box in boxes}
    return [(box, text) for text, box in owners.items() if text is not None]


def _holds_labels(flow: TextFlow, boxes: list[PostBox], bodies: Sequence[Element | None]) -> bool:
    """Whether the text has no element to itself, so that the author and date are inside it."""
    dated = stamps(flow.page)
    marked = 0
    for box, body in zip(boxes, bodies, strict=False):
        own = [e for part in box for e in part.iter() if e in dated]
        start, end = flow.extent[box[0]][0], flow.extent[box[-1]][1]
        marked += (
            body is None
            or flow.extent[body] == (start, end)
            or (bool(own) and all(flow.holds(body, element) for element in own))
        )
    return marked > len(boxes) / 2


def _lists_pages(flow: TextFlow, layout: PostLayout, boxes: list[PostBox]) -> bool:
    """Rows of threads and boards have dates and names too, but each leads to a page of its own."""
    titles = defaultdict(set)
    for box in boxes:
        # A title's class changes when it is new or pinned, so titles are grouped by their parent.
        links = reversed(list(title_links(flow, box, layout)))
        for holder, link in {ancestry_of(link, 2)[1:]: link for link in links}.items():
            titles[holder].add(flow.text(link))
    return max(map(len, titles.values()), default=0) > 0.7 * len(boxes)


def _by_habit(flow: TextFlow, habits: Habits) -> FoundPosts | None:
    for layout, _ in habits.layouts.most_common(_MOST_TRIED):
        boxes = [box for box, _ in _with_text(flow, _boxes(flow, layout), layout.body)]
        if boxes and not _lists_pages(flow, layout, boxes):
            return FoundPosts(layout, boxes, 0)
    return None


def _boxes(flow: TextFlow, layout: PostLayout) -> list[PostBox]:
    ancestry, marks = layout.bounds.ancestry, list(stamps(flow.page)) or _people(flow)
    return layout.bounds.boxes(
        flow, (e for e in marks if ancestry_of(e, len(ancestry)) == ancestry)
    )


def _lone_post(flow: TextFlow, before: Element | None) -> FoundPosts | None:
    """A post with nothing to compare it to: a thread's only one, or an opening post set apart."""
    limit = len(flow.pieces) if before is None else flow.extent[before][0]
    early = [s for s in stamps(flow.page).values() if s.pieces.stop <= limit and not s.aside]
    options, tried = [], set()
    for stamp in early[:_MOST_TRIED]:
        for box in _widening(flow, stamp.block, limit):
            if tuple(box) in tried:
                continue
            tried.add(tuple(box))
            option = _judge(flow, PostBounds((), 0), [box])
            if option and _is_convincing(flow, option, opening=before is not None):
                options.append(option)
                break
    return max(options, key=lambda option: option.score, default=None)


def _widening(flow: TextFlow, block: Element, limit: int) -> Iterator[PostBox]:
    """Ever more of the page around a date, stopping short of the replies."""
    for parent in islice(block.iterancestors(), 8):
        if parent.tag == "html" or parent.tag == "nav":
            return
        box, rest = [], [parent]
        while rest:
            element = rest.pop()
            start, end = flow.extent[element]
            if end <= limit and start < end:
                box.append(element)
            elif start < limit:
                rest += reversed(flow.children(element))
        if box:
            yield box
        if flow.extent[parent][1] > limit:
            return


def _is_convincing(flow: TextFlow, option: FoundPosts, *, opening: bool) -> bool:
    """A heading with a byline is no post: there must be text, in an element of its own."""
    layout, box = option.layout, option.boxes[0]
    body = locate(flow, box, layout.body) if layout.body else None
    if body is None or re.fullmatch(r"h\d|head\w*", tag(body)):
        return False
    if not _is_posts(flow.page, option):
        return False
    post = read_post(flow, box, layout)
    block = locate(flow, box, layout.date) if layout.date else None
    if not post or block is None or post.text == flow.page.title:
        return False
    (start, end), (first, last) = flow.extent[body], flow.extent[block]
    if max(start - last, first - end) > _NEAR:
        return False
    if set(crumbs(flow.page)) & set(body.iter("a")):
        return False
    named = any(piece.worth >= PROMISING for piece in flow.inside(body))
    apart = named and not _holds_labels(flow, [box], [body])
    enough = 2 if apart else 40 if opening else 12
    return min(prose_of(flow.page).written(body), len(post.text)) >= enough
