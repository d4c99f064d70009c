"""The posts of a thread page, found without any knowledge of the software that wrote it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from autoscrape.forum.reading import fields
from autoscrape.forum.reading.authors import PERSON, author_trail
from autoscrape.forum.reading.crumbs import crumbs
from autoscrape.forum.reading.layout import (
    Frame,
    Framing,
    Layout,
    Mark,
    Trail,
    follow,
    framing_of,
    locate,
    mark_of,
    slots,
)
from autoscrape.forum.reading.outline import PROMISING, Outline, naming, outline_of
from autoscrape.forum.reading.post import Post, read_post, title_links
from autoscrape.forum.reading.prose import prose_of
from autoscrape.forum.reading.stamps import stamps
from autoscrape.page.furniture import is_furniture, outwards
from autoscrape.page.markup import tag
from autoscrape.page.page import Element, Page, once
from autoscrape.text.words import clean

_MARK_LENGTHS = (4, 2, 1)
_MOST_TRIED = 12
_ENOUGH = 3  # posts on a page, for its layout to be trusted
_AGREEING = 3  # pages with the same layout, for it to be tried first
_SAMPLE = 40
_PAGE_NUMBER = re.compile(
    r" [|(–—-] ?(?:page|seite|página|pagina) \d+(?: \w+ \d+)?\)?", re.IGNORECASE
)
_NEAR = 25  # pieces of text between a lone post and its date


@dataclass(frozen=True)
class Reading:
    layout: Layout
    frames: list[Frame]
    score: float
    is_list: bool = False  # the frames are rows of threads or boards


@dataclass
class Habits:
    """What a site's fuller pages have shown, for the pages with too few posts to tell."""

    layouts: Counter[Layout] = field(default_factory=Counter)

    def learn(self, page: Page) -> None:
        reading = None if self.settled(page) else _best_reading(page)
        if reading and len(reading.frames) >= _ENOUGH:
            self.layouts[reading.layout] += 1

    def settled(self, page: Page) -> Reading | None:
        """By a layout that several pages agreed on, if it fits exactly: that saves the search."""
        outline = outline_of(page)
        for layout, pages in self.layouts.most_common(_MOST_TRIED):
            if pages < _AGREEING or not layout.date or len(layout.body) < 2:
                continue
            frames = _frames(outline, layout)
            trails = (layout.body, layout.date)
            fits = all(not follow(outline, f, trail)[1] for f in frames for trail in trails)
            if fits and len(frames) >= _ENOUGH:
                return Reading(layout, frames, 0)
        return None


def find_posts(page: Page, habits: Habits | None = None) -> list[Post]:
    """In page order; none on a page that lists threads or boards."""
    outline = outline_of(page)
    reading = (habits and habits.settled(page)) or _best_reading(page)
    if habits and (not reading or len(reading.frames) < _ENOUGH):
        known = _by_habit(outline, habits)
        if known and (not reading or len(known.frames) >= len(reading.frames)):
            reading = known
    reading = reading or _lone_post(outline, None)
    if not reading:
        return []
    opening = _lone_post(outline, reading.frames[0][0])
    return [
        post
        for part in filter(None, (opening, reading))
        for frame in part.frames
        if (post := read_post(outline, frame, part.layout))
    ]


def is_surely_thread(page: Page, habits: Habits) -> bool:
    """A post or two could also be a board's rules, or rows that were misread."""
    reading = _best_reading(page)
    return bool(reading and len(reading.frames) >= _ENOUGH) or bool(
        _by_habit(outline_of(page), habits)
    )


def thread_title(page: Page) -> str:
    """The page's <title> adds the site's name; the heading that it contains does not."""
    outline = outline_of(page)
    shared = page.tree.xpath("string(head/meta[@property='og:title']/@content)")
    title = f"{page.title} {clean(shared)}".casefold()
    headings = [e for e in page.tree.iter("h1", "h2", "h3") if e in outline.extent][:30]
    texts = [(text, e.tag) for e in headings if (text := outline.text(e))]
    within = [text for text, _ in texts if text.casefold() in title]
    above = {outline.text(link) for link in crumbs(page)[:-1]}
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


def _best_reading(page: Page) -> Reading | None:
    readings = (reading for reading in _all_readings(page) if _is_posts(page, reading))
    return max(readings, key=lambda reading: reading.score, default=None)


