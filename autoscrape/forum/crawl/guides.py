"""Two ways of knowing a forum: by learned patterns, or by a configuration's XPaths."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from autoscrape.forum.plan import ForumPlan
from autoscrape.forum.reading.addresses import address_of, key_of
from autoscrape.forum.reading.configured import (
    ForumXPaths,
    configured_next,
    configured_posts,
    configured_rows,
)
from autoscrape.forum.reading.crumbs import pages_above
from autoscrape.forum.reading.flipping import next_page
from autoscrape.forum.reading.posts import Habits, PagePosts, read_posts
from autoscrape.forum.reading.rows import (
    IndexRow,
    TitleList,
    content_links,
    title_list_of,
    title_lists,
)
from autoscrape.page import urls
from autoscrape.page.acting import acts
from autoscrape.page.controls import Control, controls
from autoscrape.page.page import Page


@dataclass
class BoardContents:
    """What an index page leads to. Strays are listed like the rest, but match no pattern."""

    boards: list[IndexRow] = field(default_factory=list)
    threads: list[IndexRow] = field(default_factory=list)
    strays: list[IndexRow] = field(default_factory=list)


@dataclass(frozen=True)
class ByXPaths:
    rules: ForumXPaths

    def listed(self, page: Page) -> BoardContents:
        rows = configured_rows(page, self.rules)
        return BoardContents(threads=[row for row in rows if urls.same_site(row.url, page.url)])

    def posts(self, page: Page) -> PagePosts:
        return PagePosts(configured_posts(page, self.rules))

    def following(self, page: Page, first: str, number: int, kind: str) -> str | None:
        section = self.rules.posts if kind == "thread" else self.rules.threads
        url = configured_next(page, section, number)
        return (
            url if url and urls.same_site(url, page.url) and key_of(url) != key_of(first) else None
        )

    def boards_above(self, page: Page) -> list[list[str]]:
        return []


@dataclass(frozen=True)
class ByPatterns:
    plan: ForumPlan
    habits: Habits

    def listed(self, page: Page) -> BoardContents:
        plan, links = self.plan, content_links(page)
        boards = self._board_lists(page)
        # A board's row links to its latest thread, which the board itself lists with its counts.
        shortcuts = {link for each in boards for row in each.elements for link in row.iter("a")}
        titles = {link for each in title_lists(page) for link in each.links}
        matching = [a for a, url in links.items() if a not in shortcuts and plan.is_thread(url)]
        # The label before a title, or the date after it, may lead to the same address.
        titled = {key_of(links[link]) for link in titles}
        threads = title_list_of(
            page, [a for a in matching if a in titles or key_of(links[a]) not in titled]
        )
        listed = BoardContents(_with_own_counts(boards), threads.rows)
        listed.boards += self._boards_elsewhere(page, listed)
        listed.strays = [] if plan.edited else self._strays(page, listed)
        kept = (listed.boards, listed.threads, listed.strays)
        return BoardContents(*([row for row in rows if not plan.skips(row.url)] for rows in kept))

    def _board_lists(self, page: Page) -> list[TitleList]:
        plan, links = self.plan, content_links(page)
        boards = {a for a, url in links.items() if plan.is_board(url) and not plan.is_thread(url)}
        return [title_list_of(page, [a for a in c.links if a in boards]) for c in title_lists(page)]

    def _boards_elsewhere(self, page: Page, listed: BoardContents) -> Iterator[IndexRow]:
        """Boards linked from a menu or from their parent's row, except those above this page."""
        known = {key_of(row.url) for row in listed.boards} | {key_of(page.url)}
        known.update(map(key_of, pages_above(page)))
        for control in controls(page):
            url = address_of(page, control.element)
            if url and key_of(url) not in known and self._is_board_link(control, url):
                known.add(key_of(url))
                yield IndexRow(url.partition("#")[0], control.name)

    def _strays(self, page: Page, listed: BoardContents) -> list[IndexRow]:
        """Rows among known ones, or in a list with counts on a page where nothing is known."""
        known = {row.url for row in (*listed.boards, *listed.threads)}
        # Below a list of boards, one link with a number is a statistic such as "Users online".
        least = 2 if listed.boards else 1
        return [
            row
            for each in title_lists(page)
            if any(row.url in known for row in each.rows)
            or (not listed.threads and each.is_counted and len(each.rows) >= least)
            for row, link in zip(each.rows, each.links, strict=True)
            if not (row.url in known or self.plan.is_page(row.url) or acts(Control(page, link)))
        ]

    def _is_board_link(self, control: Control, url: str) -> bool:
        plan = self.plan
        return (
            urls.same_site(url, control.page.url)
            and plan.is_board(url)
            and not (plan.is_thread(url) or plan.is_page(url) or control.text.isdigit())
            and not acts(control)
        )

    def posts(self, page: Page) -> PagePosts:
        self.habits.learn(page)
        return read_posts(page, self.habits)

    def following(self, page: Page, first: str, number: int, kind: str) -> Control | None:
        control = next_page(page, first, number, self.plan.is_page)
        return None if control and control.url and self.plan.skips(control.url) else control

    def boards_above(self, page: Page) -> list[list[str]]:
        return [[url, name] for url, name in pages_above(page).items() if self.plan.is_board(url)]


Guide = ByXPaths | ByPatterns


def _with_own_counts(boards: list[TitleList]) -> list[IndexRow]:
    """The rows. A category loses its counts, which are those of the boards inside it."""
    rows = [pair for c in boards for pair in zip(c.rows, c.elements, strict=True)]
    around = {outer for row, element in rows if row.counts for outer in element.iterancestors()}
    return [replace(row, counts={}) if element in around else row for row, element in rows]
