"""A list whose pages have addresses. In a crawl each is a task, which hands its tally on."""

from dataclasses import replace

from autoscrape.jobs.crawl.pages import page_task
from autoscrape.jobs.lists.paging import BARREN_PAGES, ListView
from autoscrape.jobs.lists.tally import Tally
from autoscrape.page.controls import controls
from autoscrape.page.page import Page
from autoscrape.page.paging.addresses import has_page_number
from autoscrape.page.paging.pager import current_page
from autoscrape.store.model import Outcome, Reason, Task, Verdict
from autoscrape.text.phrases import ALL_WORDS, MORE, Phrases

_FIRST = 1e6  # a priority above any depth
_LONGEST_COUNTER = 80  # characters of a line such as "Showing 21 to 40 of 45 permits"
_TO_THE_REST = Phrases(rf"\b(?:{ALL_WORDS}|full|complete)\b")


class Chain:
    """One page of such a list, with what the pages before it have shown."""

    def __init__(self, task: Task, page: Page) -> None:
        self._task, self._before = task, task.data.get("tally", {})
        self._tally = tally = Tally(**self._before, seen=set(task.data.get("keys", ())))
        self.view = view = ListView.first(page, tally.shape)
        self.is_repeat = hash(view.keys) in task.data.get("recent", [])
        if self.is_repeat:
            return
        says, known = view.says, tally.seen.copy()
        number = says.page or current_page(page) or tally.furthest + 1
        is_top = number == 1 and (says.first or 1) == 1
        self._from_top = task.data.get("from top", is_top and not has_page_number(page.url))
        tally.count(view)
        tally.finish_page(number, view, None)
        self.has_grown = bool(view.listing and known and known < set(view.keys))

    def next_task(self, url: str) -> Task | None:
        """The next page comes next, at the same depth, unless the list has dried up."""
        task, view, data = self._task, self.view, self._task.data
        lively = not view.listing or any(map(str.isalpha, "".join(r.text for r in view.records)))
        lively = lively and bool(view.listing or not data.get("listed"))
        barren = 0 if lively else data.get("barren", 0) + 1
        if barren == BARREN_PAGES:
            return None
        handed_on = {
            "recent": [*data.get("recent", [])[:1], hash(view.keys)],
            "barren": barren,
            "listed": bool(view.listing) or data.get("listed", False),
            "tally": self._tally.progress(),
            "keys": view.keys if view.listing else [],
            "from top": self._from_top,
            "owed": self._owes(),
        }
        turned = replace(page_task(url, task.depth), data=handed_on, priority=_FIRST)
        return replace(turned, owner=task.owner or task.id, position=task.position + 1)

    def shortfall(self) -> Verdict | None:
        """For the last page that was found: the verdict, if the list says that it has more."""
        task = self._task
        if task.depth and not task.owner:
            # A page met on the way may show a few of many, and link to the rest.
            texts = (control.text for control in controls(self.view.page) if control.url)
            is_teaser = any(_TO_THE_REST.are_in(text) or MORE.are_all_of(text) for text in texts)
            if is_teaser or not self.view.has_more:
                return None
        return _short(self._tally, Reason.LAST_PAGE, self.view.says.quote) if self._owes() else None

    def _owes(self) -> bool:
        tally, listing = self._tally, self.view.listing
        says = self.view.says
        if says.shown not in (None, len(self.view.records)) and len(says.quote) > _LONGEST_COUNTER:
            return False  # the numbers stand in an article's sentence
        if self.view.has_more:
            return True
        # On any page of a site, a number may count something else than its main list.
        is_counted = listing and self._from_top and (self._task.depth == 0 or listing.headers)
        is_last = says.last is not None
        return (
            bool(is_counted)
            and not is_last
            and tally.expects_more
            and tally.shown < (tally.stated or 0)
        )


def owed(task: Task, ending: Reason) -> Verdict | None:
    """The verdict on a list, if the page before this task's said that more rows follow."""
    return _short(Tally(**task.data["tally"]), ending, None) if task.data.get("owed") else None


def _short(tally: Tally, ending: Reason, quote: str | None) -> Verdict:
    verdict = tally.verdict(ending, None)
    reason = f'the site says "{quote}", and {verdict.reason}' if quote else verdict.reason
    code = verdict.code if verdict.outcome == Outcome.INCOMPLETE else Reason.SHORT_OF_TOTAL
    return replace(verdict, outcome=Outcome.INCOMPLETE, reason=reason, code=code, overlapping=False)
