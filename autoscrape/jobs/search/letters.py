"""Results that a site divides by their first letter: each further letter is a search of its own."""

from collections.abc import Sequence
from dataclasses import replace

from autoscrape.drivers.entry import Entry, words_of
from autoscrape.errors import Refused, TryAgain
from autoscrape.jobs.lists.paging import ListView
from autoscrape.jobs.search.answers import typed_words
from autoscrape.jobs.search.query import Query
from autoscrape.jobs.visitor import Visitor
from autoscrape.page.lists.listing import shows_results
from autoscrape.page.page import Page
from autoscrape.page.paging.alphabet import letter_links, other_letters
from autoscrape.store.model import Advance, Outcome, Reason, Task, Verdict
from autoscrape.store.run import Run


def letters_left(before: Page, view: ListView, entry: Entry) -> list[str]:
    """The letters that the first answer to a search does not show."""
    links = letter_links(view.page)
    if not links:
        return []
    # A search for "B" already stands at that letter; an option such as "Active" does not mean A.
    typed = [word for word in map(words_of, entry.settings) if len(word) == 1]
    # Typed text such as "Ashby" may choose the letter too. It is left out only where there are no
    # rows to check that against and every letter is a plain link, which is safe to try.
    if view.listing or not all(link.url for link in links.values()):
        typed += typed_words(before, entry)
    return other_letters(view.page, view.listing, typed)


def further_letters(search: Task, letters: Sequence[str]) -> Advance:
    tasks = [
        Task(
            "search",
            _key(search.key, letter),
            f"{search.label}, under {letter}",
            replace(Query.of(search), letter=letter, first_letter=search.key).data,
        )
        for letter in letters
    ]
    return Advance(tasks=tasks, notes={_note(search.key): list(letters)})


def is_lettered(run: Run, search: Task) -> bool:
    return bool(Query.of(search).letter or run.note(_note(search.key)))


def with_letters(run: Run, key: str) -> list[str]:
    """The keys of a search and of its further letters."""
    return [key, *(_key(key, letter) for letter in run.note(_note(key), ()))]


def under_letter(visitor: Visitor, page: Page, letter: str) -> Page:
    link = letter_links(page).get(letter)
    if link is None:
        raise TryAgain(f'The results no longer offer the letter "{letter}".')
    later = visitor.press(page, link.element, lambda now: now.text != page.text)
    if (later.url, later.text) == (page.url, page.text) and shows_results(page):
        raise Refused(f'Pressing "{letter}" left the same rows on the page.')
    return later


def joint_verdicts(run: Run) -> dict[int, Verdict]:
    """Some sites state the whole search's total under every letter. Add the letters up for it."""
    short = (s for s in run.tasks(Outcome.INCOMPLETE, kind="search") if _is_merely_short(s))
    verdicts: dict[int, Verdict] = {}
    for first in {Query.of(search).first_letter or search.key for search in short}:
        keys = with_letters(run, first)
        filled = [search for search in map(run.task, keys) if search and search.verdict.rows]
        if {s.verdict.stated for s in filled} == {sum(s.verdict.rows or 0 for s in filled)}:
            reason, code = "the other letters hold the rest", Reason.OTHER_LETTERS
            verdicts |= {
                s.id: replace(
                    s.verdict, outcome=Outcome.COMPLETE, reason=reason, capped=False, code=code
                )
                for s in filter(_is_merely_short, filled)
            }
    return verdicts


def _is_merely_short(search: Task) -> bool:
    return search.verdict.capped and search.verdict.code == Reason.SHORT_OF_TOTAL


def _note(first: str) -> str:
    return f"letters of {first}"


def _key(first: str, letter: str) -> str:
    return f"{first} under {letter}"
