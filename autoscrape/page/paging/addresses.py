"""Page numbers, offsets and cursors in addresses."""

import re
from functools import lru_cache
from urllib.parse import parse_qsl, urlsplit

from autoscrape.page.paging.size_names import is_page_size

_PAGE = r"page|paged|pagina|seite|strona|pg|pag"
_MAY_COUNT = re.compile(rf"(?:{_PAGE}|[?&](?:p|offset|start|skip))\w{{0,7}}[-_/=]?\d")
_COUNTING = re.compile(
    rf".*(?:{_PAGE}|offset)(?!.?(?:size|id|len))[\w\]]{{0,7}}(?<!per.page)(?<!perpage)"
    r"|_?(?:pn|start\w{0,6}|skip|from|first|st|begin)",
    re.IGNORECASE,
)
_BUTTON = re.compile(r"(?:btn|button|cmd)?_?submit\w*|(?:btn|cmd)_?(?:search|find|go)|commit", re.I)
_YEAR = re.compile(r"(?:19|20)\d\d")
_CURSOR = re.compile(r".*cursor.*|(?:next|page|continuation).?token|_?(?:after|next|marker)", re.I)
_DATE = re.compile(
    r"(?:day|week|month|year|date|\bcal\w*)[=/-]\d+|\b(?:19|20)\d\d[-/]\d\d?(?:[-/]\d\d?)?"
)
_IN_PATH = re.compile(rf"(?:{_PAGE}|\bp)[-_/=]?(\d{{1,5}})(?!\d)", re.IGNORECASE)
_NUMBERED = re.compile(
    rf"(?<![a-z])(?:{_PAGE})(?:_?(?:no|nr|num|number))?[-_/=]?(\d{{1,6}})\b", re.I
)


def turns_by_address(here: str, there: str) -> bool:
    """Whether two addresses differ by a page number, an offset or a cursor."""
    if any(
        _CURSOR.fullmatch(name)
        or (value.isdecimal() and _COUNTING.fullmatch(name))
        or (name, value) == ("p", "2")
        for name, value in changed_parameters(here, there)
    ):
        return True
    routes = [_route(here), _route(there)]
    stems = {_bare(_IN_PATH.sub("", route)) for route in routes}
    return len(stems) == 1 and _IN_PATH.findall(routes[0]) != _IN_PATH.findall(routes[1])


def is_following_page(here: str, there: str) -> bool:
    """Whether the addresses are the same but for a page number that is one higher."""
    numbers = [int(m[1]) if (m := _NUMBERED.search(url)) else 1 for url in (here, there)]
    return (
        numbers[1] == numbers[0] + 1
        and len({_bare(_NUMBERED.sub("", u)) for u in (here, there)}) == 1
    )


def counts_on(here: str, there: str, rows: int) -> bool:
    """Whether the second asks for all that the first did, one page or `rows` records further."""
    old, new = (dict(parse_qsl(urlsplit(url).query)) for url in (here, there))
    moved = [name for name in old if new.get(name) != old[name]] or new.keys() - old.keys()
    for name in moved if changed_parameters(here, there) else ():
        before, after = old.get(name, ""), new.get(name, "")
        if (name == "p" or _COUNTING.fullmatch(name)) and f"{before}{after}".isdecimal():
            steps = [int(before) + 1, int(before) + rows] if before else [2, rows, rows + 1]
            return after in map(str, steps) and (len(moved) == 1 or not old)
    return False


def search_in(url: str) -> set[tuple[str, str]]:
    """Its parameters, bar its place in the list, the size of a page and the button pressed."""
    return {pair for pair in parse_qsl(urlsplit(url).query) if not _is_incidental(*pair)}


def keeps_search(here: str, there: str) -> bool:
    return search_in(here) <= search_in(there)


def _is_incidental(name: str, value: str) -> bool:
    # "first", "st" and "from" also name a first name, a state and a year.
    if value.isdecimal() and not _YEAR.match(value):
        return name == "p" or bool(_COUNTING.fullmatch(name)) or is_page_size(name)
    return _BUTTON.fullmatch(name) is not None


def differ_by_date(here: str, there: str) -> bool:
    """Whether the second is another day, week or month of a calendar, which has no last page."""
    changed = (f"{name}={value}" for name, value in changed_parameters(here, there))
    dates = [_DATE.findall(urlsplit(url).path) for url in (here, there)]
    return dates[0] != dates[1] or any(map(_DATE.search, changed))


@lru_cache(maxsize=2**14)
def has_page_number(href: str) -> bool:
    return _MAY_COUNT.search(href.lower()) is not None


def changed_parameters(here: str, there: str) -> set[tuple[str, str]]:
    """What the second address asks of the same path that the first does not."""
    old, new = urlsplit(here), urlsplit(there)
    if old.path.rstrip("/") != new.path.rstrip("/"):
        return set()
    return set(parse_qsl(new.query)) - set(parse_qsl(old.query))


def is_same_path(here: str, there: str) -> bool:
    """Whether they differ at most in their queries and their numbers."""
    return differ_by_numbers(*(_IN_PATH.sub("", _route(url)) for url in (here, there)))


def differ_by_numbers(here: str, there: str) -> bool:
    return len({_bare(re.sub(r"\d", "", url)) for url in (here, there)}) == 1


def _route(url: str) -> str:
    """The address less its query, and less a fragment that is only a place on the page."""
    parts = urlsplit(url)
    return f"{parts.netloc}{parts.path}#{parts.fragment if parts.fragment[:1] in '/!' else ''}"


def _bare(address: str) -> str:
    return re.sub(r"\.\w+#|index|[\W_]", "", address)
