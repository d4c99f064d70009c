"""A list that is met on the way, in a crawl or on a detail page, and has no task of its own."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from autoscrape.errors import CutOff, Forbidden, Refused, TryAgain
from autoscrape.jobs.lists.paging import ListView
from autoscrape.jobs.visitor import Visitor
from autoscrape.page.page import Page
from autoscrape.store.model import DONE, Advance, Capture, Outcome

if TYPE_CHECKING:
    from autoscrape.jobs.lists.walk import ListWalk

_BACK_OFF = (0.5, 1.0)


class InnerWalk:
    """A search's walk and verdict. Its pages are saved with the task that met it."""

    def __init__(self, walk: "ListWalk", visitor: Visitor) -> None:
        self._walk = walk
        self._visitor = visitor
        self.captures: list[Capture] = []
        self.verdict = DONE

    @property
    def went_on(self) -> bool:
        """Whether the list proved to have more than its first look."""
        return self._walk.turned or self._walk.scrolled

    def pages(self, view: ListView, reopen: Callable[[], Page]) -> Iterator[Page]:
        """Each page with new rows, while it is open. `reopen` brings the first again."""

        def first() -> ListView:
            return view.then(reopen())

        waits, tally = list(_BACK_OFF), self._walk.tally
        while True:
            saved = tally.saved
            try:
                yield from self._one_try(first() if saved else view, first)
                return
            except (TryAgain, Refused) as error:
                may_pass = type(error) in (TryAgain, CutOff)
                if not (may_pass or isinstance(error, Refused)):
                    raise
                waits = list(_BACK_OFF) if tally.saved > saved else waits
                if not (may_pass and waits):
                    outcome = (
                        Outcome.SKIPPED if isinstance(error, Forbidden) else Outcome.INCOMPLETE
                    )
                    reason = f"its next page was not fetched: {error}"
                    self.verdict = tally.judged(outcome, None, reason)
                    return
                self._visitor.pause(waits.pop(0))

    def _one_try(self, view: ListView, first: Callable[[], ListView]) -> Iterator[Page]:
        for capture in (c for advance in self._advances(view, first) for c in advance.captures):
            del self.captures[len(self.captures) - capture.replaces :]
            self.captures.append(replace(capture, replaces=False))
            if isinstance(capture.content, Page):
                yield capture.content

    def _advances(self, view: ListView, first: Callable[[], ListView]) -> Iterator[Advance]:
        self.verdict = yield from self._walk.through(view, first)
