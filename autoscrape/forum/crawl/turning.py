"""Going through the pages of one board or thread, in order."""

from collections.abc import Iterator
from dataclasses import dataclass

from autoscrape.errors import Blocked, Refused
from autoscrape.forum.crawl.guides import Guide
from autoscrape.forum.reading.addresses import key_of
from autoscrape.jobs.lists.paging import ListView, scroll, turn
from autoscrape.jobs.steps import is_login_wall
from autoscrape.jobs.visitor import Visitor
from autoscrape.page import urls
from autoscrape.page.page import SCROLLS, Page, having
from autoscrape.store.model import Task


class Gone(Refused):
    """A listed link leads to no page of this forum."""


@dataclass(frozen=True)
class Leaf:
    """One page of a board or thread."""

    page: Page
    number: int
    url: str | None  # by which it can be opened again; None if it took a click or a scroll


@dataclass(frozen=True)
class PageTurner:
    visitor: Visitor
    guide: Guide
    sampled: dict[str, Page]  # pages fetched while learning, each good for one use

    def leaves(self, task: Task, url: str, number: int) -> Iterator[Leaf]:
        """From page `number`, which is at `url`. The caller stops when nothing is new."""
        leaf: Leaf | None = Leaf(self._open(url), number, url)
        opened = {key_of(url)}
        while leaf:
            yield leaf
            following = self.guide.following(leaf.page, task.data["url"], leaf.number, task.kind)
            address = following if isinstance(following, str) else following and following.url
            if address and key_of(address) in opened:
                return
            if address:
                opened.add(key_of(address))
                leaf = Leaf(self._open(address), leaf.number + 1, address)
            elif following and not isinstance(following, str):
                leaf = _changed(leaf, turn(self.visitor, ListView.first(leaf.page), following).page)
            elif having(leaf.page.tree, SCROLLS):
                leaf = _changed(
                    leaf, scroll(self.visitor, ListView.first(leaf.page), has_next=False).page
                )
            else:
                return

    def _open(self, url: str) -> Page:
        return self.sampled.pop(key_of(url), None) or open_page(self.visitor, url)


def open_page(visitor: Visitor, url: str) -> Page:
    page = visitor.open(url)
    if page.status in (401, 403):
        raise _shut_out(url)
    if page.status >= 400:
        raise Gone(f"The site answered HTTP {page.status} for {url}.")
    if not urls.same_site(url, page.url):
        raise Gone(f"It leads to another host: {page.url}")
    return page


def insist_on_entry(page: Page) -> None:
    """Raise Blocked if a page that lists nothing asks for a log-in."""
    if is_login_wall(page):
        raise _shut_out(page.url)


def _shut_out(url: str) -> Blocked:
    return Blocked(f"{url} is not open to visitors. If it wants a log-in, use --first.")


def _changed(leaf: Leaf, page: Page) -> Leaf | None:
    return None if page is leaf.page else Leaf(page, leaf.number + 1, None)
