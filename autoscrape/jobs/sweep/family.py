"""A split search and the searches that it was cut into: which records each of them holds."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from autoscrape.jobs.search.query import Query
from autoscrape.jobs.search.wholes import with_sections
from autoscrape.jobs.sweep.tasks import cut_key
from autoscrape.store.model import MISSING, Outcome, Task, Verdict
from autoscrape.store.run import Run

_WORST_FIRST = (
    *MISSING,
    *(Outcome.SPLIT, Outcome.LIMITED, Outcome.SKIPPED),
    *(Outcome.UNVERIFIED, Outcome.COMPLETE, Outcome.EMPTY),
)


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
        return [task for part in cut.progress.get("parts", ()) for task in self.sections(part)]

    def sections(self, key: str) -> list[Task]:
        """A search, and those for its further tabs and letters."""
        return list(map(self.now, filter(None, map(self._run.task, with_sections(self._run, key)))))

    def whole(self, key: str) -> Task | None:
        """A search, with one verdict for all its sections: the worst, and all their rows."""
        sections = self.sections(key)
        if len(sections) < 2:
            return next(iter(sections), None)
        verdicts = [section.verdict for section in sections]
        worst = min(verdicts, key=lambda verdict: _WORST_FIRST.index(verdict.outcome))
        rows, capped = sum(v.rows or 0 for v in verdicts), any(v.capped for v in verdicts)
        return replace(sections[0], verdict=replace(worst, rows=rows, capped=capped))

    def adds_to(self, search: Task, other: Task) -> bool:
        """Whether it has a record that the other lacks, under any tab or letter."""
        others = self.sections(other.key)
        return any(self.unseen(section, others) for section in self.sections(search.key))

    def now(self, task: Task) -> Task:
        return replace(task, verdict=self._verdicts.get(task.id, task.verdict))

    def total(self, sections: Sequence[Task]) -> int | None:
        """What the site says that a search holds, if that is more than it showed."""
        filled = [section for section in sections if section.verdict.rows] or sections[:1]
        stated = [section.verdict.stated or 0 for section in filled]
        shown = sum(section.verdict.rows or 0 for section in filled)
        # Each section may state the total of all, and one tab may hold the rows of another.
        is_joint = (len(set(stated)) == 1 and stated[0] >= shown) or self._run.repeats_among(filled)
        total = max(stated) if is_joint else sum(stated)
        return total if all(stated) and total > shown else None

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
        while parent := self._run.task(Query.of(search).parent or ""):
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
        """A search with one hit may show the record's own page, and no row. These pages' words."""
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
    """Whether a record's page has most of a row's words: "Details" or a date may differ."""
    words = _words(row)
    return len(words & page) >= 0.7 * len(words)
