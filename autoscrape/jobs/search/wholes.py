"""A search that is divided among tabs or letters, taken as a whole."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from autoscrape.jobs.search.query import Query
from autoscrape.store.model import Outcome, Reason, Task, Verdict
from autoscrape.store.run import Run
from autoscrape.store.tabs import tabs_note

CAP_NOTE = "cap stated beside tabs or letters"
CLEAN = (Outcome.COMPLETE, Outcome.UNVERIFIED, Outcome.EMPTY)


def letters_note(search_key: str) -> str:
    return f"letters of {search_key}"


def whole_of(search: Task) -> str:
    """The key of the search of which this is a section, or its own."""
    query = Query.of(search)
    return query.first_tab or query.first_letter or search.key


def is_divided(run: Run, search: Task) -> bool:
    return len(with_sections(run, whole_of(search))) > 1


def with_sections(run: Run, key: str) -> list[str]:
    """The keys of a search and of all its further sections."""
    tabs = [key, *(section_key(key, tab) for tab in run.note(tabs_note(key), ())[1:])]
    return [letter for tab in tabs for letter in _with_letters(run, tab)]


def joint_verdicts(run: Run, user_cap: int | None) -> dict[int, Verdict]:
    """The total or the cap that a section states may be the whole search's. Add them up for it."""
    short = list(filter(_is_merely_short, run.tasks(Outcome.INCOMPLETE, kind="search")))
    wholes = {whole_of(search) for search in short}
    tabs = {Query.of(search).first_letter or search.key for search in short}
    verdicts: dict[int, Verdict] = {}
    for keys in (*(with_sections(run, k) for k in wholes), *(_with_letters(run, k) for k in tabs)):
        verdicts |= _added_up([s for s in map(run.task, keys) if s and s.verdict.rows])
    if cap := user_cap or run.note(CAP_NOTE):
        verdicts |= dict(_at_cap_together(run, cap))
    return verdicts


def _at_cap_together(run: Run, cap: int) -> Iterator[tuple[int, Verdict]]:
    sections = (s for s in run.tasks_in_order("search") if s.verdict.rows)
    for key in {whole_of(section) for section in sections if whole_of(section) != section.key}:
        whole, *others = filter(None, map(run.task, with_sections(run, key)))
        rows = sum(section.verdict.rows or 0 for section in (whole, *others))
        if rows == cap and whole.verdict.outcome in CLEAN:
            reason = f"with its other tabs or letters, it ended at the cap of {cap}"
            short = replace(whole.verdict, outcome=Outcome.INCOMPLETE, capped=True)
            yield whole.id, replace(short, reason=reason, code=Reason.AT_CAP)


def _added_up(filled: Sequence[Task]) -> dict[int, Verdict]:
    if {s.verdict.stated for s in filled} != {sum(s.verdict.rows or 0 for s in filled)}:
        return {}
    reason, code = "the other tabs or letters hold the rest", Reason.OTHER_LETTERS
    return {
        s.id: replace(s.verdict, outcome=Outcome.COMPLETE, reason=reason, capped=False, code=code)
        for s in filter(_is_merely_short, filled)
    }


def _with_letters(run: Run, key: str) -> list[str]:
    return [key, *(section_key(key, letter) for letter in run.note(letters_note(key), ()))]


def _is_merely_short(search: Task) -> bool:
    return search.verdict.capped and search.verdict.code == Reason.SHORT_OF_TOTAL


def section_key(first: str, section: str) -> str:
    return f"{first} under {section}"
