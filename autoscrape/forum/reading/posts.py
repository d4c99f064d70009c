"""The posts of a thread page, found without any knowledge of the software that wrote it."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace

from autoscrape.forum.reading.account import Account
from autoscrape.forum.reading.candidates import ENOUGH, MOST_TRIED, best_option, boxes_within
from autoscrape.forum.reading.crumbs import crumbs
from autoscrape.forum.reading.flow import TextFlow, flow_of
from autoscrape.forum.reading.judging import FoundPosts, lists_pages, with_text
from autoscrape.forum.reading.layout import PostLayout, follow
from autoscrape.forum.reading.post import Post, read_post
from autoscrape.forum.reading.replies import nested_in, parents_of
from autoscrape.page.page import Page
from autoscrape.text.words import clean

_AGREEING = 3  # pages with the same layout, for it to be tried first
_PAGE_NUMBER = re.compile(
    r" [|(–—-] ?(?:page|seite|página|pagina) \d+(?: \w+ \d+)?\)?", re.IGNORECASE
)


@dataclass(frozen=True)
class PagePosts:
    posts: list[Post]
    missed: int = 0  # texts with a date and an author that are in none of them


@dataclass
class Habits:
    """What a site's fuller pages have shown, for the pages with too few posts to tell."""

    layouts: Counter[PostLayout] = field(default_factory=Counter)

    def learn(self, page: Page) -> None:
        option = None if self.settled(page) else best_option(page)
        if option and len(option.boxes) >= ENOUGH:
            self.layouts[option.layout] += 1

    def settled(self, page: Page) -> FoundPosts | None:
        """The posts by a layout that several pages agreed on, which saves searching for one."""
        flow = flow_of(page)
        for layout, pages in self.layouts.most_common(MOST_TRIED):
            if pages < _AGREEING or not layout.date or len(layout.body) < 2:
                continue
            boxes = boxes_within(flow, layout.bounds)
            trails = (layout.body, layout.date)
            fits = all(not follow(flow, f, trail)[1] for f in boxes for trail in trails)
            if fits and len(boxes) >= ENOUGH:
                return FoundPosts(layout, boxes, 0)
        return None


def find_posts(page: Page, habits: Habits | None = None) -> list[Post]:
    return read_posts(page, habits).posts


def read_posts(page: Page, habits: Habits | None = None) -> PagePosts:
    """In page order; none on a page that lists threads or boards."""
    flow = flow_of(page)
    option = (habits and habits.settled(page)) or best_option(page)
    if habits and (not option or len(option.boxes) < ENOUGH):
        known = _by_habit(flow, habits)
        if known and (not option or len(known.boxes) >= len(option.boxes)):
            option = known
    account = Account(flow, option)
    nested = nested_in([box for box, _ in account.posts])
    read = [
        (post, box, layout)
        for box, layout in account.posts
        if (post := read_post(flow, box, layout, nested[box[0]]))
    ]
    set_apart = bool(read) and not (option and read[0][2].bounds == option.layout.bounds)
    parents = parents_of(flow, [box for _, box, _ in read], opening=set_apart)
    posts = [replace(each[0], parent=parent) for each, parent in zip(read, parents, strict=True)]
    return PagePosts(posts, len(account.missed))


def is_surely_thread(page: Page, habits: Habits) -> bool:
    """Whether it has several posts, or a known layout. One or two may be a board's rules."""
    option = best_option(page)
    return bool(option and len(option.boxes) >= ENOUGH) or bool(_by_habit(flow_of(page), habits))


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


def _by_habit(flow: TextFlow, habits: Habits) -> FoundPosts | None:
    for layout, _ in habits.layouts.most_common(MOST_TRIED):
        boxes = [box for box, _ in with_text(flow, boxes_within(flow, layout.bounds), layout.body)]
        if boxes and not lists_pages(flow, layout, boxes):
            return FoundPosts(layout, boxes, 0)
    return None
