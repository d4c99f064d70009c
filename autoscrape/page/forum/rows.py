"""The rows of an index page: each names a board or a thread, and says how much is in it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import islice

from autoscrape.page import urls
from autoscrape.page.forum.addresses import PROFILE, address_of, key_of
from autoscrape.page.forum.crumbs import crumbs
from autoscrape.page.forum.layout import Mark, mark_of
from autoscrape.page.forum.outline import Outline, naming, outline_of, step
from autoscrape.page.forum.post import Value
from autoscrape.page.forum.stamps import stamps
from autoscrape.page.furniture import is_furniture
from autoscrape.page.page import Element, Page, once

_TITLE = re.compile(r"title|subject|\bname\b")
_BESIDE = re.compile(
    r"last|latest|prefix|label|badge|\btags?\b|user|author|poster|sub ?forum|child"
)
_COUNT = re.compile(
    r"(?<![\w.,:/#-])(\d{1,3}(?:[,.'\s]\d{3})+|\d{1,9})(?![\w:/]|[.,]\d|\s?[kKM]\b)"
)
_LABEL = re.compile(r"[^\W\d_]{2,}")
_LARGEST_ROW = 80  # pieces of text


@dataclass(frozen=True)
class Row:
    url: str
    title: str
    counts: dict[str, int] = field(default_factory=dict)  # by the label or place of each number
    activity: str = ""  # changes when the row's dates or links do
    more: dict[str, Value] = field(default_factory=dict)


@dataclass(frozen=True)
class Column:
    """The rows whose titles have the same place in the template."""

    rows: list[Row]
    links: list[Element]
    elements: list[Element]


@once
def columns(page: Page) -> list[Column]:
    """The page's lists, the longest first. A row has one title, whatever else it links to."""
    outline = outline_of(page)
    groups: dict[Mark, dict[str, Element]] = defaultdict(dict)
    sizes: Counter[Mark] = Counter()
    for link, url in content_links(page):
        mark = _place(link)
        groups[mark].setdefault(key_of(url), link)
        sizes[mark] += 1
    merits = {
        mark: _merit(outline, list(links.values()), sizes[mark]) for mark, links in groups.items()
    }
    found, taken = [], set[int]()
    for mark in sorted((m for m in groups if merits[m] > 0), key=lambda mark: -merits[mark]):
        links = list(groups[mark].values())
        free = [
            (link, row)
            for link, row in zip(links, _rows_around(outline, links), strict=True)
            if outline.extent[link][0] not in taken
        ]
        rows = [_row(outline, link, row) for link, row in free]
        if len(rows) > 1 or (rows and (rows[0].counts or _is_heading(free[0][0]))):
            found.append(Column(rows, [link for link, _ in free], [row for _, row in free]))
            taken.update(number for _, row in free for number in range(*outline.extent[row]))
    return found


@once
def content_links(page: Page) -> list[tuple[Element, str]]:
    """Links with words on them to other pages of the site, less those in menus and sidebars."""
    outline, trail = outline_of(page), set(crumbs(page))
    aside: dict[Element, bool] = {}

    def is_aside(element: Element) -> bool:
        unknown = []
        for ancestor in element.iterancestors():
            if ancestor in aside:
                break
            unknown.append(ancestor)
        for ancestor in reversed(unknown):
            start, end = outline.extent[ancestor]
            # A wrapper named after the sidebar that it makes room for holds most of the page.
            small = (end - start) * 2 < len(outline.pieces) or ancestor.tag in ("nav", "aside")
            beside = small and is_furniture(ancestor) and not _heads_a_row(ancestor)
            aside[ancestor] = beside or aside.get(ancestor.getparent(), False)  # type: ignore[arg-type]
        return bool(unknown and aside[unknown[0]]) or aside.get(element.getparent(), False)  # type: ignore[arg-type]

    here = key_of(page.url)
    links = dict.fromkeys(
        p.link for p in outline.pieces if p.link is not None and p.link not in trail
    )
    return [
        (link, url)
        for link in links
        if (url := address_of(page, link))
        and urls.same_site(url, page.url)
        and key_of(url) != here
        and not is_aside(link)
    ]


def lone_row(page: Page, link: Element) -> Row:
    outline = outline_of(page)
    return _row(outline, link, _rows_around(outline, [link])[0])


def _heads_a_row(element: Element) -> bool:
    return (
        element.tag == "header" and next(element.iterancestors("article", "li"), None) is not None
    )


def _place(link: Element) -> Mark:
    """Table cells seldom have names, so they go by their number."""
    cell = next(islice(link.iterancestors("td"), 1), None)
    number = sum(1 for _ in cell.itersiblings(preceding=True)) if cell is not None else 0
    nth = sum(
        1
        for other in islice(link.itersiblings("a", preceding=True), 3)
        if step(other) == "a" and (other.text or "").strip()
    )
    return (*mark_of(link, 2), str(number), str(nth if step(link) == "a" else 0))


