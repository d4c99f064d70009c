"""Reading every page once, and settling what only the whole site can: signatures, date order."""

import heapq
import pickle
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Self

from autoscrape.errors import Refused
from autoscrape.forum.export.threads import Thread, ThreadPage
from autoscrape.forum.reading.addresses import stated_address, without_paging
from autoscrape.forum.reading.configured import configured_posts
from autoscrape.forum.reading.fields import in_order
from autoscrape.forum.reading.post import Post, identities
from autoscrape.forum.reading.posts import Habits, PagePosts, read_posts, thread_title
from autoscrape.page import urls
from autoscrape.page.page import Page
from autoscrape.text.messages import cause_of
from autoscrape.values.date_words import usual_order

_TEACHERS = 20
_PERSONAL = ("creator", "author", "contributor", "name", "nick", "modifier", "owner", "poster")


@dataclass(frozen=True)
class PlacedPost:
    """A post with its place in the forum."""

    post: Post
    date: str | None
    position: int
    thread: Thread
    site: str
    base: str  # what its links are relative to, where they are left as written
    page: ThreadPage
    parent: int | None = None  # the position of the post that it answers
    parent_url: str | None = None


@dataclass
class _Site:
    habits: Habits = field(default_factory=Habits)
    orders: Counter[str] = field(default_factory=Counter)  # the evidence for DMY and for MDY
    locale: str = ""


