"""Whether a page's list is to be had only as JSON, and in which of its replies.

Pages fetch much JSON that is no list of theirs: menus, suggestions, settings, a map's outlines. So
a reply counts only on evidence that the page presents it, and that it answers the search.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from urllib.parse import unquote_plus

from autoscrape.drivers.entry import Entry, words_of
from autoscrape.drivers.http import get
from autoscrape.drivers.plain import submission
from autoscrape.drivers.response import response_behind
from autoscrape.errors import Ambiguous, NotOnPage, Refused, TryAgain
from autoscrape.jobs.lists.paging import ListView
from autoscrape.jobs.replies.view import ReplyView, error_of, value_of
from autoscrape.page.export_controls import export_controls
from autoscrape.page.forms.submission import Request
from autoscrape.page.lists.listing import shows_results
from autoscrape.page.page import Page
from autoscrape.page.reply import Reply
from autoscrape.records.json.in_pages import json_shown
from autoscrape.records.json.matching import painted_fields, paired, stand_in
from autoscrape.records.json.parsing import decode, members, opens_as_json, plain_name, read_text
from autoscrape.store.data_files import FileSource
from autoscrape.text.messages import site_says
from autoscrape.text.words import fold, words
from autoscrape.values.dates import dates_in, typed_day

_PLACES = {"geometry", "lat", "latitude", "latlng", "coordinates"}
_MAP = re.compile(r"leaflet|mapbox|maplibre|ol-viewport|esri-view|gm-style|\bmap\b", re.IGNORECASE)
_GRID_FIELDS = 3  # a chart paints a name and a number of each record, and a grid paints more
_ICON_PARTS = 25
_NO_SEARCH = Entry(())


def list_in_json(
    view: ListView, before: Page | None = None, entry: Entry = _NO_SEARCH
) -> ReplyView | None:
    """The list's first reply, if the page has no rows to read. A search made it from `before`."""
    page = view.page
    if sent := _sent_in_place_of_page(page, before, entry):
        _raise_error(sent)
        found = ReplyView.of(page, sent)
        return found and replace(found, source=FileSource.ADDRESS)
    if not page.replies or view.says.empty or page.status >= 400:
        return None
    fresh = [reply for reply in page.replies if not before or reply not in before.replies]
    # The latest first: a search that runs as it is typed has answered every beginning of it.
    views = [found for reply in reversed(fresh) if (found := ReplyView.of(page, reply))]
    if view.listing and any(_is_shown(view, found) for found in views):
        return None
    answers = [found for found in views if _answers(found, view, before, entry)]
    best = max(answers, key=lambda found: _evidence(found, view, entry), default=None)
    if best and any(_evidence(best, view, entry)):
        # A page may state only how many rows it has loaded.
        stated = view.says.total if not view.says.approximate else None
        others = tuple(found for found in answers if _is_other_part(found, best))
        return replace(best, total=stated if stated != len(best.items) else None, others=others)
    if before and not view.listing:
        _explain(view, fresh, before, entry)
    return None


def _sent_in_place_of_page(page: Page, before: Page | None, entry: Entry) -> Reply | None:
    """JSON that came as the whole answer, or that the page prints."""
    for document in page.documents if page.text in ("", before and before.text) else ():
        with document.path.open("rb") as file:
            is_json = opens_as_json(decode(file.read(400)))
        if is_json:
            data = read_text(document.path).encode(errors="replace")
            request = _request_for(document.url, before, entry)
            return Reply(request, data, document.via, headers={} if page.text else page.headers)
    response = response_behind(page)
    if page.status >= 400:
        return None
    if response and opens_as_json(decode(bytes(response.body.data[:400]))):
        data = response.content()  # it was called HTML, and as that its "<" and "&" are spoilt
    elif text := json_shown(page):
        data = text.encode(errors="replace")
    else:
        return None
    return Reply(_request_for(page.url, before, entry), data, page.via, headers=page.headers)


def _request_for(url: str, before: Page | None, entry: Entry) -> Request:
    with suppress(NotOnPage, Ambiguous):
        posted = submission(before, entry) if before else None
        if posted and posted.url == url:
            return posted
    return get(url)


def _raise_error(reply: Reply) -> None:
    if value_of(reply) is None:
        raise TryAgain(f"The JSON from {reply.request.url.partition('?')[0]} is damaged.")
    if error := error_of(reply):
        raise TryAgain(site_says(error))


