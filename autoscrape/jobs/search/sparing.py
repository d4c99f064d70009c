"""Whether a site answers a search rightly when its form was not opened just before.

Opening the form may be what tells a site that a new search begins. Without it, some search within
the last results, show those again, or find nothing, and all of that looks like an honest answer.
"""

from collections.abc import Callable
from contextlib import suppress

from autoscrape.drivers.entry import Entry
from autoscrape.errors import Refused
from autoscrape.jobs.lists.paging import ListView
from autoscrape.page.lists.pairs import shows_one_record

Answer = frozenset[object]


def answer_in(view: ListView) -> Answer:
    if view.listing:
        return frozenset(view.listing.keys)
    is_record = not view.says.empty and shows_one_record(view.page)
    return frozenset(view.page.lines if is_record else ())


class Sparing:
    """One form's trial: a search that had records is sent again, straight after another."""

    def __init__(self) -> None:
        self._known: list[tuple[Entry, Answer]] = []  # the last two searches that had records
        self._is_tried = False
        self.is_safe = False

    def note(self, entry: Entry, answer: Answer) -> None:
        if answer:
            self._known = [*self._known[-1:], (entry, answer)]

    def try_out(self, last: Answer, send: Callable[[Entry], Answer]) -> bool:
        """Returns whether anything was sent. `last` is the answer that the site may remember."""
        telling = [(entry, answer) for entry, answer in self._known if not answer <= last]
        if self._is_tried or not telling:
            return False
        self._is_tried = True
        entry, answer = telling[-1]
        with suppress(Refused):
            self.is_safe = send(entry) == answer
        return True
