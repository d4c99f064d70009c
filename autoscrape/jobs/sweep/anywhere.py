"""Sparing a site that finds a value anywhere in a text, as "son" in "Wilson".

There each record is under many values, so far more of them are capped. But if nothing has "nq",
nothing has "onq" or "sonq", and those need not be sent.
"""

from collections.abc import Callable, Iterator

from autoscrape.jobs.search.query import Query
from autoscrape.jobs.sweep.prefixes import Prefix
from autoscrape.plan.settings import Setting
from autoscrape.store.model import Outcome, Task
from autoscrape.store.run import Run


class Anywhere:
    def __init__(self, run: Run, task_for: Callable[[Query], Task]) -> None:
        self._run = run
        self._task_for = task_for
        self._proven: set[tuple[str, str]] = set()  # each a form, and the label of its field

    def is_likely(self, search: Task, setting: Setting) -> bool:
        """A word that every row has, such as "Permit", can give the same impression."""
        return Prefix.read(setting.value).is_within(self._run.records(search.id).values())

    def worth_sending(self, search: Task, setting: Setting, parts: list[Query]) -> list[Query]:
        """Without those whose end has been searched for, and found nothing."""
        if not self._is_proven(search, setting):
            return parts
        return [
            part
            for part in parts
            if all(end.verdict.outcome != Outcome.EMPTY for end in self._ends(part, setting.label))
        ]

    def _is_proven(self, search: Task, setting: Setting) -> bool:
        """No record that was found by its start is an answer to both "on" and "n"."""
        query, records = Query.of(search), self._run.records(search.id).keys()
        shares = (
            records & self._run.records(e.id).keys() for e in self._ends(query, setting.label)
        )
        if self.is_likely(search, setting) and any(shares):
            self._proven.add((query.form, setting.label))
        return (query.form, setting.label) in self._proven

    def _ends(self, query: Query, label: str) -> Iterator[Task]:
        """The run's searches for "on" and "n", if this one is for "son"."""
        prefix = Prefix.read(query.value(label) or "")
        for start in range(1, len(prefix.stem)):
            shorter = query.having(label, prefix.stem[start:] + prefix.wildcard)
            if task := self._run.task(self._task_for(shorter).key):
                yield task
