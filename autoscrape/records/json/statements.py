"""What a JSON reply says beside its records: their total, and whether there are more."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from autoscrape.records.json.finding import JsonList
from autoscrape.records.json.parsing import Json, Place, members, plain_name, value_at, whole_number

# Each in the order of trust. DataTables' recordsTotal is the whole table, before the search.
_TOTALS = """recordsfiltered itotaldisplayrecords filteredtablerowscount filteredcount totalfiltered
    filteredtotal filtered odatacount numbermatched numfound nbhits totalcount totalresults
    totalrecords totalrecordcount totalitems totalitemcount totalelements totalhits totalrows
    totalrowcount totalentries totalresultcount totalfeatures totaldocs totalsize hydratotalitems
    recordstotal itotalrecords xtotalcount xwptotal xtotal xpaginationtotalcount lastrow
    estimatedtotalhits total numresults resultcount resultscount recordcount rowcount itemcount
    found hits records count""".split()  # noqa: SIM905
# Any other name that is made of these words, as "TotalFound" or "numberOfMatches" is.
_ROWS = "(?:matching|matched|search)?(?:result|record|row|item|hit|matche?|entrie|found)s?"
_OTHER_TOTAL = re.compile(
    rf"(?:total|(?:total)?(?:num|number|no|nb|count)(?:of)?){_ROWS}(?:count|found)?"
    rf"|{_ROWS}(?:total|totalcount|count|found)"
)
# These may as well count the records of this one reply.
_COUNTS = _TOTALS[_TOTALS.index("total") :]
_PAGES = """totalpages pagecount nbpages numpages lastpage pages totalpagecount xwptotalpages
    xtotalpages""".split()  # noqa: SIM905
_MORE = """hasnextpage hasmore hasnext hasmoreresults hasmoreitems hasmorepages more moreresults
    exceededtransferlimit""".split()  # noqa: SIM905
_DONE = ("last", "islast", "islastpage", "done")
_LINKS = """odatanextlink nextlink nexturl nextpageurl nextpagelink nexturi nextpageuri
    nextrecordsurl hydranext next nextpage""".split()  # noqa: SIM905
_CURSORS = """endcursor nextcursor nextcursormark nextpagetoken nextpagecursor nexttoken
    continuationtoken continuation scrollid after next nextpage cursor""".split()  # noqa: SIM905
# Objects beside the list that speak of it, where others hold facets or sums.
_ABOUT = frozenset(
    """cursor cursors hydraview info links meta metadata next page pageinfo pager pagination
    paging properties query responsemetadata searchinfo searchinformation total""".split()  # noqa: SIM905
)
_NEXT_IN_HEADER = re.compile(r'<([^<>]*)>[^<]*?\brel="?(?:[\w ]* )?next\b')
_RANGE_IN_HEADER = re.compile(r"\d+-\d+/(\d+)")
_IS_LINK = re.compile(r"https?://|[/?]\S*[=/?]|[\w./]+\?\S*=")


@dataclass(frozen=True)
class Said:
    total: int | None = None
    may_count_reply: bool = False  # the total is only the length of this reply, under a vague name
    approximate: bool = False
    pages: int | None = None
    more: bool | None = None
    truncated: bool = False
    link: str | None = None  # to the next reply
    cursor: tuple[str, str] | None = None  # its name here, and its value
    numbers: tuple[str, ...] = ()  # the names of the numbers beside the list, such as "offset"


def said_of(found: JsonList, value: Json, headers: Mapping[str, str]) -> Said:
    facts = _facts(found.place, value) + [(n, v) for n, v in headers.items() if n[:2] == "x-"]
    known: dict[str, Json] = {}
    for name, fact in facts:
        known.setdefault(plain_name(name), fact)
    spelled = {plain_name(name): name for name, _ in reversed(facts)}
    name, total = _total(known, headers, len(found.items))
    link = _link(known, headers)
    cursors = (name for name in _CURSORS if _is_cursor(name, known.get(name)))
    cursor = next(((spelled[name], str(known[name])) for name in cursors), None)
    return Said(
        total,
        may_count_reply=_is_vague(name) and total == len(found.items),
        approximate=name == "estimatedtotalhits"
        or known.get("relation") == "gte"
        or known.get("totalwasestimated") is True
        or any(known.get(name) is False for name in ("numfoundexact", "exhaustivenbhits")),
        pages=next(filter(None, (whole_number(known.get(name)) for name in _PAGES)), None),
        more=_more(known, goes_on=bool(link or cursor)),
        truncated=known.get("truncated") is True,
        link=link,
        cursor=cursor,
        numbers=tuple(name for name, fact in facts if whole_number(fact) is not None),
    )


def _facts(place: Place, value: Json) -> list[tuple[str, Json]]:
    """What stands beside the list and the objects around it, the nearest first."""
    facts = []
    for depth in reversed(range(len(place))):
        around = value_at(value, place[:depth])
        if isinstance(around, dict):
            rest = {name: inner for name, inner in around.items() if name != place[depth]}
            for at, fact in sorted(members(rest), key=lambda member: len(member[0])):
                if at and all(plain_name(step) in _ABOUT for step in at[:-1]):
                    facts.append((str(at[-1]), fact))
    return facts


def _total(known: dict[str, Json], headers: Mapping[str, str], held: int) -> tuple[str, int | None]:
    if stated := _RANGE_IN_HEADER.search(headers.get("content-range", "")):
        return "", int(stated[1])
    for name in (*_TOTALS, *filter(_OTHER_TOTAL.fullmatch, known)):
        fact = known.get(name)
        if name == "total" and {"page", "records"} <= known.keys():
            continue  # jqGrid's total is of pages
        total = whole_number(fact.get("value") if isinstance(fact, dict) else fact)
        if total is not None and total >= held:
            return name, total
    return "", None


def _is_vague(name: str) -> bool:
    return name in _COUNTS or (bool(name) and name not in _TOTALS)


def _link(known: dict[str, Json], headers: Mapping[str, str]) -> str | None:
    links = [known.get(name) for name in _LINKS]
    if isinstance(listed := known.get("links"), list):
        links += (link for link in listed if value_at(link, ("rel",)) == "next")
    for link in links:
        link = link.get("href") or link.get("url") if isinstance(link, dict) else link
        if isinstance(link, str) and _IS_LINK.match(link):
            return link
    in_header = _NEXT_IN_HEADER.search(headers.get("link", ""))
    return in_header[1] if in_header else None


def _is_cursor(name: str, value: Json) -> bool:
    if isinstance(value, str):
        return bool(value) and not _IS_LINK.match(value)
    return "cursor" in name and bool(whole_number(value))


def _more(known: dict[str, Json], *, goes_on: bool) -> bool | None:
    for name in (*_MORE, *_DONE):
        if isinstance(known.get(name), bool):
            return bool(known[name]) == (name in _MORE)
    # A link or a cursor promises nothing: many servers give one with the last records too.
    nexts = [known[name] for name in (*_LINKS, *_CURSORS[:-1]) if name in known and name != "after"]
    return False if nexts and not any(nexts) and not goes_on else None
