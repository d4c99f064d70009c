"""A list that grows on one page, by "Load more" or by scrolling.

To read it whole after every step takes time that grows with the square of its length. So once it
is long, it is left to double between two readings.
"""

import math
from collections.abc import Generator

from autoscrape.errors import TryAgain
from autoscrape.jobs.lists.paging import ListView
from autoscrape.jobs.lists.tally import Tally
from autoscrape.jobs.visitor import Visitor
from autoscrape.page.controls import Control
from autoscrape.page.page import REF, Page
from autoscrape.store.model import Advance

_LONG = 250  # rows; fewer are read in a few hundredths of a second


class Growth:
    def __init__(self, visitor: Visitor, tally: Tally) -> None:
        self._visitor = visitor
        self._tally = tally
        self._place: object = None  # the document, and whether it had a control
        self._keys: tuple[int, ...] = ()
        self.steps = 1  # from the reading before to the latest

    def leap(
        self, view: ListView, control: Control | None
    ) -> Generator[Advance, None, ListView | None]:
        """The list some `steps` later. None unless it is seen to grow, and only to grow."""
        tally, rows = self._tally, len(view.records)
        step = self._rows_per_step(view, control)
        is_exact = tally.stated is not None and not tally.approximate
        wanted = min(rows, (tally.stated or 0) - rows) if is_exact else rows
        self.steps = 1
        if not step or rows < _LONG or wanted <= step or tally.stepwise:
            return None
        # Half of a usual step, as rows differ in size; a spinner or a message is far less.
        added = (part for row in view.records[-step:] for part in row.elements)
        least = math.ceil(sum(1 for part in added for _ in part.iter()) / 2)
        element = control.element if control else None

        def has_last_step(page: Page) -> bool:
            return len(view.then(page).records) > rows + (self.steps - 1) * step

        try:
            self.steps = self._visitor.driver.grow(
                view.page, element, math.ceil(wanted / step), least
            )
            later = view.then(self._visitor.look_again(view.page, has_last_step))
            if later.keys[:rows] != view.keys:
                raise TryAgain("The list dropped or changed its earlier rows as it grew.", 0)
        except TryAgain:
            tally.stepwise = True
            yield Advance(progress=tally.progress())
            raise
        return later

    def _rows_per_step(self, view: ListView, control: Control | None) -> int:
        """Nothing, unless this is the page of the last reading, with only new rows added."""
        document, earlier = view.page.tree.get(REF), self._keys
        was_there = document and self._place == (document, control is None)
        self._place, self._keys = (document, control is None), view.keys
        added = view.keys[len(earlier) :]
        if not (was_there and view.listing and view.keys[: len(earlier)] == earlier):
            return 0
        return len(added) // self.steps if set(earlier).isdisjoint(added) else 0
