"""One worker: a driver, and the tasks it takes until there are none."""

import logging
import threading
from dataclasses import dataclass, field

from autoscrape.errors import (
    Ambiguous,
    AutoScrapeError,
    Blocked,
    BrowserLost,
    Diverged,
    Forbidden,
    Forgotten,
    NoRoom,
    NotOnPage,
    Refused,
    TryAgain,
    Unreachable,
)
from autoscrape.jobs.job import Job
from autoscrape.jobs.visitor import Visitor
from autoscrape.limits import LONGEST_WAIT
from autoscrape.run.politeness import Politeness
from autoscrape.run.queue import Queue
from autoscrape.store.model import MISSING, Task

log = logging.getLogger(__name__)

BACK_OFF = (0.5, 1.0, 2.0)
# Failures in a row after which the run stops and keeps the rest of its tasks for a resume.
_WHEN_SHUT_OUT, _WHEN_FAILING = 3, 25


@dataclass
class Health:
    """Shared by the workers: a site that fails everything is not asked for a million more."""

    strain: float = 0.0
    gave_up: bool = False  # on some task, for a cause that may pass
    lock: threading.Lock = field(default_factory=threading.Lock)

    def is_hopeless(self, error: AutoScrapeError, task: Task) -> bool:
        shut_out = isinstance(error, Unreachable) or (
            isinstance(error, Blocked | Forbidden) and task.kind == "search"
        )
        with self.lock:
            self.gave_up |= isinstance(error, TryAgain | Blocked)
            self.strain += 1 / (_WHEN_SHUT_OUT if shut_out else _WHEN_FAILING)
            return self.strain > 0.99


class Worker:
    def __init__(
        self, job: Job, queue: Queue, visitor: Visitor, politeness: Politeness, health: Health
    ) -> None:
        self._job = job
        self._queue = queue
        self._visitor = visitor
        self._politeness = politeness
        self._health = health

    def work(self) -> None:
        while True:
            while task := self._queue.take():
                abandoned = False
                try:
                    self._do(task)
                except Diverged as divergence:
                    self._redo(divergence)
                except NoRoom as error:
                    log.info("%s Going on with one worker fewer.", error)
                    abandoned = True
                    break
                finally:
                    self._queue.release(task, abandoned=abandoned)
            try:
                self._visitor.driver.confirm_rest()
            except Diverged as divergence:
                self._redo(divergence)
                self._queue.reopen()
            else:
                return

    def _redo(self, divergence: Diverged) -> None:
        log.info("%s Fetching the pages since the last check again.", divergence)
        self._visitor.memory.clear()
        self._queue.start_over(divergence.tasks)

    def _do(self, task: Task) -> None:
        waits = list(BACK_OFF)
        while True:
            self._visitor.driver.begin_task(task.id)
            try:
                for advance in self._job.work(task, self._visitor):
                    if not self._queue.commit(task, advance) and not advance.verdict:
                        return
                    if advance.captures and advance.progress is not None:
                        waits = list(BACK_OFF)
            except (TryAgain, Blocked, Refused, NotOnPage, Ambiguous) as error:
                task = self._job.run.task(task.key) or task
                if not self._recover(error, waits):
                    self._give_up(task, error)
                    return
            else:
                self._health.strain = 0.0
                return

    def _recover(self, error: AutoScrapeError, waits: list[float]) -> bool:
        """Prepare the next try, if there is to be one."""
        self._visitor.memory.clear()
        if isinstance(error, Forgotten | BrowserLost):
            self._visitor.forget()
        if not isinstance(error, TryAgain) or not waits or (error.wait or 0) > LONGEST_WAIT:
            return False
        back_off = waits.pop(0)
        wait = back_off if error.wait is None else error.wait
        log.info("%s Trying again in %.3g s.", error, wait)
        if isinstance(error, Unreachable):
            self._politeness.slow_down(error.url, wait)
        self._politeness.pause(wait)
        return True

    def _give_up(self, task: Task, error: AutoScrapeError) -> None:
        if isinstance(error, TryAgain) and (error.wait or 0) > LONGEST_WAIT:
            error = Blocked(f"{error} It asks us to stay away for {error.wait:.0f} s.")
            self._health.strain = 1.0
        advance = self._job.give_up(task, error)
        self._queue.commit(task, advance)
        is_missing = advance.verdict is not None and advance.verdict.outcome in MISSING
        if is_missing and self._health.is_hopeless(error, task):
            log.warning("The site is failing one request after another, so the run stops here.")
            self._queue.close()