class CollectedPosts:
    """Posts wait in a temporary file, so a forum of any size fits."""

    def __init__(self, date_order: str | None = None) -> None:
        self.pages = 0
        self.without_posts: list[ThreadPage] = []
        self.partly_read: list[tuple[ThreadPage, int]] = []  # with how many posts were missed
        self.unreadable: list[str] = []
        self.guessed_orders: dict[str, str] = {}  # by an example of the dates that it decided
        self.people: dict[str, None] = {}
        self.profiles: set[str] = set()
        self._date_order = date_order
        self._sites: dict[str, _Site] = defaultdict(_Site)
        self._threads: dict[tuple[str, str], Thread] = {}
        self._crawled: dict[str, Thread] = {}
        self._counts: Counter[str] = Counter()
        self._seen: set[int] = set()
        self._answered: dict[int, int] = {}  # the position of each post that has a reply
        self._endings: Counter[int] = Counter()
        self._spool = tempfile.TemporaryFile()  # noqa: SIM115
        self._spooled = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._spool.close()

    def __len__(self) -> int:
        return len(self._seen)

    def read(self, sources: Sequence[ThreadPage]) -> None:
        """The largest pages have the most posts, and so teach the layouts that the rest need."""
        largest = heapq.nlargest(_TEACHERS, sources, key=_size)
        loaded = {id(source): self._load(source) for source in largest}
        for source in sources:
            if page := loaded.pop(id(source)) if id(source) in loaded else self._load(source):
                self._read(source, page)

    @property
    def short_threads(self) -> list[tuple[Thread, int]]:
        """Those with fewer posts than their crawl counted, and how many there are."""
        found = ((self._crawled[url], count) for url, count in self._counts.items())
        return [(thread, count) for thread, count in found if count < thread.posts]

    def entries(self) -> Iterator[PlacedPost]:
        self._spool.seek(0)
        positions: Counter[tuple[str, str]] = Counter()
        for _ in range(self._spooled):
            source, thread, site, base, posts = pickle.load(self._spool)
            for post, key, parent in posts:
                positions[thread.url, thread.title] += 1
                date = self._date(post, source.fetched_at, self._sites[site or _folder(source)])
                position = positions[thread.url, thread.title]
                if key in self._answered:
                    self._answered[key] = position
                place = (position, thread, site, base, source, self._answered.get(parent))
                yield PlacedPost(self._unsigned(post), date, *place)

    def _load(self, source: ThreadPage) -> Page | None:
        try:
            page = Page.from_file(source.path, source.url)
            site = self._sites[_origin(page) or _folder(source)]  # parses it, and may be refused
            if not source.rules:
                site.habits.learn(page)
        except (OSError, Refused) as error:
            self.unreadable.append(f"{source.path}: {cause_of(error)}")
            return None
        return page

    def _read(self, source: ThreadPage, page: Page) -> None:
        origin = _origin(page)
        site = self._sites[origin or _folder(source)]
        if source.rules:
            found = PagePosts(configured_posts(page, source.rules))
        else:
            found = read_posts(page, site.habits)
        posts = found.posts
        # Where the crawl got as many posts as the forum states, the rest is something else.
        if found.missed and not (source.thread and source.thread.verified):
            self.partly_read.append((source, found.missed))
        self.pages += 1
        if source.thread:
            self._crawled[source.thread.url] = source.thread
            self._counts[source.thread.url] += len(posts)
        if not posts:
            self.without_posts.append(source)
            return
        thread = source.thread or self._thread_of(page)
        keys = [
            hash((origin, thread.title, source.thread and thread.url, x)) for x in identities(posts)
        ]
        placed = [
            (post, key, None if post.parent is None else keys[post.parent])
            for post, key in zip(posts, keys, strict=True)
            if key not in self._seen
        ]
        new = [post for post, _, _ in placed]
        self._answered.update((parent, 0) for _, _, parent in placed if parent is not None)
        self._seen.update(keys)
        base = page.base or stated_address(page)
        site.locale = site.locale or page.locale
        site.orders.update(_order_evidence(posts, source.fetched_at))
        self._endings.update(hash((post.author, post.ending)) for post in new if post.ending)
        self._note_people(new, thread, base)
        pickle.dump(
            (replace(source, rules=None, thread=None), thread, origin, base, placed), self._spool
        )
        self._spooled += 1

    def _thread_of(self, page: Page) -> Thread:
        url, title = stated_address(page) or page.url, thread_title(page)
        return self._threads.setdefault((without_paging(url), title), Thread(url, title))

    def _note_people(self, posts: list[Post], thread: Thread, base: str) -> None:
        for post in posts:
            for name, profile in ((post.author, post.author_url), *post.mentions):
                self.people.update({name: None} if name else {})
                self.profiles.update(
                    filter(None, [profile, profile and urls.resolve(base, profile)])
                )
        for more in (thread.more, *(post.more for post in posts)):
            for predicate, value in more.items():
                if predicate.lower().endswith(_PERSONAL) and value.type not in ("id", "rdf:HTML"):
                    self.people[value.text] = None

    def _unsigned(self, post: Post) -> Post:
        if post.ending and self._endings[hash((post.author, post.ending))] > 1:
            return replace(post, text=post.text.removesuffix(post.ending).rstrip())
        return post

    def _date(self, post: Post, now: datetime, site: _Site) -> str | None:
        when = post.when
        if not when or when.exact or not when.date or not when.date.orders:
            return when.iso(now) if when else None
        order = self._date_order
        if not order and site.orders["DMY"] != site.orders["MDY"]:
            order = site.orders.most_common(1)[0][0]
        if not order:
            order = usual_order(site.locale)
            if (
                when.iso(now, "DMY") != when.iso(now, "MDY")
                and order not in self.guessed_orders.values()
            ):
                self.guessed_orders[when.text] = order
        return when.iso(now, order)


def _order_evidence(posts: list[Post], now: datetime) -> Counter[str]:
    """A 13 in either place settles it; failing that, the reading that keeps posts in order."""
    dates = [
        post.when.date for post in posts if post.when and post.when.date and post.when.date.orders
    ]
    evidence = Counter(date.orders[0] for date in dates * 10 if len(date.orders) == 1)
    if dates and not evidence:
        sorted_as = [o for o in ("DMY", "MDY") if in_order([d.iso(now, o) for d in dates]) == 1]
        evidence.update(sorted_as if len(sorted_as) == 1 else [])
    return evidence


def _size(source: ThreadPage) -> int:
    try:
        return source.path.stat().st_size
    except OSError:
        return 0


def _origin(page: Page) -> str:
    address = page.base or stated_address(page)
    return urls.origin(address) if address else ""


def _folder(source: ThreadPage) -> str:
    return str(source.path.parent)