def _is_heading(link: Element) -> bool:
    near = (link, *islice(link.iterancestors(), 2))
    return any(re.fullmatch(r"h[2-6]", str(e.tag)) or _TITLE.search(naming(e)) for e in near)


def _merit(outline: Outline, links: list[Element], occurrences: int) -> float:
    """Titles differ from row to row, in their words and in where they lead, and come first."""
    first = links[0]
    texts = {outline.text(link) for link in links}
    profiles = sum(bool(PROFILE.search(link.get("href", ""))) for link in links)
    if 2 * sum(bool(_LABEL.search(text)) for text in texts) <= len(texts) or profiles == len(links):
        return 0
    merit = len(texts) * len(links) / occurrences
    names = " ".join(naming(e) for e in (first, *islice(first.iterancestors(), 3)))
    merit *= 1.5 if _is_heading(first) else 1
    merit *= 0.3 if _BESIDE.search(names) or "#" in first.get("href", "") else 1
    return merit * (1 - outline.extent[first][0] / (10 * len(outline.pieces)))


def _rows_around(outline: Outline, links: Sequence[Element]) -> list[Element]:
    """The largest element around each title that holds no other, and is still only a row."""
    holders = Counter(ancestor for link in links for ancestor in islice(link.iterancestors(), 12))
    rows = []
    for link in links:
        row = link
        for ancestor in islice(link.iterancestors(), 12):
            start, end = outline.extent[ancestor]
            whole_page = (
                ancestor.tag == "body" or ancestor.find(".//h1") is not None
                if end - start <= _LARGEST_ROW
                else True
            )
            if holders[ancestor] > 1 or whole_page:
                break
            row = ancestor
            # A lone row would take in its list's heading and pager.
            if row.tag in ("tr", "li", "article") and any(map(str.isdecimal, _texts(outline, row))):
                break
        rows.append(row)
    return rows


def _texts(outline: Outline, element: Element) -> Iterator[str]:
    return (piece.text.strip() for piece in outline.inside(element) if piece.link is None)


def _row(outline: Outline, link: Element, row: Element) -> Row:
    page, dated = outline.page, stamps(outline.page)
    own = [dated[element] for element in row.iter() if element in dated]
    spoken = {n for part in (range(*outline.extent[link]), *(s.pieces for s in own)) for n in part}
    counts: dict[str, int] = {}
    for number in range(*outline.extent[row]):
        text = outline.pieces[number].text.strip()
        for count in _COUNT.finditer(text) if number not in spoken and len(text) < 50 else ():
            name = _count_name(outline, number, text, count)
            while name in counts:
                name += "+"
            counts[name] = int(re.sub(r"\D", "", count[0]))
    lasting = [
        s.when.exact or s.when.text
        for s in own
        if s.when.exact or not (s.when.date and s.when.date.relative)
    ]
    lasting += (address_of(page, other) or "" for other in row.iter("a"))
    activity = blake2b(repr(lasting).encode(errors="replace"), digest_size=6).hexdigest()
    return Row(
        (address_of(page, link) or "").partition("#")[0], outline.text(link), counts, activity
    )


def _count_name(outline: Outline, number: int, text: str, count: re.Match[str]) -> str:
    """The start of its label, so that "1 reply" and "2 replies" are one column, and its class."""
    piece = outline.pieces[number]
    before, after = text[: count.start()].strip(), text[count.end() :].strip()
    if not before and not after:
        previous, following = outline.pieces[number - 1], outline.pieces[number + 1 : number + 2]
        if (
            previous.block.tag == "dt"
            and previous.link is None
            and piece.block.tag == "dd"
            and len(previous.text) < 20
        ):
            before = f"{previous.text.strip()}:"
        elif previous.line == piece.line and previous.text.strip().endswith(":"):
            before = previous.text.strip()
        elif following and following[0].line == piece.line:
            after = following[0].text.strip()
    words = _LABEL.findall(before)[-1:] if before.endswith(":") else _LABEL.findall(after)[:1]
    label = words[0] if words else _header_of(outline, piece.block)
    kind = (
        "link"
        if piece.link is not None and not label
        else naming(piece.owner) or naming(piece.block)
    )
    return f"{label[:4].lower()} {kind.split()[-1] if kind and not label else ''}".strip()


def _header_of(outline: Outline, block: Element) -> str:
    table = next(block.iterancestors("table"), None) if block.tag == "td" else None
    head = None if table is None else next(table.iter("tr"), None)
    row = block.getparent()
    if head is None or row is None or len(head) != len(row) or head.find("th") is None:
        return ""
    cell = head[row.index(block)]
    return outline.text(cell) if cell in outline.extent else ""
