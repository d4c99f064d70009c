"""A crawl's true depths.

Depth first, a page is often met by a long way round before it is met by the short one. Each page's
links are kept with its task, so the short ways can be worked out without fetching anything again.
"""

from collections import deque
from collections.abc import Iterator

from autoscrape.page import urls
from autoscrape.store.model import Outcome, Task
from autoscrape.store.run import Run


def saved_for(key: str) -> str:
    """The note that names the task which, by a redirect, did this waiting task's work."""
    return f"saved for {key}"


def holder_of(run: Run, key: str) -> Task | None:
    """The task that has an address's page and links, or is to get them."""
    task = run.task(key)
    if task and task.kind == "redirect":
        return holder_of(run, task.data["from"])
    relieved = task and task.verdict.outcome == Outcome.COMPLETE and not task.progress
    return holder_of(run, other) if relieved and (other := run.note(saved_for(key))) else task


def unfetched(run: Run) -> Iterator[tuple[str, int]]:
    """Each address that was linked to but never queued, with its fewest clicks from a start."""
    starts = (task for task in run.tasks(kind="page") if task.depth == 0)
    queue = deque((task.label, task.key, 0) for task in starts)
    reached: set[str] = set()
    while queue:
        url, key, depth = queue.popleft()
        if key in reached:
            continue
        reached.add(key)
        task = holder_of(run, key)
        if task is None:
            yield url, depth
        elif task.key != key:
            queue.appendleft((task.label, task.key, depth))
        else:
            for same_depth in task.progress.get("onward", ()):
                queue.appendleft((same_depth, urls.canonical(same_depth), depth))
            for link in task.progress.get("links", ()):
                if (key := urls.canonical(link)) not in reached:
                    queue.append((link, key, depth + 1))
