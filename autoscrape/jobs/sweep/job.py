"""Many searches from one plan, unrolled a few hundred at a time."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import astuple
from itertools import takewhile

from autoscrape.errors import Ambiguous, AutoScrapeError, NotOnPage, UsageError
from autoscrape.jobs.sweep.choices import choices
from autoscrape.jobs.sweep.queries import Query
from autoscrape.jobs.sweep.splitting import SplittingJob
from autoscrape.jobs.visitor import Visitor
from autoscrape.page.forms.finding import find_field, find_form
from autoscrape.page.page import Page
from autoscrape.plan.inputs import describe
from autoscrape.plan.plan import Plan
from autoscrape.plan.ranges import parse_between
from autoscrape.plan.settings import Setting
from autoscrape.plan.sweeps import Axis, Each, axes_of, combination, count, is_open, labels_of
from autoscrape.store.model import Advance, Outcome, Task, Verdict
from autoscrape.store.run import Run

BATCH = 500
Settings = tuple[Setting, ...]


class SweepJob(SplittingJob):
    """A "sweep" task stands for all the searches that start with its settings."""

    def __init__(self, plan: Plan, run: Run) -> None:
        super().__init__(plan, run)
        self.span = parse_between(plan.between) if plan.between else None
        self._axes = axes_of(plan)
        self._swept = [*labels_of(self._axes), *(self.span.labels if self.span else ())]
        self._label_is_absent = False

    def axes(self, form_url: str) -> Sequence[Axis]:
        return self._axes

    def query(self, form_url: str, settings: Settings) -> Query:
        return Query(form_url, settings, self.span, tuple(setting.value for setting in settings))

    def labels(self) -> list[str]:
        return [*super().labels(), *self._swept]

    def searches_at(self, form_url: str) -> Advance:
        return Advance(tasks=self._unroll(form_url, (), 0, 0))

    def listed(self, form_url: str, visitor: Visitor) -> Iterator[str]:
        """Every search in words. The form is opened only to read the options of a `*`."""

        def from_axis(settings: Settings, at: int) -> Iterator[str]:
            if at == len(axes):
                yield self.task_for(self.query(form_url, settings)).label
                return
            axis = axes[at]
            steps = self._options(axis, form_url, settings, visitor) if is_open(axis) else axis
            for index in range(len(steps)):
                yield from from_axis(settings + steps[index], at + 1)

        axes = self.axes(form_url)
        return from_axis((), 0)

    def work(self, task: Task, visitor: Visitor) -> Iterator[Advance]:
        if "axis" not in task.data:
            yield from super().work(task, visitor)
            return
        form_url, at, start = task.data["form"], task.data["axis"], task.data["start"]
        settings = tuple(Setting(*setting) for setting in task.data["settings"])
        axis = self.axes(form_url)[at]
        if is_open(axis):
            options = self._options(axis, form_url, settings, visitor)
            tasks = [self.rest(form_url, settings + option, at + 1) for option in options]
        elif self.rest(form_url, settings, at, start).label == task.label:
            tasks = self._unroll(form_url, settings, at, start)
        else:
            raise UsageError(
                "A file of this sweep has changed since the run began. Restore it, or give the "
                "first command again to start a new run."
            )
        yield Advance(tasks=tasks, verdict=Verdict(Outcome.COMPLETE))

    def rest(self, form_url: str, settings: Settings, at: int, start: int = 0) -> Task:
        """The task for the axes from `at` on, less their first `start` steps; or else a search."""
        axes = self.axes(form_url)[at:]
        if not axes:
            return self.task_for(self.query(form_url, settings))
        left = count(axes) - start * count(axes[len(_known(axes)) :])
        first = settings + combination(axes, (count(axes) - left) % count(axes))
        values = [astuple(setting) for setting in settings]
        return Task(
            "sweep",
            f"sweep {at} {start} {form_url} {json.dumps(values)}",
            f"{describe(first)} and on",
            {"form": form_url, "settings": values, "axis": at, "start": start},
            # What is begun is finished first, so that few tasks ever wait.
            priority=-len(axes) + (0.5 if start else 0),
            count=left,
        )

    def visit(self, task: Task, page: Page, visitor: Visitor, advance: Advance) -> None:
        super().visit(task, page, visitor, advance)
        if self._swept and any(capture.role == "form" for capture in advance.captures):
            form = find_form(page, self.plan.form_match, self.labels())
            self._label_is_absent = True
            with suppress(NotOnPage, Ambiguous):
                self._label_is_absent = not all(find_field(form, name) for name in self._swept)

    def give_up(self, task: Task, error: AutoScrapeError) -> Advance:
        """A mistyped label would fail every search in turn, so the first one ends the run."""
        if self._label_is_absent and isinstance(error, NotOnPage | Ambiguous):
            ends = {outcome for kind, outcome in self.run.counts().tasks if kind == "search"}
            if ends <= {Outcome.PENDING}:
                raise error
        return super().give_up(task, error)

    def _unroll(self, form_url: str, settings: Settings, at: int, start: int) -> list[Task]:
        known = _known(self.axes(form_url)[at:])
        end = min(start + BATCH, count(known))
        tasks = [
            self.rest(form_url, settings + combination(known, number), at + len(known))
            for number in range(start, end)
        ]
        return tasks + ([self.rest(form_url, settings, at, end)] if end < count(known) else [])

    def _options(
        self, axis: Axis, form_url: str, settings: Settings, visitor: Visitor
    ) -> list[Settings]:
        """As the form offers them once the earlier fields are set. With none, it is left alone."""
        assert isinstance(axis, Each)
        field = find_field(self.form_with(visitor, form_url, settings), axis.label)
        values = choices(field)
        if not values and not self.plan.exhaust and not (settings and field.kind == "select"):
            raise NotOnPage(
                f'The field "{field.label}" at {form_url} lists no options for "*" to go through. '
                "Give its values, as in {Kent,Essex}, or first set the field that it depends on."
            )
        return [(Setting(axis.label, value),) for value in values] or [()]


def _known(axes: Sequence[Axis]) -> list[Axis]:
    """The leading axes that can be unrolled without a look at the form."""
    return list(takewhile(lambda axis: not is_open(axis), axes))
