"""Whether links that look like a menu lead to more rows of a search. Their first pages tell."""

from collections import Counter
from collections.abc import Sequence

from autoscrape.errors import Refused, TryAgain
from autoscrape.jobs.lists.paging import ListView, is_plain_link
from autoscrape.jobs.lists.tally import Tally
from autoscrape.jobs.lists.unfolding import unfolded
from autoscrape.jobs.visitor import Visitor
from autoscrape.page.lists.listing import shows_results
from autoscrape.page.lists.rows import Row
from autoscrape.page.paging.plain_tabs import YEAR_LABEL
from autoscrape.page.paging.tabs import Bar, Tab
from autoscrape.text.words import words

_FILTER_ROW = 2  # links that bring only known rows, after which their neighbours are not tried
_SAME_RECORD = 0.8  # of the words that set a row apart from its neighbours


class TabTrial:
    def __init__(self, view: ListView, tally: Tally, visitor: Visitor) -> None:
        """For a list that was read to its end, and the `view` of its first page."""
        self.open_name = ""
        self.asked = False
        self.unanswered: list[str] = []
        self._view, self._tally, self._visitor = view, tally, visitor
        self._filters: set[str] = visitor.memory.setdefault("links that filter", set())
        self._listless: set[str] = visitor.memory.setdefault("links to no list", set())

    def parts(self, bar: Bar, tabs: Sequence[Tab]) -> list[Tab]:
        """A link that only narrows or reorders the list is not tried again in a later search."""
        counts = [tab.count for tab in tabs if tab.count is not None]
        shown_open = "" if bar.is_captioned else bar.open_name
        if len(counts) == len(tabs) and not shown_open and sum(counts) == self._tally.rows:
            return []
        same, found = "", list[Tab]()
        for tab in tabs:
            if not found and sum(each.name in self._filters for each in tabs) >= _FILTER_ROW:
                return []
            if tab.name in self._filters:
                continue
            if found and tab.count and tab.count != self._tally.rows:
                found.append(tab)
            elif tab.name in self._listless or not (later := self._first_page(tab)):
                found += [tab] * bool(tab.count and tab.name not in self._listless)
            elif not later.listing or self._is_other_archive(tab, later):
                continue
            elif self._has_other_rows(later):
                found.append(tab)
            elif not same and set(later.keys) == set(self._view.keys):
                same = tab.name
            else:
                self._filters.add(tab.name)
        self.open_name = self.open_name or ((same or shown_open) if found else "")
        return found

    def _first_page(self, tab: Tab) -> ListView | None:
        """None if it does not open."""
        self.asked, first, link = True, self._view, tab.control
        try:
            if link.url and is_plain_link(link):
                page = self._visitor.open(link.url, beside=first.page)
            else:
                page = self._visitor.press(first.page, link.element, first.is_followed_by)
        except (TryAgain, Refused):
            page = None
        if page is None or page.status >= 400:
            self.unanswered += [tab.name] * (not tab.count)
            return None
        page = unfolded(page, self._visitor)
        view = first.then(page)
        if not view.listing and shows_results(page):
            view = ListView.first(page, before=first.page)
        if not (view.listing or view.says.empty or tab.count or tab.name in page.text):
            self._listless.add(tab.name)  # such as "Change your search"
        # Where the search found nothing, a list on its page is no result, and stands here too.
        is_standing = not self._tally.rows and view.keys == first.keys
        return ListView(page, None) if is_standing or view.says.empty else view

    def _is_other_archive(self, tab: Tab, later: ListView) -> bool:
        """Another year of this list is built like it. A site's news has a row of years too."""
        ours, theirs = self._view.listing, later.listing
        if not (ours and theirs and YEAR_LABEL.fullmatch(tab.name)):
            return False
        return ours.shape != theirs.shape and set(ours.headers).isdisjoint(theirs.headers)

    def _has_other_rows(self, later: ListView) -> bool:
        if self._tally.seen.issuperset(later.keys):
            return False
        languages = {view.page.tree.get("lang") for view in (self._view, later)}
        return len(languages) == 1 and not _is_other_view(self._view.records, later.records)


def _is_other_view(rows: list[Row], others: list[Row]) -> bool:
    """Whether they are the same records in turn, with other columns or in other words."""
    length = min(len(rows), len(others))
    pairs = zip(_own_words(rows[:length]), _own_words(others[:length]), strict=True)
    alike = sum(len(a & b) >= _SAME_RECORD * min(len(a), len(b)) > 0 for a, b in pairs)
    return alike > length / 2


def _own_words(rows: list[Row]) -> list[set[str]]:
    each = [set(words(row.text.removeprefix(row.counter))) for row in rows]
    times = Counter(word for own in each for word in own)
    return [{word for word in own if times[word] == 1} for own in each]
