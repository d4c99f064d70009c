"""Ask for a page that an earlier run saved only if it has changed since."""

from collections.abc import Mapping, Sequence

from autoscrape.jobs.visitor import Visitor
from autoscrape.page.page import Page
from autoscrape.store.files import damage
from autoscrape.store.model import SavedPage, Task
from autoscrape.store.run import Run

_CONDITIONS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
_NOT_MODIFIED = 304


def validators(page: Page) -> dict[str, str]:
    """The facts to save with a page. A browser's has none: its scripts may bring other data."""
    return _conditions_among(page.headers) if page.via == "http" else {}


def revisit(task: Task, visitor: Visitor, earlier: Sequence[Run]) -> Page:
    """An unchanged page is the saved copy, with status 304."""
    saved = _last_copy(task, earlier)
    if saved and (known := _conditions_among(saved.facts)):
        answer = visitor.open(task.label, headers={_CONDITIONS[n]: v for n, v in known.items()})
        if answer.status != _NOT_MODIFIED:
            return answer
        # A copy that no script ran on cannot stand in for what a browser would show.
        if (answer.url, answer.via) == (saved.url, saved.via) and not damage(saved):
            page = saved.load()
            page.via, page.status, page.headers = answer.via, answer.status, known | answer.headers
            return page
    return visitor.open(task.label)


def _conditions_among(facts: Mapping[str, str]) -> dict[str, str]:
    return {name: facts[name] for name in _CONDITIONS if name in facts}


def _last_copy(task: Task, earlier: Sequence[Run]) -> SavedPage | None:
    for run in earlier:
        if before := run.task(task.key):
            pages = run.pages("crawl", owner=before.owner or before.id)
            if saved := next((page for page in pages if page.task == before.id), None):
                return saved
    return None
