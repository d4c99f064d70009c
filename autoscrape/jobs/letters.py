"""Results that a site divides by their first letter: each further letter is a search of its own."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from autoscrape.errors import TryAgain
from autoscrape.jobs.visitor import Visitor
from autoscrape.page.alphabet import letter_links
from autoscrape.page.page import Page
from autoscrape.store.model import Advance, Outcome, Task, Verdict
from autoscrape.store.run import Run


def further_letters(search: Task, letters: Iterable[str]) -> Advance:
    tasks = [
        Task(
            "search",
            f"{search.key} under {letter}",
            f"{search.label}, under {letter}",
            {**search.data, "letter": letter, "first letter": search.key},
        )
        for letter in letters
    ]
    return Advance(tasks=tasks, notes={f"letters of {search.key}": True})


def is_lettered(run: Run, search: Task) -> bool:
    return "letter" in search.data or bool(run.note(f"letters of {search.key}"))


def under_letter(visitor: Visitor, page: Page, letter: str) -> Page:
    link = letter_links(page).get(letter)
    if link is None:
        raise TryAgain(f'The results no longer offer the letter "{letter}".')
    return visitor.press(page, link.element, lambda now: now.text != page.text)


def joint_verdicts(run: Run) -> dict[int, Verdict]:
    """Where every letter states the total of all, each falls short, and together they may not."""
    short = defaultdict(list)
    for search in run.tasks(Outcome.INCOMPLETE, kind="search"):
        if search.verdict.capped:
            short[search.data.get("first letter", search.key)].append(search)
    return {
        search.id: replace(
            search.verdict,
            outcome=Outcome.COMPLETE,
            reason="the other letters hold the rest",
            capped=False,
        )
        for searches in short.values()
        if len(searches) > 1
        and {s.verdict.stated for s in searches} == {sum(s.verdict.rows or 0 for s in searches)}
        for search in searches
    }
