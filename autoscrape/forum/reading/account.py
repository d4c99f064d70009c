"""The account of a thread page: each date with an author and a text is a post, or is reported.

A layout explains the posts that are built alike. The others are looked for among their neighbours
and around the dates that are left over.
"""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from itertools import chain, islice, takewhile

from autoscrape.forum.reading.authors import author_in, name_in
from autoscrape.forum.reading.candidates import ENOUGH, MOST_TRIED
from autoscrape.forum.reading.flow import TextFlow
from autoscrape.forum.reading.judging import FoundPosts
from autoscrape.forum.reading.layout import (
    ALIKE,
    PostBox,
    PostLayout,
    Trail,
    counterpart,
    locate,
    parts,
    span_of,
)
from autoscrape.forum.reading.lone import Judged, has_heading, is_named, lone_post
from autoscrape.forum.reading.post import read_post, stamp_in
from autoscrape.forum.reading.stamps import Stamp, When, is_quoted, stamps
from autoscrape.forum.reading.unread import unread_near
from autoscrape.page.furniture import is_furniture, outwards
from autoscrape.page.lists.around import resemblance
from autoscrape.page.lists.listing import listings
from autoscrape.page.page import Element
from autoscrape.sampling import spread

_MODELS = 5  # posts differ in their optional parts, so a stray is compared with several
# How sure its author must be for a text to count as a post: among the others, and apart from them.
_LIKELY, _SURE = 0.3, 0.4
_WEAK = 3  # the score of a post of about ten letters
_MOST_ALONE = 60  # dates that are looked at singly, which is slow


class Account:
    def __init__(self, flow: TextFlow, found: FoundPosts | None) -> None:
        self.posts: list[tuple[PostBox, PostLayout]] = []
        self.missed: list[Stamp] = []
        self._flow = flow
        self._taken: set[Element] = set()  # the posts' texts and dates, and all within them
        self._holders: set[Element] = set()  # all around them
        self._walls = [0, len(flow.pieces)]  # where they and their boxes start and end
        alone = None if found and not _is_weak(flow, found) else self._best_lone_post()
        if alone and (not found or alone.score > 2 * found.score):
            self._add(alone.boxes[0], alone.layout)
            found = None
        elif found:
            for box in found.boxes:
                self._add(box, found.layout)
            self._add_fellows(found)
        if self.posts:
            self._add_lone_posts(of_many=bool(found))
        self._note_unread()
        order = {element: number for number, element in enumerate(flow.page.tree.iter())}
        self.posts.sort(key=lambda post: order[post[0][0]])

    def _add(self, box: PostBox, layout: PostLayout) -> None:
        flow = self._flow
        self.posts.append((box, layout))
        body = locate(flow, box, layout.body) if layout.body else None
        stamp, author = stamp_in(flow, box, layout, body), author_in(flow, box, layout.author, body)
        text = box if body is None else [body]
        self._taken.update(inner for element in text for inner in element.iter())
        self._taken.update([stamp.block] if stamp else [])
        own = [e for e in (*text, author, stamp.block if stamp else None) if e is not None]
        for element in own:
            line = chain([element], element.iterancestors())
            self._holders.update(list(takewhile(lambda e: e not in self._holders, line)))
        for wall in (*span_of(flow, box), *(n for element in own for n in flow.extent[element])):
            insort(self._walls, wall)

    def _left_over(self) -> Iterator[Stamp]:
        dated = stamps(self._flow.page).values()
        return (s for s in dated if not (s.aside or s.block in self._taken or is_quoted(s)))

    def _add_fellows(self, found: FoundPosts) -> None:
        """Posts in another wrapper, or with other classes, whose parts stand in the same places."""
        models = spread(found.boxes, _MODELS)
        alike = resemblance([box[0] for box in models], by_class=False)
        for box, is_listed in self._possible_fellows(found, models):
            is_free = self._holders.isdisjoint(box) and self._taken.isdisjoint(box)
            if is_free and (is_listed or alike(box[0]) >= ALIKE):
                layouts = (_carried_over(self._flow, found.layout, model, box) for model in models)
                if layout := next(filter(None, layouts), None):
                    self._add(box, layout)

    def _possible_fellows(
        self, found: FoundPosts, models: list[PostBox]
    ) -> Iterator[tuple[PostBox, bool]]:
        """Boxes around left-over dates, and then the other records of the posts' own list."""
        flow, date = self._flow, found.layout.date
        blocks = [(box, locate(flow, box, date)) for box in models if date]
        for stamp in self._left_over():
            for model, block in blocks:
                if block is not None and (box := _box_like(flow, model, block, stamp.block)):
                    yield box, False
        # Finding lists is slow, and only needed if something between the posts is unexplained.
        among = range(span_of(flow, found.boxes[0])[0], span_of(flow, found.boxes[-1])[1])
        is_whole = date and not any(stamp.pieces.start in among for stamp in self._left_over())
        for listing in [] if is_whole else listings(flow.page):
            rows = ([e for e in row.elements if e in flow.extent] for row in listing.records)
            boxes = list(filter(None, rows))
            if sum(not self._holders.isdisjoint(box) for box in boxes) > 1:
                yield from ((box, True) for box in boxes)

    def _best_lone_post(self) -> FoundPosts | None:
        options = (option for _, option in self._lone_posts())
        return max(options, key=lambda option: option.score, default=None)

    def _add_lone_posts(self, *, of_many: bool) -> None:
        """One may open the thread, and any may stand between its posts. The rest are missed."""
        spans = [span_of(self._flow, box) for box, _ in self.posts]
        first, last = min(spans)[0], max(end for _, end in spans)
        lone = self._lone_posts()
        before = [option for stamp, option in lone if stamp.pieces.start < first]
        opening = max(before, key=lambda option: option.score, default=None)
        is_common = len(lone) >= ENOUGH  # so many cannot all be chance
        for stamp, option in lone:
            at, box = stamp.pieces.start, option.boxes[0]
            if self._heads_thread(option):
                continue
            beside = self._is_beside(box[-1])
            within = any(start <= at < end for start, end in spans)
            # A thread's only reply has no fellows either.
            in_place = not of_many or (first < at < last and not within)
            is_likely = option.sure >= _LIKELY and not beside
            if (option is opening and of_many) or (in_place and is_likely):
                self._add(box, option.layout)
            elif not beside and (option.sure >= _SURE or is_common):
                self.missed.append(stamp)

    def _note_unread(self) -> None:
        """Dates by a name and a text, from which no post could be read."""
        boxed = {n for box, _ in self.posts for n in range(*span_of(self._flow, box))}
        outside = (stamp for stamp in self._left_over() if stamp.pieces.start not in boxed)
        for stamp in islice(outside, _MOST_ALONE):
            unread = stamp not in self.missed and unread_near(self._flow, stamp, self._room(stamp))
            if unread:
                name, text = unread
                if not (self._is_beside(text) or self._repeats_first(name, stamp.when)):
                    self.missed.append(stamp)

    def _room(self, stamp: Stamp) -> range:
        """The pieces around it, up to the nearest posts."""
        start = self._walls[bisect_right(self._walls, stamp.pieces.start) - 1]
        return range(start, self._walls[bisect_left(self._walls, stamp.pieces.stop)])

    def _heads_thread(self, option: FoundPosts) -> bool:
        """Whether its byline is only the thread's, which repeats that of the first post."""
        flow, box, layout = self._flow, option.boxes[0], option.layout
        post = read_post(flow, box, layout)
        # Without a time of day, the first post may be its author's reply on the same day.
        timed = is_named(flow, locate(flow, box, layout.body))
        return bool(post and post.when and self._repeats_first(post.author, post.when, timed=timed))

    def _repeats_first(self, author: str | None, when: When, *, timed: bool = False) -> bool:
        """Whether they are the first post's. If `timed`, the day alone does not settle it."""
        first = min(self.posts, key=lambda post: span_of(self._flow, post[0]), default=None)
        post = first and read_post(self._flow, *first)
        if not (post and post.when) or post.author != author:
            return False
        moments = ((each.iso(datetime.now()) or "")[:16] for each in (when, post.when))
        short, long = sorted(moments, key=len)
        return long.startswith(short) and ("T" in long or not timed)

    def _is_beside(self, part: Element) -> bool:
        """Whether it is in a menu, sidebar or footer that the posts are not in."""
        around = takewhile(lambda e: e not in self._holders, chain([part], part.iterancestors()))
        return any(is_furniture(e) and not has_heading(self._flow, [e]) for e in around)

    def _lone_posts(self) -> list[tuple[Stamp, FoundPosts]]:
        """No two overlap: the smaller is kept, as the larger may have spread over its neighbour."""
        flow, found = self._flow, []
        judged: Judged = {}
        outside = (s for s in self._left_over() if s.block not in self._holders)
        for stamp in islice(outside, _MOST_ALONE if self.posts else MOST_TRIED):
            if option := lone_post(
                flow, stamp.block, self._room(stamp), judged, only=not self.posts
            ):
                found.append((span_of(flow, option.boxes[0]), stamp, option))
        kept: list[tuple[Stamp, FoundPosts]] = []
        covered: set[int] = set()
        for span, stamp, option in sorted(found, key=lambda each: each[0][1] - each[0][0]):
            if covered.isdisjoint(range(*span)):
                covered.update(range(*span))
                kept.append((stamp, option))
        return kept


