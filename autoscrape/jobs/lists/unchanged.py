"""For --only-new: what an earlier run fetched from a row that still reads the same."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby, zip_longest
from typing import Any

from autoscrape.page import urls
from autoscrape.page.page import Document, Page
from autoscrape.store.files import damage, file_hash
from autoscrape.store.model import KEPT, LINK, MISSING, Capture, Reason, SavedPage, Task
from autoscrape.store.run import Run

_ADDRESS, _PARTS = "link address", "link parts"  # among a page's facts
_SEPARATOR = re.compile(r"[/?&;#]")
# Between two runs, a link's address may change in a part that means nothing, such as a session's
# token. That part is ignored once this many such links in a row have brought unchanged content.
_PROOFS = 3


@dataclass(frozen=True)
class LinkId:
    """What a row's link is known by from one run to the next."""

    key: int  # of the row's text and the link's name
    address: str | None

    def put_on(self, captures: list[Capture], *, is_whole: bool) -> None:
        for capture in captures:
            parts = len(captures) if is_whole else 0
            capture.facts |= {LINK: self.key, _ADDRESS: self.address, _PARTS: parts}


class Unchanged:
    """Of one list. Whatever is in doubt is fetched again."""

    def __init__(self, run: Run, owner: Task, memory: dict[str, Any]) -> None:
        self._owner = owner
        self._runs = _runs_to_ask(run, owner)
        self._proofs: Counter[frozenset[int]] = memory.setdefault("idle parts", Counter())

    def captures(self, link_id: LinkId, task_key: str) -> list[Capture]:
        """All that the link brought last time, or nothing if it has to be opened."""
        pages = self._pages(link_id, task_key)
        moved = _moved_parts(link_id, pages)
        if (moved and self._proofs[moved] < _PROOFS) or any(map(damage, pages)):
            return []
        return [Capture(page, page.role, facts=page.facts | {KEPT: True}) for page in pages]

    def compare(self, link_id: LinkId, task_key: str, fetched: list[Capture]) -> None:
        """Learn from a link that was opened only because its address had changed."""
        pages = self._pages(link_id, task_key)
        if (moved := _moved_parts(link_id, pages)) and not any(map(damage, pages)):
            is_same = len(pages) == len(fetched) and all(map(_is_same, pages, fetched))
            self._proofs[moved] = self._proofs[moved] + 1 if is_same else 0

    def _pages(self, link_id: LinkId, task_key: str) -> list[SavedPage]:
        for run in self._runs:
            lists = groupby(run.opened_by(link_id.key), lambda page: page.owner)
            found = [(run.task_by_id(owner), list(pages)) for owner, pages in lists]
            own = [pages for owner, pages in found if owner.key == self._owner.key]
            # A capped search may be split in other places than last time.
            fellows = [pages for owner, pages in found if _scope(owner) == _scope(self._owner)]
            if len(fellows) > 1:
                fellows = [p for p in fellows if link_id.address and not _moved_parts(link_id, p)]
            for pages in own or fellows:
                if pages[-1].facts[_PARTS] == len(pages):
                    return pages
            if found or run.task(task_key):
                break
        return []


def _runs_to_ask(run: Run, owner: Task) -> list[Run]:
    """The job's last run, and the one before each in which this list broke off."""
    runs = []
    while earlier := run.previous():
        runs.append(run := earlier)
        same = run.task(owner.key)
        if same is None and run.counts().searches:
            break
        if same and (same.verdict.outcome not in MISSING or same.verdict.code == Reason.UNFETCHED):
            break
    return runs


def _scope(owner: Task) -> list[object]:
    """The same for all parts of one search of the user's."""
    return [owner.data.get(name) for name in ("form", "asked", "tab")]


def _moved_parts(link_id: LinkId, pages: list[SavedPage]) -> frozenset[int]:
    """The places in which the link's address is not what it was."""
    was = pages[0].facts[_ADDRESS] if pages else link_id.address
    old, new = (_SEPARATOR.split(urls.canonical(url or "")) for url in (was, link_id.address))
    return frozenset(n for n, (one, other) in enumerate(zip_longest(old, new)) if one != other)


def _is_same(saved: SavedPage, capture: Capture) -> bool:
    content = capture.content
    if isinstance(content, Document):
        return file_hash(content.path) == saved.sha256
    return isinstance(content, Page) and saved.is_page and saved.load().text == content.text
