"""Two ways of knowing a forum: by learned patterns, or by a configuration's XPaths."""

from dataclasses import dataclass, field
from typing import Protocol

from autoscrape.page import urls
from autoscrape.page.controls import Control, controls
from autoscrape.page.forum.addresses import address_of, key_of
from autoscrape.page.forum.configured import (
    Rules,
    configured_next,
    configured_posts,
    configured_rows,
)
from autoscrape.page.forum.crumbs import crumbs
from autoscrape.page.forum.flipping import next_page
from autoscrape.page.forum.post import Post
from autoscrape.page.forum.posts import Habits, find_posts
from autoscrape.page.forum.rows import Row, columns, content_links, lone_row
from autoscrape.page.page import Page
from autoscrape.page.purpose import acts
from autoscrape.plan.forum_plan import ForumPlan


@dataclass
class Listed:
    """What an index page leads to. Strays are listed like the rest, at addresses of another form."""

    boards: list[Row] = field(default_factory=list)
    threads: list[Row] = field(default_factory=list)
    strays: list[Row] = field(default_factory=list)


class Guide(Protocol):
    def listed(self, page: Page) -> Listed: ...

    def posts(self, page: Page) -> list[Post]: ...

    def following(self, page: Page, first: str, number: int, kind: str) -> Control | str | None: ...

    def boards_above(self, page: Page) -> list[list[str]]: ...


@dataclass(frozen=True)
class ByRules:
    rules: Rules

    def listed(self, page: Page) -> Listed:
        rows = configured_rows(page, self.rules)
        return Listed(threads=[row for row in rows if urls.same_site(row.url, page.url)])

    def posts(self, page: Page) -> list[Post]:
        return configured_posts(page, self.rules)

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

    def listed(self, page: Page) -> Listed:
        plan, listed, strays = self.plan, Listed(), []
        for column in columns(page):
            unknown = []
            for row, link in zip(column.rows, column.links, strict=True):
                if plan.is_thread(row.url):
                    listed.threads.append(row)
                elif plan.is_board(row.url):
                    listed.boards.append(row)
                elif not plan.is_page(row.url) and not acts(Control(page, link)):
                    unknown.append(row)
            if len(unknown) < len(column.rows):
                listed.strays += unknown
            elif all(row.counts for row in unknown):
                strays += unknown
        if not listed.threads and not listed.boards:
            listed.strays += strays
        self._add_unlisted(page, listed)
        kept = (listed.boards, listed.threads, [] if plan.edited else listed.strays)
        return Listed(*([row for row in rows if not plan.skips(row.url)] for rows in kept))

    def _add_unlisted(self, page: Page, listed: Listed) -> None:
        """Boards may be in menus or in their parent's row; a thread may be alone in its board."""
        known = {key_of(row.url) for row in (*listed.boards, *listed.threads)} | {key_of(page.url)}
        known.update(key_of(url) for link in crumbs(page) if (url := address_of(page, link)))
        in_rows = {link for c in columns(page) for row in c.elements for link in row.iter("a")}
        for link, url in content_links(page):
            if link not in in_rows and key_of(url) not in known and self.plan.is_thread(url):
                known.add(key_of(url))
                listed.threads.append(lone_row(page, link))
        for control in controls(page):
            url = address_of(page, control.element)
            if url and key_of(url) not in known and self._is_board_link(control, url):
                known.add(key_of(url))
                listed.boards.append(Row(url.partition("#")[0], control.name))

    def _is_board_link(self, control: Control, url: str) -> bool:
        plan = self.plan
        return (
            urls.same_site(url, control.page.url)
            and plan.is_board(url)
            and not (plan.is_thread(url) or plan.is_page(url) or control.text.isdigit())
            and not acts(control)
        )

    def posts(self, page: Page) -> list[Post]:
        self.habits.learn(page)
        return find_posts(page, self.habits)

    def following(self, page: Page, first: str, number: int, kind: str) -> Control | None:
        control = next_page(page, first, number, self.plan.is_page)
        return None if control and control.url and self.plan.skips(control.url) else control

    def boards_above(self, page: Page) -> list[list[str]]:
        links = ((address_of(page, link), page.text_of(link)) for link in crumbs(page))
        return [[url, name] for url, name in links if url and self.plan.is_board(url)]
