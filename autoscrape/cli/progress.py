"""Progress on standard error: a live bar on a terminal, plain lines elsewhere."""

import logging
import sys
import time
from datetime import timedelta
from typing import TYPE_CHECKING, Self

from autoscrape.cli.console import say
from autoscrape.plan.plan import Plan
from autoscrape.store.model import Outcome
from autoscrape.store.run import Counts, Run
from autoscrape.text.messages import counted, printable

if TYPE_CHECKING:
    import rich.progress

_BETWEEN_LINES = 5.0


def _within_search(run: Run, counts: Counts) -> list[str]:
    """How far a lone search is, if its site states a total."""
    progress = {k: v for task in run.tasks(kind="search") for k, v in task.progress.items()}
    if not (stated := progress.get("stated")):
        return []
    opened = sum(count for (role, _), count in counts.pages.items() if role == "detail")
    if opened:
        return [f"{opened:,} opened from {counted(stated, 'row')}"]
    return [f"{progress.get('rows', 0):,} of {counted(stated, 'row')}"]


class Progress(logging.Handler):
    def __init__(self, plan: Plan) -> None:
        super().__init__()
        self._logger = logging.getLogger("autoscrape")
        self._logger.setLevel("ERROR" if plan.quiet else plan.loglevel)
        self._plan = plan
        self._wanted = self._logger.isEnabledFor(logging.INFO)
        self._bar: rich.progress.Progress | None = None
        self._since: tuple[float, int] | None = None
        self._next_line = time.monotonic() + 1

    def __enter__(self) -> Self:
        self._logger.addHandler(self)
        if self._wanted and sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import BarColumn, Progress, TextColumn

            columns = (BarColumn(20), TextColumn("{task.description}", markup=False))
            self._bar = Progress(*columns, console=Console(stderr=True), transient=True)
            self._task = self._bar.add_task("Starting", total=None)
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._logger.removeHandler(self)
        if self._bar:
            self._bar.stop()

    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())

    def ask(self, question: str) -> bool:
        if not sys.stdin or not sys.stdin.isatty():
            say(question)
            return False
        if self._bar:
            self._bar.stop()
        say(f"{question} [y/N]")
        agreed = sys.stdin.readline().strip().lower().startswith("y")
        if self._bar:
            self._bar.start()
        return agreed

    def show(self, run: Run, latest: str) -> None:
        now = time.monotonic()
        if not self._wanted or (not self._bar and now < self._next_line):
            return
        counts = run.counts()
        if not self._bar and not counts.pages and now < self._next_line + _BETWEEN_LINES:
            return
        searching = self._plan.searches or bool(counts.searches)
        tasks = (
            [*counts.searches.items()]
            if searching
            else [(o, n) for (_, o), n in counts.tasks.items()]
        )
        total = sum(count for _, count in tasks)
        done = total - sum(count for outcome, count in tasks if outcome == Outcome.PENDING)
        parts = [f"{counted(sum(counts.pages.values()), 'page')} saved"]
        self._since = self._since or (now, done)
        if total > 1:
            parts.append(f"{done:,} of {total:,} {'searches' if searching else 'links'}")
        if total == 1 and searching:
            parts += _within_search(run, counts)
        if total > 1 and done > self._since[1]:
            rate = (done - self._since[1]) / (now - self._since[0])
            parts.append(
                f"{rate:.1f} a second, {timedelta(seconds=round((total - done) / rate))} left"
            )
        text = printable(", ".join(parts) + (f": {latest[:80]}" if latest else ""))
        if self._bar:
            self._bar.update(
                self._task, description=text, completed=done, total=total if total > 1 else None
            )
        else:
            say(text)
            self._next_line = now + _BETWEEN_LINES
