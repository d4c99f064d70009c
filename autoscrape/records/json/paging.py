"""The request for a list's next records: the one before, with only its paging changed."""

import re
from collections.abc import Callable, Iterator
from urllib.parse import urlsplit

from autoscrape.page import urls
from autoscrape.page.forms.submission import Request
from autoscrape.page.paging.size_names import JSON_SIZES
from autoscrape.records.json.parameters import INLINE, QUERY, changed, home_of, parameters
from autoscrape.records.json.parsing import Json, Place, plain_name, whole_number
from autoscrape.records.json.services import Service
from autoscrape.records.json.statements import Said

# From a request, what its reply said and how many records it held: the next request, if any.
Way = Callable[[Request, Said, int], Request | None]

_OFFSETS = """offset skip startrow startindex startat startrecord startposition idisplaystart
    jtstartindex resultoffset pageoffset pagestart skipcount firstresult rowoffset""".split()  # noqa: SIM905
_VAGUE_OFFSETS = ("start", "from")  # these may as well begin a range of years or prices
_ENDS = ("end", "to", "endrow", "endindex", "endrecord", "stop")
_PAGES = """page pagenumber pageno pagenum pageindex pagenr currentpage pagecurrent pageidx paged
    pg pagina seite""".split()  # noqa: SIM905
_CURSORS = """cursor after pagetoken nextpagetoken nexttoken nextcursor pagecursor pageafter next
    cursormark continuation continuationtoken scrollid startcursor""".split()  # noqa: SIM905
_FILTERS = re.compile(r"filter|range|where|facet|aggs|aggregat|column|price|date|year|highlight")
_VARIABLE = re.compile(r"(?<![\w$])(\w+)\s*:\s*\$(\w+)")


