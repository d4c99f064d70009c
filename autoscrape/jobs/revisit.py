"""Ask for a page that an earlier run saved only if it has changed since."""

import hashlib
from collections.abc import Sequence

from autoscrape.jobs.visitor import Visitor
from autoscrape.page.page import Page
from autoscrape.store.model import SavedPage, Task
from autoscrape.store.run import Run

_CONDITIONS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
_NOT_MODIFIED = 304


def validators(page: Page) -> dict[str, str]:
    """The facts to save with a page. A browser's has none: its scripts may bring other data."""
    known = page.headers if page.via == "http" else {}
    return {name: known[name] for name in _CONDITIONS if name in known}


def revisit(task: Task, visitor: Visitor, earlier: Sequence[Run]) -> Page:
    """An unchanged page is the saved copy, with status 304."""
    saved = _last_copy(task, earlier)
    known = (
        {name: saved.facts[name] for name in _CONDITIONS if name in saved.facts} if saved else {}
    )
    if saved and known:
        answer = visitor.open(task.label, headers={_CONDITIONS[n]: v for n, v in known.items()})
        if answer.status != _NOT_MODIFIED:
            return answer
        if answer.url == saved.url and (html := _intact(saved)):
            return Page(answer.url, html, "", answer.via, answer.status, known | answer.headers)
    return visitor.open(task.label)


def _last_copy(task: Task, earlier: Sequence[Run]) -> SavedPage | None:
    for run in earlier:
        if before := run.task(task.key):
            pages = run.pages("crawl", owner=before.owner or before.id)
            if saved := next((page for page in pages if page.task == before.id), None):
                return saved
    return None


def _intact(saved: SavedPage) -> str | None:
    try:
        data = saved.path.read_bytes()
    except OSError:
        return None
    return data.decode() if hashlib.sha256(data).hexdigest() == saved.sha256 else None
