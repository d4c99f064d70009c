"""The tasks that ask the site for no records, and only give rise to searches."""

import json
from dataclasses import astuple, dataclass
from typing import Literal

from autoscrape.jobs.search.query import Settings
from autoscrape.plan.settings import Setting
from autoscrape.store.model import Task

_AFTER_SEARCHES = -0.25  # a priority


@dataclass(frozen=True)
class Remainder:
    """The searches that begin with these settings, from step `start` of axis number `axis` on."""

    form: str
    settings: Settings
    axis: int
    start: int = 0

    def task(self, label: str, priority: float, count: int) -> Task:
        values = [astuple(setting) for setting in self.settings]
        key = f"sweep {self.axis} {self.start} {self.form} {json.dumps(values)}"
        data = {"form": self.form, "settings": values, "axis": self.axis, "start": self.start}
        return Task("sweep", key, label, data, priority=priority, count=count)


@dataclass(frozen=True)
class Splitting:
    """Cut the search with this key into parts. The task's progress then lists their keys."""

    search: str
    ways_tried: int


def cut_task(search: Task, attempt: int | str, ways_tried: int = 0) -> Task:
    data = {"cut": search.key, "ways tried": ways_tried}
    label = f"the parts of {search.label}"
    return Task("sweep", cut_key(search, attempt), label, data, priority=_AFTER_SEARCHES)


def cut_key(search: Task, attempt: int | str) -> str:
    return f"cut {attempt} of {search.key}"


@dataclass(frozen=True)
class Phase:
    """One of the three steps of --exhaust."""

    name: Literal["default", "sample", "rest"]
    form: str

    @property
    def task(self) -> Task:
        """The last phase stays in the run's report, as its verdict on the whole form."""
        kind = "exhaust" if self.name == "rest" else "sweep"
        key, label = f"exhaust {self.name} {self.form}", f"everything behind {self.form}"
        return Task(kind, key, label, {"phase": self.name, "form": self.form})


def purpose_of(task: Task) -> Remainder | Splitting | Phase | None:
    """None for a page or a search."""
    match task.data:
        case {"form": form, "settings": values, "axis": axis, "start": start}:
            return Remainder(form, tuple(Setting(*value) for value in values), axis, start)
        case {"cut": search, "ways tried": tried}:
            return Splitting(search, tried)
        case {"phase": name, "form": form}:
            return Phase(name, form)
    return None
