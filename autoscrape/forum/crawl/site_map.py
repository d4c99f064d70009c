"""A sample of a forum's pages, sorted into index pages, thread pages and the rest."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from autoscrape.errors import CutOff, Refused, TryAgain
from autoscrape.forum.reading.addresses import key_of
from autoscrape.forum.reading.flow import flow_of
from autoscrape.forum.reading.layout import ancestry_of
from autoscrape.forum.reading.patterns import local, patterns_for
from autoscrape.forum.reading.posts import Habits, find_posts, is_surely_thread
from autoscrape.forum.reading.rows import IndexRow, TitleList, title_lists
from autoscrape.jobs.visitor import Visitor
from autoscrape.lazy import lazy
from autoscrape.page import urls
from autoscrape.page.acting import acts
from autoscrape.page.controls import Control
from autoscrape.page.lists.kinds import likeness
from autoscrape.page.page import Page

MOST_SAMPLES = 50
_LISTS, _LEVELS = 4, 4


@dataclass(eq=False)
class SampledPage:
    url: str
    page: Page
    habits: Habits
    boards: list[TitleList] = field(default_factory=list)  # its lists that lead to index pages
    threads: list[TitleList] = field(default_factory=list)
    below: list["SampledPage"] = field(default_factory=list)
    name: str = ""  # the words of the link that led here
    within: str = ""  # the name of the page that it is on
    explored: bool = False

    @property
    def is_index(self) -> bool:
        return bool(self.boards or self.threads)

    @property
    def has_posts(self) -> bool:
        return bool(find_posts(self.page, self.habits))

    @lazy
    def layout(self) -> frozenset[str]:
        """The kinds of block that hold its text, each with the kind of its parent."""
        return frozenset("/".join(ancestry_of(p.block, 2)) for p in flow_of(self.page).pieces)

    def board_patterns(self) -> list[str]:
        return [pattern for titles in self.boards for pattern in patterns_for(_links(titles))]

    def thread_patterns(self) -> list[str]:
        return [p for titles in self.threads for p in patterns_for(_links(titles), self.name)]

    def and_below(self) -> Iterator["SampledPage"]:
        seen, waiting = set(), [self]
        while waiting:
            if (sample := waiting.pop(0)) not in seen:
                seen.add(sample)
                waiting += sample.below
                yield sample


class SiteMap:
    def __init__(self, visitor: Visitor, habits: Habits) -> None:
        self.samples: dict[str, SampledPage | None] = {}
        self.broken: list[str] = []  # addresses at which the site keeps answering with an error
        self._visitor = visitor
        self._habits = habits
        self._way: list[SampledPage] = []  # a link back to one of these leads up, not down
        self._thread_patterns: set[str] = set()

    def add(self, url: str, page: Page) -> SampledPage:
        self._habits.learn(page)
        sample = SampledPage(url, page, self._habits)
        sample = self.samples.setdefault(key_of(page.url), sample) or sample
        self.samples[key_of(url)] = sample
        return sample

    def sample(self, url: str) -> SampledPage | None:
        key = key_of(url)
        if key not in self.samples and len(self.samples) < MOST_SAMPLES:
            self.samples[key] = None
            page = self._open(url)
            if page and page.status < 400 and urls.same_site(url, page.url):
                self.add(url, page)
        return self.samples.get(key)

    def explore(self, sample: SampledPage, levels: int = _LEVELS) -> None:
        """Open a few links of each list, to see whether it lists boards or threads."""
        if sample.explored or not levels or sample in self._way:
            return
        sample.explored = True
        # A thread's list of similar threads does not make it an index.
        if self._is_known_thread(sample.url) or is_surely_thread(sample.page, self._habits):
            return
        self._way.append(sample)
        sample.boards, sample.threads, sample.below = [], [], []
        for titles in title_lists(sample.page)[:_LISTS]:
            if sample.has_posts and not (len(titles.rows) > 1 and titles.is_counted):
                continue
            if all(self._is_known_thread(row.url) for row in titles.rows):
                sample.threads.append(titles)
                continue
            reached = [self._follow(sample, row, levels) for row in _spread(sample.page, titles)]
            # This page is above one that is not yet understood, and must be looked at again.
            sample.explored &= not any(other in self._way[:-1] for other in reached)
            found = [other for other in reached if other and other not in self._way]
            indexes = [other for other in found if other.is_index]
            threads = [other for other in found if self._is_thread(other)]
            if indexes and len(indexes) >= len(threads):
                sample.boards.append(titles)
                sample.below += indexes
            elif threads and 2 * len(threads) >= len(found):
                sample.threads.append(titles)
                sample.below += threads
                self._thread_patterns.update(sample.thread_patterns())
        self._way.pop()

    def _open(self, url: str) -> Page | None:
        """One broken page beside the forum must not keep it from being learned."""
        for _ in range(2):
            try:
                return self._visitor.open(url)
            except Refused:
                return None
            except TryAgain as error:
                if type(error) not in (TryAgain, CutOff):
                    raise
        self.broken.append(url)
        return None

    def _follow(self, sample: SampledPage, row: IndexRow, levels: int) -> SampledPage | None:
        other = self.sample(row.url)
        if other:
            other.name, other.within = other.name or row.title, sample.name
            self.explore(other, levels - 1)
        return other

    def _is_known_thread(self, url: str) -> bool:
        return any(re.fullmatch(pattern, local(url)) for pattern in self._thread_patterns)

    def _is_thread(self, sample: SampledPage) -> bool:
        return not sample.is_index and (
            sample.has_posts or (not title_lists(sample.page) and self._like_threads(sample))
        )

    def _like_threads(self, sample: SampledPage) -> bool:
        """Whether it has the layout of another thread page, apart from what every page has."""
        others = {other for other in self.samples.values() if other and other is not sample}
        everywhere = frozenset.intersection(sample.layout, *(other.layout for other in others))
        own = sample.layout - everywhere
        alike = (other for other in others if likeness(own, other.layout - everywhere) > 0.7)
        return bool(own) and any(other.has_posts for other in alike)


def _links(titles: TitleList) -> list[tuple[str, str]]:
    return [(row.url, row.title) for row in titles.rows]


def _spread(page: Page, titles: TitleList) -> list[IndexRow]:
    """The fullest row, which has further pages if any has, and the rows at both ends."""
    harmless = [
        row
        for row, link in zip(titles.rows, titles.links, strict=True)
        if not acts(Control(page, link))
    ]
    fullest = sorted(harmless, key=lambda row: -sum(row.counts.values()))[:1]
    return list({row.url: row for row in (*fullest, *harmless[:1], *harmless[-1:])}.values())