class Paging:
    """How a list is paged, as its first request and reply show."""

    def __init__(self, request: Request, said: Said, held: int, service: Service | None) -> None:
        self._request, self._said, self._service = request, said, service
        self._values = parameters(request)
        self._names = _names(self._values)
        self._size = self._find(JSON_SIZES)
        self._page = self._find(_PAGES)
        self._cursor = next(self._named(_CURSORS), None)
        self._offset, self._end = self._span(held)
        if service:
            home = home_of(request)
            self._offset = self._offset or (home, service.offset)
            self._size = self._size or ((home, service.size) if service.usual_size else None)

    @property
    def is_paged(self) -> bool:
        return bool(self._offset or self._page or self._cursor or self._said.link)

    @property
    def size(self) -> int | None:
        """How many records the request asks for."""
        if self._offset and self._end:
            return self._number(self._end) - self._number(self._offset)
        usual = self._service.usual_size if self._service else None
        return (self._number(self._size) if self._size else None) or usual

    def from_start(self) -> Request:
        """The same request for the list's first records."""
        changes: dict[Place, Json] = {}
        if self._offset and (passed := self._number(self._offset)) > 1:
            first = int(bool(self.size) and passed % (self.size or 1) == 1)
            changes[self._offset] = first
            if self._end:
                changes[self._end] = self._number(self._end) - passed + first
        if self._page and self._number(self._page) > 1:
            changes[self._page] = 1
        return changed(self._request, changes)

    def with_size(self, size: int) -> Request:
        asked = self.size or 0
        places = [place for place in self._named(JSON_SIZES) if self._number(place) == asked]
        changes = dict.fromkeys(places or filter(None, [self._size]), size)
        if self._end:
            changes[self._end] = self._number(self._end) - asked + size
        return changed(self._request, {**changes})

    def ways(self) -> Iterator[Way]:
        """Those that the request or the reply shows, the surest first."""
        by_link = self._said.link is not None
        link_first = by_link and self._link_keeps_search() and not self._prefers_offset()
        if self._said.cursor and (place := self._cursor or self._place_for_after()):
            yield _by_cursor(place)
        if link_first:
            yield _by_link
        if self._offset or self._page:
            yield self._by_counting(self._offset, self._page)
        if self._offset and self._page:
            yield self._by_counting(None, self._page)
        if by_link and not link_first:
            yield _by_link

    def guesses(self) -> Iterator[Way]:
        """For a first request that leaves its paging out: by the reply's names, or the usual."""
        home = self._size[:-1] if self._size else (home_of(self._request),)
        if str(self._size and self._size[-1]).startswith(INLINE):
            return
        if self._said.cursor and not self._cursor:
            name = re.sub(r"^(?:next|end)_?(.)", lambda m: m[1].lower(), self._said.cursor[0])
            yield _by_cursor((*home, name))
        if not (self._offset or self._page):
            mark = "_" if self._size and str(self._size[-1]).startswith("_") else ""
            for name in dict.fromkeys((*self._said.numbers, f"{mark}offset", f"{mark}page")):
                if plain_name(name) in (*_OFFSETS, "start"):
                    yield self._by_counting((*home, name), None)
                elif plain_name(name) in _PAGES:
                    yield self._by_counting(None, (*home, name))

    def _by_counting(self, offset: Place | None, page: Place | None) -> Way:
        def after(request: Request, _: Said, held: int) -> Request:
            now = {place: whole_number(value) for place, value in parameters(request).items()}
            moved = (offset, self._end if offset else None)
            changes = {place: (now.get(place) or 0) + held for place in moved if place}
            if page:
                number = now.get(page)
                changes[page] = 2 if number is None else number + 1
            return changed(request, {**changes})

        return after

    def _prefers_offset(self) -> bool:
        """OData's links end at $top, and CKAN's never end."""
        return self._service is not None and self._size is not None

    def _link_keeps_search(self) -> bool:
        following = _by_link(self._request, self._said, 0)
        if not following or self._request.method != "GET":
            return False
        paging = (self._offset, self._end, self._page, self._size, self._cursor)
        asked = {place for place, value in self._values.items() if value and place not in paging}
        return asked - {(QUERY, "_")} <= parameters(following).keys()

    def _place_for_after(self) -> Place | None:
        """A GraphQL connection takes `after` wherever it takes `first`."""
        statement = next((at for at in self._values if at[-1] == "query"), None)
        is_connection = statement and re.search(r"\bfirst\s*:", str(self._values[statement]))
        return (*statement, f"{INLINE}after") if statement and is_connection else None

    def _span(self, held: int) -> tuple[Place | None, Place | None]:
        """The offset, and the parameter that says where the records end if there is one."""
        sure = self._find(_OFFSETS)
        offset = sure or self._find(_VAGUE_OFFSETS)
        if not offset:
            return None, None
        start = self._number(offset)
        end = next((at for at in self._named(_ENDS) if at[:-1] == offset[:-1]), None)
        if end and whole_number(self._values.get(end)) is not None:
            length = self._number(end) - start
            if length in (held, held - 1) or (sure and length > held):
                return offset, end
            return sure, None
        size = self._number(self._size) if self._size else 0
        is_year = 1800 < start < 2100
        fits = start < 2 or (size and start % size < 2 and not is_year)
        return (offset if sure or fits else None), None

    def _find(self, names: list[str] | tuple[str, ...]) -> Place | None:
        numbers = (at for at in self._named(names) if _may_be_number(self._values.get(at)))
        return next(numbers, None)

    def _named(self, names: list[str] | tuple[str, ...]) -> Iterator[Place]:
        places = (place for place, name in self._names.items() if name in names)
        return iter(sorted(places, key=lambda at: (len(at), names.index(self._names[at]))))

    def _number(self, place: Place) -> int:
        return whole_number(self._values.get(place)) or 0


def _may_be_number(value: Json) -> bool:
    return value is None or (whole_number(value) is not None and not isinstance(value, bool))


def _names(values: dict[Place, Json]) -> dict[Place, str]:
    """What each parameter is called. A GraphQL variable goes by the argument that it fills."""
    names = {}
    for place in values:
        steps = re.findall(r"[^\[\].]+", ".".join(map(str, place[1:])).replace(INLINE, ""))
        *outer, name = [plain_name(step) for step in steps] or [""]
        if not any(map(_FILTERS.search, outer)):
            is_of_page = outer[-1:] in (["page"], ["pagination"], ["paging"])
            names[place] = f"page{name}" if is_of_page and f"page{name}" in _PAGES else name
    for place, text in values.items():
        if place[-1] == "query" and isinstance(text, str):
            for argument, variable in reversed(_VARIABLE.findall(text)):
                names[*place[:-1], "variables", variable] = plain_name(argument)
    return names


def _by_cursor(place: Place) -> Way:
    def after(request: Request, said: Said, _: int) -> Request | None:
        return changed(request, {place: said.cursor[1]}) if said.cursor else None

    return after


def _by_link(request: Request, said: Said, _: int) -> Request | None:
    url = said.link and urls.resolve(request.url, said.link)
    if not url:
        return None
    ours, theirs = urlsplit(request.url), urlsplit(url)
    if ours.path.endswith(theirs.path):
        # A server behind a proxy often writes its own inner address into the link.
        url = ours._replace(query=theirs.query).geturl()
    return Request("GET", url) if urls.same_site(url, request.url) else None
