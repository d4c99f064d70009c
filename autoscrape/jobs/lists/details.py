"""What a result's row leads to: its detail page, and its documents."""

from collections import Counter
from collections.abc import Callable, Generator
from dataclasses import dataclass, replace

from autoscrape.errors import CutOff, Refused, TryAgain
from autoscrape.jobs.job import failure
from autoscrape.jobs.lists.inner import InnerWalk
from autoscrape.jobs.lists.onward import NextFinder
from autoscrape.jobs.lists.paging import ListView, is_plain_link, reached
from autoscrape.jobs.lists.record import RecordPages, usable
from autoscrape.jobs.lists.tally import Tally
from autoscrape.jobs.lists.unchanged import LinkId, Unchanged
from autoscrape.jobs.visitor import Visitor
from autoscrape.page.controls import Control, Wording
from autoscrape.page.lists.listing import key_of
from autoscrape.page.paging.pager import pager_links
from autoscrape.store.model import DONE, Advance, Capture, Origin, Outcome, Task, Verdict
from autoscrape.store.run import Run

_BACK_OFF = (0.5, 1.0)


@dataclass(frozen=True)
class _Link:
    control: Control
    row: Origin | None
    direct: bool  # its address alone says what it leads to, so the list can stay open
    link_id: LinkId | None  # none if it could be taken for another link


class Details:
    """Opens each page's links before the next page, while the site still remembers the list."""

    def __init__(
        self,
        wording: Wording,
        run: Run,
        owner: Task,
        tally: Tally,
        visitor: Visitor,
        new_walk: Callable[[NextFinder], InnerWalk],
        unchanged: Unchanged | None,
    ) -> None:
        self._unchanged = unchanged
        self._tally = tally
        self._tried: set[str] = set()
        self._wording = wording
        self._run = run
        self._owner = owner
        self._visitor = visitor
        self._new_walk = new_walk

    def fetch(self, view: ListView, position: int) -> Generator[Advance, None, ListView]:
        """Returns the list as it stands afterwards."""
        links = self._links(view)
        self._tally.has_details |= bool(links)
        for name in list(links):
            key = f"{self._owner.key} | {name}"
            known = self._run.task(key)
            if key in self._tried or (known and known.verdict.outcome == Outcome.COMPLETE):
                continue
            link, link_id = links[name], links[name].link_id
            captures = self._unchanged.captures(link_id, key) if self._unchanged and link_id else []
            is_kept = bool(captures)
            verdict = DONE if is_kept else self._persist(link, captures)
            verdict, failed = replace(verdict, rows=len(captures)), verdict != DONE
            if link_id:
                link_id.put_on(captures, is_whole=not failed)
                if self._unchanged and not (is_kept or failed):
                    self._unchanged.compare(link_id, key, captures)
            self._tally.details_missing += failed - bool(known)
            if failed:
                self._tried.add(key)
            # A detail whose document failed on an earlier try has its page saved already.
            del captures[: known.verdict.rows or 0 if known else 0]
            for capture in captures:
                capture.position, capture.row = position, link.row
            label = f'"{link.control.name}"' + (f" of {link.row.text[:120]}" if link.row else "")
            task = Task("detail", key, label, owner=self._owner.id, verdict=verdict)
            judged = {known.id: verdict} if known else {}
            yield Advance(captures, [task], progress=self._tally.progress(), verdicts=judged)
            if not (link.direct or is_kept):
                back = reached(self._visitor, view, self._visitor.driver.return_to(view.page))
                links = self._links(back)
                if back.keys != view.keys or name not in links:
                    raise TryAgain("The list was lost when one of its rows was opened.", 0)
                view = back
        return view

    def _links(self, view: ListView) -> dict[str, _Link]:
        """By a name that stays the same when the page is read again."""
        rows = {
            part: (number, record)
            for number, record in enumerate(view.records, 1)
            for element in record.elements
            for part in element.iter()
        }
        paging = {control.element for control in pager_links(view.page)}
        wanted = [c for c in self._matching(view) if c.element not in paging]
        # A match in the page's menu or footer is not a result's link.
        wanted = [control for control in wanted if control.element in rows] or wanted
        places = {(c.url, rows.get(c.element, (0,))[0]): c for c in reversed(wanted) if c.url}
        rows_sharing = Counter(url for url, _ in places)
        alike = Counter(view.keys)
        links: dict[str, _Link] = {}
        for control in wanted:
            number, record = rows.get(control.element, (0, None))
            if control.url and places[control.url, number] is not control:
                continue
            name = f"{record.key if record else control.href} {control.name}"
            direct = is_plain_link(control) and rows_sharing[control.url or ""] == 1
            address = control.url if is_plain_link(control) else None
            if record and alike[record.key] == 1 and name not in links:
                link_id: LinkId | None = LinkId(key_of(name), address)
            else:
                link_id = LinkId(key_of(f"{name} {address}"), address) if direct else None
            while name in links:
                name += "'"
            origin = Origin(number, record.text) if record else None
            links[name] = _Link(control, origin, direct, link_id)
        return links

    def _matching(self, view: ListView) -> list[Control]:
        parts = (part for record in view.records for part in record.elements)
        closed = {e for part in parts if not view.page.visible(part) for e in part.iter()}
        offered = usable(view.page, lambda control: control.element in closed)
        found = [control for control in offered if self._wording.is_in(control.names)]
        holders = {outer for control in found for outer in control.element.iterancestors()}
        return [control for control in found if control.element not in holders]

    def _persist(self, link: _Link, captures: list[Capture]) -> Verdict:
        """Faults of the whole visit go up to the runner; those of one link end here."""
        waits = list(_BACK_OFF)
        while True:
            try:
                record = RecordPages(
                    link.control, self._wording, self._visitor, self._new_walk, captures
                )
                record.fetch(direct=link.direct)
                return DONE
            except Refused as error:
                return failure(error)
            except TryAgain as error:
                if type(error) not in (TryAgain, CutOff):
                    raise
                if not waits:
                    return failure(error)
                self._visitor.pause(waits.pop(0))
                captures.clear()
