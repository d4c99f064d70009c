"""What the folder's last crawl of the same forum holds, and so need not be fetched again."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, timedelta
from typing import Any

from autoscrape.forum.crawl.totals import READ, Measure
from autoscrape.lazy import lazy
from autoscrape.store.model import Task
from autoscrape.store.run import Run


class Earlier:
    def __init__(self, runs: Iterable[Run], forum: dict[str, Any]) -> None:
        same = (run for run in runs if run.note("forum") == forum and run.note("measures"))
        self._run = next(same, None)
        measures = self._run.note("measures") if self._run else {}
        self._measures = {kind: Measure(*found) for kind, found in measures.items() if found}

    def task(self, key: str) -> Task | None:
        """The same board or thread then, if it was read to its end."""
        task = self._run.task(key) if self._run else None
        return task if task and task.verdict.outcome in READ else None

    def within(self, board: str) -> list[Task]:
        return self._by_board.get(board, [])

    def growth(self, task: Task) -> int | None:
        """How many posts its row says it has gained; None if there is no telling."""
        old, measure = self.task(task.key), self._measures.get(task.kind)
        if not old or not measure:
            return None
        before, now = (measure.stated(t.data["counts"]) for t in (old, task))
        if task.kind == "thread" and old.verdict.rows == 1:  # "no replies" may stand for the number
            before, now = before or 1, now or 1
        if before is None or now is None or now < before:
            return None
        # A post deleted and another written leave the count as it was.
        stirred = old.data["activity"] != task.data["activity"]
        return None if now == before and stirred else now - before

    def is_unchanged(self, task: Task) -> bool:
        """Whether its row shows that nothing was posted. The count alone cannot: only a date."""
        if not self._run or self.growth(task) != 0:
            return False
        if task.kind == "board" and not self.within(task.key):  # it is still empty
            return True
        # The site's day may be one behind ours.
        eve = date.fromisoformat(self._run.started_at[:10]) - timedelta(days=1)
        return bool(task.data.get("timed")) or "" < task.data.get("latest", "") < eve.isoformat()

    def has_count(self, task: Task) -> bool:
        measure = self._measures.get(task.kind)
        return bool(measure and measure.column in task.data["counts"])

    def share_of(self, thread: Task) -> int:
        """How much of its board's growth a listed thread accounts for."""
        replies, total = self._measures.get("thread"), self._measures.get("board")
        if self._run and not self._run.task(thread.key) and replies and total:
            return (replies.stated(thread.data["counts"]) or 1) - total.without_first
        return self.growth(thread) or 0

    @lazy
    def _by_board(self) -> dict[str, list[Task]]:
        found = defaultdict(list)
        for task in sorted(self._run.tasks() if self._run else (), key=lambda task: task.id):
            if task.kind in ("board", "thread"):
                found[task.data["board"]].append(task)
        return found
