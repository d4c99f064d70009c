"""A search as sweeps see it: something that can be narrowed, and the searches it was cut into."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from typing import Any

from autoscrape.plan.ranges import Range
from autoscrape.plan.settings import Setting
from autoscrape.store.model import Outcome, Task, Verdict
from autoscrape.store.run import Run


@dataclass(frozen=True)
class Query:
    form: str
    settings: tuple[Setting, ...] = ()
    span: Range | None = None
    asked: tuple[str, ...] = ()  # the values of the user's own search, of which this may be a part
    parent: str | None = None  # the key of the search that it is a part of
    lengthened: str | None = None  # the label of the prefix that was made longer
    long_shot: bool = False  # that prefix ends in a character which the site may not even take

    @classmethod
    def of(cls, task: Task) -> "Query":
        data = task.data
        settings = tuple(Setting(*setting) for setting in data["settings"])
        span = Range(tuple(data["span"][0]), *data["span"][1:]) if "span" in data else None
        rest = {name: data[name] for name in ("parent", "lengthened", "long_shot") if name in data}
        own = settings[:-2] if span else settings
        return cls(data["form"], own, span, tuple(data.get("asked", ())), **rest)

    @property
    def all_settings(self) -> tuple[Setting, ...]:
        return self.settings + (self.span.settings if self.span else ())

    @property
    def data(self) -> dict[str, Any]:
        """What a search task must keep, besides its form and settings."""
        extras = {
            "span": self.span and astuple(self.span),
            "parent": self.parent,
            "lengthened": self.lengthened,
            "long_shot": self.long_shot,
        }
        return {"asked": self.asked} | {name: value for name, value in extras.items() if value}

    def value(self, label: str) -> str | None:
        return next((s.value for s in self.settings if s.label == label), None)

    def having(self, label: str, value: str) -> "Query":
        settings = {s.label: s for s in self.settings} | {label: Setting(label, value)}
        return replace(self, settings=tuple(settings.values()))


def cut_key(search: Task, attempt: int | str) -> str:
    """Of the task that cuts a search into parts. Its progress lists their keys."""
    return f"cut {attempt} of {search.key}"


class Family:
    """The parts of searches, as the store has them, with the verdicts of a review laid on top."""

    def __init__(self, run: Run, verdicts: dict[int, Verdict] | None = None) -> None:
        self._run = run
        self._verdicts = {} if verdicts is None else verdicts

    def cuts(self, search: Task) -> list[Task]:
        found: list[Task] = []
        while cut := self._run.task(cut_key(search, len(found))):
            found.append(cut)
        return found

    def parts(self, cut: Task) -> list[Task]:
        tasks = filter(None, map(self._run.task, cut.progress.get("parts", ())))
        return [replace(t, verdict=self._verdicts.get(t.id, t.verdict)) for t in tasks]

    def below(self, search: Task) -> list[Task]:
        """Its parts, their parts and so on."""
        found: dict[int, Task] = {}
        waiting = [search]
        while waiting:
            task = waiting.pop()
            probes = filter(None, [self._run.task(cut_key(task, "probe"))])
            parts = (part for cut in (*self.cuts(task), *probes) for part in self.parts(cut))
            new = {part.id: part for part in parts if part.id not in found}
            found |= new
            waiting += (part for part in new.values() if part.verdict.outcome != Outcome.EMPTY)
        return list(found.values())

    def above(self, search: Task) -> Iterator[Task]:
        """The search that it is a part of, and so on."""
        while parent := self._run.task(search.data.get("parent", "")):
            yield (search := parent)

    def count(self, searches: Sequence[Task]) -> int:
        """The records in these searches. One that several show counts once."""
        ids = _ids(searches)
        distinct = f"SELECT count(DISTINCT key) FROM records WHERE {_AMONG} AND text != ''"
        return int(self._run.query(distinct, ids)[0][0]) + sum(self._unkeyed(searches))

    def unseen(self, search: Task, others: Sequence[Task]) -> list[str]:
        """The records of one search that none of the others shows."""
        sql = f"""SELECT text FROM records WHERE task = ? AND text != ''
            AND key NOT IN (SELECT key FROM records WHERE {_AMONG})"""
        texts = [row[0] for row in self._run.query(sql, search.id, _ids(others))]
        # A single hit is often shown as its own page, where it looks nothing like its row.
        return texts[sum(self._unkeyed([t for t in others if (t.verdict.rows or 0) <= 1])) :]

    def _unkeyed(self, searches: Sequence[Task]) -> Iterator[int]:
        """For each search, its rows that have no key of their own: twins, and a hit on its own."""
        sql = f"SELECT task, sum(text != '') FROM records WHERE {_AMONG} GROUP BY task"
        keyed = dict(map(tuple, self._run.query(sql, _ids(searches))))
        return (max(t.verdict.rows or 0, 1) - keyed[t.id] for t in searches if t.id in keyed)


def answering(searches: Sequence[Task]) -> list[Task]:
    """Those whose pages are the run's data."""
    return [search for search in searches if search.verdict.outcome != Outcome.SPLIT]


_AMONG = "task IN (SELECT value FROM json_each(?))"


def _ids(searches: Sequence[Task]) -> str:
    return json.dumps([search.id for search in searches])