@once
def _all_readings(page: Page) -> list[Reading]:
    outline = outline_of(page)
    dated = _readings(outline, list(stamps(page)))
    only_lists = all(reading.is_list for reading in dated)
    return [*dated, *(_readings(outline, _people(outline)) if only_lists else ())]


def _is_posts(page: Page, reading: Reading) -> bool:
    """A few odd rows of a long list, such as the pinned ones, may pass for posts by themselves."""
    extent, least = outline_of(page).extent, max(2 * len(reading.frames), _ENOUGH)
    lists = (r for r in _all_readings(page) if r.is_list and len(r.frames) >= least)
    rows = [(extent[frame[0]][0], extent[frame[-1]][1]) for r in lists for frame in r.frames]
    first = reading.frames[0]
    start, end = extent[first[0]][0], extent[first[-1]][1]
    covered = {n for a, b in rows for n in range(max(a, start), min(b, end))}
    return not reading.is_list and 2 * len(covered) <= end - start


def _people(outline: Outline) -> list[Element]:
    """Where dates are missing or unreadable, names mark the posts."""
    firsts = dict.fromkeys(piece.block for piece in outline.pieces if _is_named(piece.owner))
    return list(firsts)


def _is_named(element: Element) -> bool:
    near = outwards(element, 1)
    return any(PERSON.search(f"{naming(e)} {e.get('href', '')}") for e in near)


def _readings(outline: Outline, marks: list[Element]) -> list[Reading]:
    groups: dict[Mark, list[Element]] = defaultdict(list)
    for element in marks:
        mark = mark_of(element, _MARK_LENGTHS[0])
        for length in _MARK_LENGTHS:
            groups[mark[:length]].append(element)
    distinct = {tuple(marked): mark for mark, marked in reversed(groups.items()) if len(marked) > 1}
    readings, tried = [], set()
    for marked in sorted(distinct, key=len, reverse=True)[:_MOST_TRIED]:
        framing = framing_of(outline, distinct[marked], marked)
        frames = framing.frames(outline, marked)
        if len(frames) > 1 and (same := tuple(map(tuple, frames))) not in tried:
            tried.add(same)
            readings.append(_judge(outline, framing, frames))
    return list(filter(None, readings))


def _judge(outline: Outline, framing: Framing, frames: list[Frame]) -> Reading | None:
    """Work out the layout that these frames would have as posts, and how much it explains."""
    body = fields.body_trail(outline, frames[:_SAMPLE])
    kept, offered = _with_text(outline, frames, body), len(frames)
    if len(kept) < min(2, len(frames)):
        return None
    frames, bodies = [frame for frame, _ in kept], [text for _, text in kept]
    sample = frames[:_SAMPLE]
    shared = _holds_labels(outline, sample, bodies)
    found = slots(outline, sample, [None if shared else text for text in bodies[:_SAMPLE]])
    author, sure = author_trail(outline, found, len(sample))
    layout = Layout(framing, body, author, fields.date_trail(outline, found, len(sample)))
    if not author:
        return None
    if _lists_pages(outline, layout, sample):
        return Reading(layout, frames, 0, is_list=True)
    if not layout.date and (shared or sure < 0.6):
        return None
    texts = [frame if text is None else [text] for frame, text in kept]
    prose = prose_of(outline.page)
    if sum(any(map(prose.written, text)) for text in texts) < 0.3 * len(texts):
        return None
    score = sum(min(sum(map(prose.weight, text)), 2000) ** 0.5 for text in texts)
    aside = any(map(is_furniture, islice(frames[0][0].iterancestors(), 6)))
    doubt = (0.3 if aside else 1) * (0.5 if shared else 1) * (1 if layout.date else 0.5)
    return Reading(layout, frames, score * doubt * sure * len(kept) / offered)


def _with_text(
    outline: Outline, frames: list[Frame], body: Trail
) -> list[tuple[Frame, Element | None]]:
    """The frames that have such a text. Of one that holds the next, the text is the next one's."""
    if not body:
        return [(frame, None) for frame in frames]
    owners = {locate(outline, frame, body): frame for frame in frames}
    return [(frame, text) for text, frame in owners.items() if text is not None]


