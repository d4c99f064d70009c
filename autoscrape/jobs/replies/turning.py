"""Getting from one reply of a list to the next."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from autoscrape.errors import Forbidden, Forgotten, Refused, TryAgain, Unreachable
from autoscrape.jobs.replies.view import ReplyView, error_of, value_of
from autoscrape.jobs.visitor import Visitor
from autoscrape.page import urls
from autoscrape.page.controls import Wording
from autoscrape.page.forms.submission import Request
from autoscrape.page.page import Page
from autoscrape.page.paging.pager import next_control
from autoscrape.page.reply import Reply
from autoscrape.records.json.in_pages import json_shown
from autoscrape.records.json.paging import Way
from autoscrape.records.json.parameters import changed, parameters
from autoscrape.records.json.parsing import decode, opens_as_json
from autoscrape.records.json.requests import is_secret, only_reads
from autoscrape.records.json.services import count_in
from autoscrape.store.data_files import FileSource
from autoscrape.text.messages import site_answered, site_says

_SIZES = (500, 100)  # records to ask for at once; many servers refuse more than the second


class Declined(Exception):
    """The site answered a request, but not with the list."""

    def __init__(self, reply: Reply) -> None:
        error = error_of(reply)
        where = reply.request.url.partition("?")[0]
        super().__init__(site_says(error) if error else site_answered(reply.status, where))
        self.status = reply.status


class Turner:
    def __init__(self, visitor: Visitor, first: ReplyView, wording: Wording | None) -> None:
        self.pressed = False  # whether the page's own Next is the way on
        self.may_repeat = first.reply.request.url.startswith("http") and only_reads(
            first.reply.request
        )
        self._visitor = visitor
        self._own = self._first = first  # as the page asked for it, and as we did
        self._wording = wording
        self._way: Way | None = None

    def start(self, *, enlarge: bool) -> ReplyView:
        """The list from its first record, in as large a reply as saves requests."""
        view = self._own
        request = view.paging.from_start()
        if view.service and view.is_full:
            request = view.service.ordered(request)
        if self.may_repeat and request != view.reply.request:
            with suppress(Declined, Forbidden):
                view = self._ask(request)
        if self.may_repeat and enlarge:
            view = self._enlarged(view)
        if self.may_repeat and view.says.total is None and (view.is_full or view.said.more):
            view = replace(view, total=self._counted(view))
        self._first = view
        return view

    def again(self) -> ReplyView:
        return self._ask(self._first.reply.request)

    def following(self, view: ReplyView, *, expects_more: bool) -> ReplyView | None:
        """None if there is no way on. The first way that brings other records is kept."""
        if self.pressed:
            return self._press_next(view)
        if self._way:
            request = self._way(view.reply.request, view.said, len(view.items))
            return self._ask(request) if request and request != view.reply.request else None
        paging = self._first.paging
        setback: Declined | ReplyView | None = None
        guesses = expects_more or self._own.is_full or bool(view.said.cursor)
        for way in chain(paging.ways(), [None], paging.guesses() if guesses else ()):
            try:
                later = self._try(way, view)
            except Declined as error:
                setback = setback or (error if paging.is_paged else None)
                continue
            if later and later.keys != view.keys and (later.items or not expects_more):
                self._way, self.pressed = way, way is None
                return later
            setback = setback or (later if paging.is_paged or not way else None)
        if isinstance(setback, Declined):
            raise setback
        return setback

    def bookmark(self, view: ReplyView) -> str | None:
        """How its request differs from the first, which may have other tokens another time."""
        first, request = self._first.reply.request, view.reply.request
        old, new = parameters(first), parameters(request)
        changes = {place: value for place, value in new.items() if old.get(place) != value}
        if self.pressed or not changes or any(map(is_secret, changes)):
            return None
        is_whole = first.url.partition("?")[0] == request.url.partition("?")[0]
        is_whole = is_whole and parameters(changed(first, changes)) == new
        return json.dumps([len(self._first.items), *changes.items()]) if is_whole else None

    def regained(self, bookmark: str) -> ReplyView | None:
        size, *changes = json.loads(bookmark)
        request = changed(self._first.reply.request, {tuple(at): value for at, value in changes})
        with suppress(Declined):
            return self._ask(request) if size == len(self._first.items) else None
        return None

    def _try(self, way: Way | None, view: ReplyView) -> ReplyView | None:
        if way is None:
            return self._press_next(view) if self._first.reply is self._own.reply else None
        request = way(view.reply.request, view.said, len(view.items)) if self.may_repeat else None
        try:
            return self._ask(request) if request else None
        except TryAgain as error:
            if self._first.paging.is_paged or isinstance(error, Unreachable):
                raise
            return None  # the server fell over a parameter that it does not know

    def _enlarged(self, view: ReplyView) -> ReplyView:
        held, total = len(view.items), view.own_total
        saves = total > 2 * held if total else view.said.more is not False
        has_way = view.paging.is_paged or not next_control(view.page, self._wording)
        if not (view.is_full and saves and has_way):
            return view
        refused = self._visitor.memory.setdefault("refused sizes", set())
        where = view.reply.request.url.partition("?")[0]
        for size in (size for size in _SIZES if size >= 2 * held and (where, size) not in refused):
            try:
                larger = self._ask(view.paging.with_size(size))
            except Unreachable:
                raise
            except (Declined, TryAgain, Refused):
                larger = view
            got = len(larger.items)
            is_same_list = len(set(view.keys).intersection(larger.keys)) * 2 > held
            if got > held and is_same_list:
                # A server that gives fewer may still count its pages in the size that was asked.
                request = view.paging.with_size(got)
                return larger.of_same_list(replace(larger.reply, request=request)) or larger
            refused.add((where, size))
            if larger is not view and got == held and not total:
                break  # there may simply be no more
        return view

    def _counted(self, view: ReplyView) -> int | None:
        request = view.service and view.service.count_request(view.reply.request)
        with suppress(TryAgain, Refused):
            total = count_in(value_of(self._send(request))) if request else None
            return total if total and total >= len(view.items) else None
        return None

    def _send(self, request: Request) -> Reply:
        own = self._own.reply
        at_home = urls.origin(request.url) == urls.origin(own.request.url)
        return self._visitor.ask(self._own.page, request, own.own_headers if at_home else {})

    def _ask(self, request: Request) -> ReplyView:
        reply = self._send(request)
        if self._own.source == FileSource.ADDRESS and not opens_as_json(decode(reply.data[:400])):
            printed = json_shown(Page(request.url, decode(reply.data)))
            reply = replace(reply, data=printed.encode()) if printed else reply
        later = self._first.of_same_list(reply)
        if later is None or (not later.items and error_of(reply)):
            raise Declined(reply)
        return later

    def _press_next(self, view: ReplyView) -> ReplyView | None:
        control = next_control(view.page, self._wording) if view.page.html else None
        if control is None:
            return None

        def brought(page: Page) -> Iterator[ReplyView]:
            news = [reply for reply in page.replies if reply not in view.page.replies]
            if text := json_shown(page):
                news = [Reply(Request("GET", page.url), text.encode(), page.via)]
            for reply in reversed(news):
                later = replace(view, page=page).of_same_list(reply)
                if later and (not later.items or set(later.fields) & set(view.fields)):
                    yield later

        def is_turned(page: Page) -> bool:
            return any(later.keys != view.keys for later in brought(page))

        page = self._visitor.press(view.page, control.element, is_turned)
        return next(brought(page), None)


def recovery(error: Declined) -> TryAgain:
    """A token that has run out is renewed by opening the page again."""
    return Forgotten(str(error)) if error.status in (401, 403, 419) else TryAgain(str(error))