def _is_weak(flow: TextFlow, found: FoundPosts) -> bool:
    """A few words each, not named as a text or with doubtful authors: perhaps a table of links."""
    body = locate(flow, found.boxes[0], found.layout.body)
    is_vouched = is_named(flow, body) and found.sure >= _LIKELY
    return 0 < found.score < _WEAK * len(found.boxes) and not is_vouched


def _box_like(flow: TextFlow, model: PostBox, dated: Element, block: Element) -> PostBox | None:
    """The box in which `block` would stand as `dated` does in the model."""
    way = [dated, *dated.iterancestors()]
    climb = next(n for n, element in enumerate(way) if element in model)
    root, place = outwards(block, climb)[-1], model.index(way[climb])
    earlier = (e for e in root.itersiblings(preceding=True) if e in flow.extent)
    later = (e for e in root.itersiblings() if e in flow.extent)
    box = [*reversed(list(islice(earlier, place))), root, *islice(later, len(model) - place - 1)]
    return box if [e.tag for e in box] == [e.tag for e in model] else None


def _carried_over(
    flow: TextFlow, layout: PostLayout, model: PostBox, box: PostBox
) -> PostLayout | None:
    """The layout of a box that has the model's parts, under whatever names."""
    trails: dict[Element | None, Trail] = {
        element: trail for trail, element in parts(flow, box, None)
    }
    originals = (locate(flow, model, t) if t else None for t in (layout.body, layout.date))
    body, date = (None if e is None else counterpart(flow, model, e, box) for e in originals)
    named = author_in(flow, model, layout.author, None)
    author = None if named is None else counterpart(flow, model, named, box)
    if body not in trails or (layout.date and date not in stamps(flow.page)):
        return None
    own = trails.get(author) if author is not None and name_in(flow, author) else None
    carried = replace(layout, body=trails[body], author=own or layout.author, date=trails.get(date))
    return (
        carried if layout.date or author_in(flow, box, carried.author, body) is not None else None
    )
