"""The one queue: hands out tasks, commits what comes of them, and knows when the run is over."""

import threading
from collections.abc import Callable

from autoscrape.jobs.job import Job
from autoscrape.store.model import Advance, Task
from autoscrape.store.writer import RunWriter


class Queue:
    def __init__(self, run: RunWriter, job: Job, max_pages: int | None) -> None:
        self.saved = sum(run.counts().pages.values())
        self.latest = ""  # the label of the task most recently begun
        self.on_form: Callable[[], None] = lambda: None
        self._run = run
        self._job = job
        self._max_pages = max_pages
        self._taken: set[int] = set()
        self._closed = False
        self._changed = threading.Condition()

    @property
    def full(self) -> bool:
        """Whether the user's own limit on pages is reached."""
        return self._max_pages is not None and self.saved >= self._max_pages

    def take(self) -> Task | None:
        """The next task, once there is one. None when there will be no more."""
        with self._changed:
            while not self._closed and not self.full:
                has_room = (
                    self._max_pages is None or self.saved + len(self._taken) < self._max_pages
                )
                task = self._run.next_task(self._taken) if has_room else None
                if not task and not self._taken:
                    self._run.commit(None, self._job.review())
                    task = self._run.next_task(())
                    if not task:
                        self.close()
                        return None
                if task:
                    self._taken.add(task.id)
                    self.latest = task.label
                    self._changed.notify()
                    return task
                self._changed.wait()
            return None

    def commit(self, task: Task, advance: Advance) -> bool:
        """Returns whether the task may go on."""
        with self._changed:
            if advance.captures and self.full:
                return False
            self.saved += sum(not c.replaces and c.role != "evidence" for c in advance.captures)
        self._run.commit(task, advance)
        if task.kind == "page" and any(capture.role == "form" for capture in advance.captures):
            self.on_form()
        if advance.tasks and not advance.verdict:
            with self._changed:
                self._changed.notify()
        return not (self.full and advance.captures)

    def release(self, task: Task, *, abandoned: bool = False) -> None:
        with self._changed:
            self._taken.discard(task.id)
            if self.full or abandoned:
                self._changed.notify_all()

    def start_over(self, ids: set[int]) -> None:
        with self._changed:
            self._run.start_over(ids)
            self.saved = sum(self._run.counts().pages.values())

    def reopen(self) -> None:
        with self._changed:
            self._closed = False

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def end_at_limit(self) -> None:
        if self.full:
            if not self._run.next_task(()):
                self._run.commit(None, self._job.review())
            self._run.limit_pending("--max-pages was reached")