def _holds_labels(outline: Outline, frames: list[Frame], bodies: Sequence[Element | None]) -> bool:
    """Whether the text has no element to itself, so that the author and date are inside it."""
    dated = stamps(outline.page)
    marked = 0
    for frame, body in zip(frames, bodies, strict=False):
        own = [e for part in frame for e in part.iter() if e in dated]
        start, end = outline.extent[frame[0]][0], outline.extent[frame[-1]][1]
        marked += (
            body is None
            or outline.extent[body] == (start, end)
            or (bool(own) and all(outline.holds(body, element) for element in own))
        )
    return marked > len(frames) / 2


def _lists_pages(outline: Outline, layout: Layout, frames: list[Frame]) -> bool:
    """Rows of threads and boards have dates and names too, but each leads to a page of its own."""
    titles = defaultdict(set)
    for frame in frames:
        # A title's own class changes with its being new or pinned, so it goes by what holds it.
        links = reversed(list(title_links(outline, frame, layout)))
        for holder, link in {mark_of(link, 2)[1:]: link for link in links}.items():
            titles[holder].add(outline.text(link))
    return max(map(len, titles.values()), default=0) > 0.7 * len(frames)


def _by_habit(outline: Outline, habits: Habits) -> Reading | None:
    for layout, _ in habits.layouts.most_common(_MOST_TRIED):
        frames = [frame for frame, _ in _with_text(outline, _frames(outline, layout), layout.body)]
        if frames and not _lists_pages(outline, layout, frames):
            return Reading(layout, frames, 0)
    return None


def _frames(outline: Outline, layout: Layout) -> list[Frame]:
    mark, marks = layout.framing.mark, list(stamps(outline.page)) or _people(outline)
    return layout.framing.frames(outline, (e for e in marks if mark_of(e, len(mark)) == mark))


def _lone_post(outline: Outline, before: Element | None) -> Reading | None:
    """A post with nothing to compare it to: a thread's only one, or an opening post set apart."""
    limit = len(outline.pieces) if before is None else outline.extent[before][0]
    early = [s for s in stamps(outline.page).values() if s.pieces.stop <= limit and not s.aside]
    readings, tried = [], set()
    for stamp in early[:_MOST_TRIED]:
        for frame in _widening(outline, stamp.block, limit):
            if tuple(frame) in tried:
                continue
            tried.add(tuple(frame))
            reading = _judge(outline, Framing((), 0), [frame])
            if reading and _is_convincing(outline, reading, opening=before is not None):
                readings.append(reading)
                break
    return max(readings, key=lambda reading: reading.score, default=None)


def _widening(outline: Outline, block: Element, limit: int) -> Iterator[Frame]:
    """Ever more of the page around a date, stopping short of the replies."""
    for parent in islice(block.iterancestors(), 8):
        if parent.tag == "html" or parent.tag == "nav":
            return
        frame, rest = [], [parent]
        while rest:
            element = rest.pop()
            start, end = outline.extent[element]
            if end <= limit and start < end:
                frame.append(element)
            elif start < limit:
                rest += reversed(outline.children(element))
        if frame:
            yield frame
        if outline.extent[parent][1] > limit:
            return


def _is_convincing(outline: Outline, reading: Reading, *, opening: bool) -> bool:
    """A heading with a byline is no post: there must be text, in an element of its own."""
    layout, frame = reading.layout, reading.frames[0]
    body = locate(outline, frame, layout.body) if layout.body else None
    if body is None or re.fullmatch(r"h\d|head\w*", tag(body)):
        return False
    if not _is_posts(outline.page, reading):
        return False
    post = read_post(outline, frame, layout)
    block = locate(outline, frame, layout.date) if layout.date else None
    if not post or block is None or post.text == outline.page.title:
        return False
    (start, end), (first, last) = outline.extent[body], outline.extent[block]
    if max(start - last, first - end) > _NEAR:
        return False
    if set(crumbs(outline.page)) & set(body.iter("a")):
        return False
    named = any(piece.worth >= PROMISING for piece in outline.inside(body))
    apart = named and not _holds_labels(outline, [frame], [body])
    enough = 2 if apart else 40 if opening else 12
    return min(prose_of(outline.page).written(body), len(post.text)) >= enough