def _explain(view: ListView, fresh: list[Reply], before: Page, entry: Entry) -> None:
    """A search brought no rows: raise if its JSON tells why."""
    page = view.page
    asked = [reply for reply in fresh if _carries_search(reply.request, before, entry)]
    if asked and value_of(asked[-1]) is not None:
        _raise_error(asked[-1])
    if not page.painted or page.documents or export_controls(page, None):
        return
    for reply in page.replies:
        found = ReplyView.of(page, reply)
        if (
            found
            and len(painted_fields(page.painted, found.items, everywhere=True)) >= _GRID_FIELDS
        ):
            raise Refused(
                "The page paints its rows, and picks them itself from a longer list. "
                "Leave out the search to get that whole list."
            )


def _is_other_part(found: ReplyView, best: ReplyView) -> bool:
    """A map may fetch its records tile by tile, and a dashboard region by region."""
    is_alike = found.found.shape == best.found.shape and found.fields == best.fields
    return is_alike and not set(found.keys) <= set(best.keys)


def _is_shown(view: ListView, found: ReplyView) -> bool:
    rows = [row.text for row in view.records]
    return len(paired(rows, found.items)) * 2 > min(len(rows), len(found.items)) > 0


def _evidence(found: ReplyView, view: ListView, entry: Entry) -> tuple[int, ...]:
    """What shows that the page presents these records, the strongest first."""
    page, said = view.page, found.said
    painted = len(painted_fields(page.painted, found.items)) if page.painted else 0
    held = said.total or len(found.items)
    counted = bool(view.says.total) and view.says.total == held
    if view.listing:
        is_other_list = counted and held != len(view.records) and not view.listing.headers
        if painted >= _GRID_FIELDS and (
            len(found.items) > len(view.records) or not shows_results(page)
        ):
            return painted, counted
        if shows_results(page) or not (is_other_list or _is_on_map(found)):
            return ()
    if not found.items:
        is_answer = found.found.is_named_as_results or said.total == 0
        return 0, 0, 0, 0, bool(entry.settings) and is_answer and _draws(page)
    if painted < _GRID_FIELDS and stand_in(page.text, found.items):
        return ()  # the page has them as text, as it has a single hit or the choices of a menu
    is_paged = found.paging.is_paged or said.total is not None
    return (
        painted if painted > 1 else 0,
        counted,
        _is_on_map(found) and 1 + ("Point" in found.items[0].text) + is_paged,
        is_paged and _draws(page),
    )


def _draws(page: Page) -> bool:
    """Whether it has a canvas, a map, or a drawing with more in it than an icon has."""
    if any(map(page.visible, page.tree.iter("canvas"))):
        return True
    names = (f"{e.get('class', '')} {e.get('id', '')}" for e in page.tree.iter("div"))
    drawings = (sum(1 for _ in svg.iter()) for svg in page.tree.iter("svg"))
    return any(map(_MAP.search, names)) or any(parts > _ICON_PARTS for parts in drawings)


def _is_on_map(found: ReplyView) -> bool:
    item = found.found.items[0] if found.items else {}
    has_place = any(at and plain_name(at[-1]) in _PLACES for at, _ in members(item))
    return has_place and _draws(found.page)


def _answers(found: ReplyView, view: ListView, before: Page | None, entry: Entry) -> bool:
    """A page may fetch everything, and filter it itself."""
    typed = list(filter(None, map(words_of, entry.settings)))
    if not before or not typed or _carries_search(found.reply.request, before, entry):
        return True
    if view.says.total:
        return view.says.total == (found.said.total or len(found.items))
    texts = [fold(item.text) for item in found.items]
    return bool(texts) and all(word in text for word in typed for text in texts)


def _carries_search(request: Request, before: Page, entry: Entry) -> bool:
    body = (request.body or b"").decode(errors="replace")
    unescaped = re.sub(r"\\u([0-9a-fA-F]{4})", lambda code: chr(int(code[1], 16)), body)
    sent = f"{unquote_plus(request.url.split('/', 3)[-1])} {unquote_plus(unescaped)} {unescaped}"
    spaced = f" {' '.join(words(sent))} "
    if any(f" {' '.join(words(text))} " in spaced for text in _spellings(before, entry) if text):
        return True
    days = {typed_day(setting.value) for setting in entry.settings}
    return any(day in days for written in dates_in(sent) for day in written.days())


def _spellings(before: Page, entry: Entry) -> Iterator[str]:
    """What was typed, and the values that the page has for what was chosen."""
    for setting in entry.settings:
        yield (typed := words_of(setting))
        with suppress(NotOnPage, Ambiguous):
            field = entry.field(before, setting)
            yield from (option.value for option in field.options if typed in fold(option.text))
            yield field.name if field.kind == "checkbox" else ""
