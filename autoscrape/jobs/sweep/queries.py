"""A search as sweeps see it: something that can be narrowed, and the searches it was cut into."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from typing import Any

from autoscrape.jobs.search.letters import with_letters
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
        keys = (k for part in cut.progress.get("parts", ()) for k in with_letters(self._run, part))
        tasks = filter(None, map(self._run.task, keys))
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
        """The records in these searches. One that several show counts once, and twins twice."""
        lists = [s for s in searches if s.verdict.rows and not _is_single_hit(s)]
        repeats = self._run.repeats_among(lists)
        return sum(s.verdict.rows or 0 for s in lists) - repeats + len(self._single_hits(searches))

    def unseen(self, search: Task, others: Sequence[Task]) -> list[str]:
        """The records of one search that none of the others shows."""
        texts = self._run.records_only_in(search, others)
        if texts and (not search.verdict.rows or _is_single_hit(search)):
            lists = (other for other in others if other.verdict.rows)
            rows = (row for other in lists for row in self._run.records(other.id).values())
            known = any(_is_on(row, page) for page in self._single_hits([search]) for row in rows)
            return [] if known or search.verdict.capped else texts[:1]
        for page in self._single_hits(others) if texts else ():
            if row := next((text for text in texts if _is_on(text, page)), None):
                texts.remove(row)
        return texts

    def _single_hits(self, searches: Sequence[Task]) -> list[set[str]]:
        """The words of each that jumped to a record's own page, which looks nothing like a row."""
        pages = (s for s in searches if _is_single_hit(s))
        words = (_words(" ".join(self._run.records(page.id).values())) for page in pages)
        return list(filter(None, words))


def answering(searches: Sequence[Task]) -> list[Task]:
    """Those whose pages are the run's data."""
    return [search for search in searches if search.verdict.outcome != Outcome.SPLIT]


def _is_single_hit(search: Task) -> bool:
    verdict = search.verdict
    return not verdict.capped and (verdict.rows or 0) <= 1 and not search.progress.get("shape")


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def _is_on(row: str, page: set[str]) -> bool:
    """A row has a few words of its own, such as "Details", and may spell a date another way."""
    words = _words(row)
    return len(words & page) >= 0.7 * len(words)
