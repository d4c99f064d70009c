"""Turning a sweep into its searches, a few hundred at a time."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from autoscrape.errors import NotOnPage, UsageError
from autoscrape.jobs.search.query import Settings
from autoscrape.jobs.sweep.choices import choices
from autoscrape.jobs.sweep.scope import Scope
from autoscrape.jobs.sweep.tasks import Remainder
from autoscrape.jobs.visitor import Visitor
from autoscrape.page.forms.finding import find_field
from autoscrape.plan.inputs import describe
from autoscrape.plan.plan import Plan
from autoscrape.plan.settings import Setting
from autoscrape.plan.sweeps import Axis, Each, combination, count, is_open
from autoscrape.store.model import DONE, Advance, Task

BATCH = 500


class Unroller:
    def __init__(self, plan: Plan, scope: Scope) -> None:
        self._plan = plan
        self._scope = scope

    def first(self, form_url: str) -> list[Task]:
        return self._next_batch(form_url, (), 0, 0)

    def listed(self, form_url: str, visitor: Visitor) -> Iterator[str]:
        """Every search in words. The form is opened only to read the options of a `*`."""

        def from_axis(settings: Settings, at: int) -> Iterator[str]:
            if at == len(axes):
                yield self._scope.task_for(self._scope.query(form_url, settings)).label
                return
            axis = axes[at]
            steps = self._options(axis, form_url, settings, visitor) if is_open(axis) else axis
            for index in range(len(steps)):
                yield from from_axis(settings + steps[index], at + 1)

        axes = self._scope.axes(form_url)
        return from_axis((), 0)

    def unroll(self, task: Task, remainder: Remainder, visitor: Visitor) -> Advance:
        form_url, settings = remainder.form, remainder.settings
        at, start = remainder.axis, remainder.start
        axis = self._scope.axes(form_url)[at]
        if is_open(axis):
            options = self._options(axis, form_url, settings, visitor)
            tasks = [self.rest(form_url, settings + option, at + 1) for option in options]
        elif self.rest(form_url, settings, at, start).label == task.label:
            tasks = self._next_batch(form_url, settings, at, start)
        else:
            raise UsageError(
                "A file of this sweep has changed since the run began. Restore it, or give the "
                "first command again to start a new run."
            )
        return Advance(tasks=tasks, verdict=DONE)

    def rest(self, form_url: str, settings: Settings, at: int, start: int = 0) -> Task:
        """The task for the axes from `at` on, less their first `start` steps; or else a search."""
        axes = self._scope.axes(form_url)[at:]
        if not axes:
            return self._scope.task_for(self._scope.query(form_url, settings))
        left = count(axes) - start * count(axes[len(_known(axes)) :])
        first = settings + combination(axes, (count(axes) - left) % count(axes))
        # What is begun is finished first, so that few tasks ever wait.
        priority = -len(axes) + (0.5 if start else 0)
        label = f"{describe(first)} and on"
        return Remainder(form_url, settings, at, start).task(label, priority, left)

    def _next_batch(self, form_url: str, settings: Settings, at: int, start: int) -> list[Task]:
        known = _known(self._scope.axes(form_url)[at:])
        end = min(start + BATCH, count(known))
        tasks = [
            self.rest(form_url, settings + combination(known, number), at + len(known))
            for number in range(start, end)
        ]
        return tasks + ([self.rest(form_url, settings, at, end)] if end < count(known) else [])

    def _options(
        self, axis: Axis, form_url: str, settings: Settings, visitor: Visitor
    ) -> list[Settings]:
        """A field's options once the earlier fields are set. One that has none is left unset."""
        assert isinstance(axis, Each)
        field = find_field(self._scope.form.filled(visitor, form_url, settings), axis.label)
        values = choices(field)
        if not values and not self._plan.exhaust and not (settings and field.kind == "select"):
            raise NotOnPage(
                f'The field "{field.label}" at {form_url} lists no options for "*" to go through. '
                "Give its values, as in {Kent,Essex}, or first set the field that it depends on."
            )
        return [(Setting(axis.label, value),) for value in values] or [()]


def _known(axes: Sequence[Axis]) -> list[Axis]:
    """The leading axes that can be unrolled without a look at the form."""
    return list(takewhile(lambda axis: not is_open(axis), axes))
