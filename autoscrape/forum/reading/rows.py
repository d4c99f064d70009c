"""The rows of an index page: each names a board or a thread, and says how much is in it.

Rows are found from their title links. `page.lists` needs records that repeat, and a forum often
lists a single board under a heading, or a single thread in a board.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from hashlib import blake2b
from itertools import islice

from autoscrape.forum.reading.addresses import PROFILE, address_of, key_of
from autoscrape.forum.reading.counts import counts_in
from autoscrape.forum.reading.crumbs import crumbs, pages_above
from autoscrape.forum.reading.flow import LETTER, TextFlow, flow_of, naming
from autoscrape.forum.reading.layout import Ancestry, ancestry_of
from autoscrape.forum.reading.post import Value
from autoscrape.forum.reading.stamps import stamps
from autoscrape.page import urls
from autoscrape.page.furniture import is_furniture, outwards
from autoscrape.page.lists.rows import HEADINGS
from autoscrape.page.page import Element, Page, once
from autoscrape.page.paging.turns import Turn, turn_in

_TITLE = re.compile(r"title|subject|\bname\b")
_BESIDE = re.compile(
    r"last|latest|prefix|label|badge|\btags?\b|user|author|poster|sub ?forum|child"
)
_SUBHEADINGS = HEADINGS - {"h1"}
_LARGEST_ROW = 80  # pieces of text


@dataclass(frozen=True)
class IndexRow:
    url: str
    title: str
    counts: dict[str, int] = field(default_factory=dict)  # by the label or place of each number
    activity: str = ""  # changes when the row's dates or links do
    latest: str = ""  # its newest date, in ISO 8601
    timed: bool = False  # that date has a time of day and lasts, so any new post changes it
    more: dict[str, Value] = field(default_factory=dict)


@dataclass(frozen=True)
class TitleList:
    """The rows of one list, with the title link and the element of each."""

    rows: list[IndexRow]
    links: list[Element]
    elements: list[Element]

    @property
    def is_counted(self) -> bool:
        return all(row.counts for row in self.rows)


@once
def title_lists(page: Page) -> list[TitleList]:
    """The page's lists, the longest first. A row has one title, whatever else it links to."""
    flow = flow_of(page)
    groups: dict[Ancestry, list[Element]] = defaultdict(list)
    for link, url in content_links(page).items():
        groups[_place(link, url)].append(link)
    merits = {place: _merit(flow, links) for place, links in groups.items()}
    found, taken = [], set[int]()
    for place in sorted(
        (place for place in groups if merits[place]), key=lambda place: -merits[place]
    ):
        free = [link for link in groups[place] if flow.extent[link][0] not in taken]
        listed = title_list_of(page, free)
        if len(listed.rows) > 1 or (free and _is_lone_row(listed)):
            found.append(listed)
            taken.update(n for row in listed.elements for n in range(*flow.extent[row]))
    return found


def title_list_of(page: Page, links: Sequence[Element]) -> TitleList:
    """The rows of these content links. Of several to one address, the first is the title."""
    flow, addresses = flow_of(page), content_links(page)
    firsts: dict[str, Element] = {}
    for link in links:
        firsts.setdefault(key_of(addresses[link]), link)
    titles = list(firsts.values())
    holders = Counter(ancestor for link in titles for ancestor in islice(link.iterancestors(), 12))
    elements = [_row_around(flow, link, holders, alone=len(titles) == 1) for link in titles]
    rows = [
        IndexRow(
            addresses[link].partition("#")[0],
            flow.text(link),
            counts_in(flow, row),
            *news_in(page, row),
        )
        for link, row in zip(titles, elements, strict=True)
    ]
    return TitleList(rows, titles, elements)


@once
def content_links(page: Page) -> dict[Element, str]:
    """Links with words on them to other pages of the site, less those in menus and sidebars."""
    flow, here = flow_of(page), key_of(page.url)
    beside = set(crumbs(page))
    above = set(map(key_of, pages_above(page)))
    waiting = [page.tree]
    while waiting:
        element = waiting.pop()
        if _is_beside(flow, element):
            beside.update(element.iter("a"))
        else:
            waiting += (child for child in flow.children(element) if len(child))
    links = dict.fromkeys(piece.link for piece in flow.pieces if piece.link is not None)
    return {
        link: url
        for link in links
        if link not in beside
        and (url := address_of(page, link))
        and urls.same_site(url, page.url)
        and key_of(url) not in above
        and not _is_view_of(key_of(url), here)
        and not _turns_page(flow.text(link), key_of(url), here)
    }


def _is_view_of(url: str, here: str) -> bool:
    """The same board or thread with more parameters: sorted, filtered, or from the first unread."""
    numbered = re.search(r"\d", here.split("/", 3)[-1])
    return url == here or bool(numbered and url.startswith((f"{here}?", f"{here}&", f"{here};")))


def _turns_page(words: str, url: str, here: str) -> bool:
    """A link such as "Older" may sit in the list's last row."""
    same_path = url.partition("?")[0] == here.partition("?")[0]
    return same_path and turn_in(words) not in (None, Turn.NUMBER)


def _is_beside(flow: TextFlow, element: Element) -> bool:
    if not is_furniture(element):
        return False
    if element.tag == "header":
        return next(element.iterancestors("article", "li"), None) is None
    # A wrapper that is named after the sidebar it makes room for holds most of the page.
    start, end = flow.extent[element]
    return element.tag in ("nav", "aside", "footer") or (end - start) * 2 < len(flow.pieces)


def _place(link: Element, url: str) -> Ancestry:
    """What one list's titles share: their ancestry, their column, and a number in the address."""
    cell = next(link.iterancestors("td"), None)
    sides = () if cell is None else (cell.itersiblings(preceding=back) for back in (True, False))
    column = [len(list(islice(side, 12))) for side in sides]
    before = islice(link.itersiblings("a", preceding=True), 3)
    nth = 0 if "class" in link.attrib else sum(bool((a.text or "").strip()) for a in before)
    numbered = bool(re.search(r"\d", url.split("/", 3)[-1]))
    return (*ancestry_of(link, 2), f"{column} {nth} {'class' in link.attrib} {numbered}")


def _is_heading(link: Element) -> bool:
    near = outwards(link, 2)
    return any(element.tag in _SUBHEADINGS or _TITLE.search(naming(element)) for element in near)


def _merit(flow: TextFlow, links: list[Element]) -> float:
    """How likely these links are titles, which differ in words and address from row to row."""
    first, texts = links[0], {flow.text(link) for link in links}
    worded = sum(bool(LETTER.search(text)) for text in texts)
    alike = len(texts) == 1 < len(links)
    if (
        alike
        or 2 * worded <= len(texts)
        or all(PROFILE.search(link.get("href", "")) for link in links)
    ):
        return 0
    merit = len(texts) * len({link.get("href") for link in links}) / len(links)
    names = " ".join(map(naming, outwards(first, 3)))
    merit *= 1.5 if _is_heading(first) else 1
    merit *= 0.3 if _BESIDE.search(names) or "#" in first.get("href", "") else 1
    return merit * (1 - flow.extent[first][0] / (10 * len(flow.pieces)))


def _is_lone_row(listed: TitleList) -> bool:
    link = listed.links[0]
    in_item = next(link.iterancestors("li"), None) is not None
    return bool(listed.rows[0].counts) or _is_heading(link) or in_item


def _row_around(
    flow: TextFlow, link: Element, holders: Counter[Element], *, alone: bool
) -> Element:
    """The largest element around a title that holds no other, and nothing that heads a list."""
    row = link
    for ancestor in islice(link.iterancestors(), 12):
        start, end = flow.extent[ancestor]
        if holders[ancestor] > 1 or end - start > _LARGEST_ROW or ancestor.tag == "body":
            break
        headers = ancestor.iter("h1", "h2", "th")
        if any(e in flow.extent and flow.extent[e][1] <= flow.extent[row][0] for e in headers):
            break
        row = ancestor
        if (alone or row.tag in ("tr", "li", "article")) and counts_in(flow, row):
            break
    return row


def news_in(page: Page, row: Element) -> tuple[str, str, bool]:
    """The `activity`, `latest` and `timed` of its row."""
    return _activity(page, row), *_latest(page, row)


def _activity(page: Page, row: Element) -> str:
    """A hash of the row's dates and links, less dates like "3 hours ago", which change anyway."""
    dated = stamps(page)
    whens = [dated[element].when for element in row.iter() if element in dated]
    lasting = [w.exact or w.text for w in whens if w.exact or not (w.date and w.date.relative)]
    lasting += (address_of(page, link) or "" for link in row.iter("a"))
    return blake2b(repr(lasting).encode(errors="replace"), digest_size=6).hexdigest()


def _latest(page: Page, row: Element) -> tuple[str, bool]:
    dated, now = stamps(page), datetime.now()
    whens = [dated[element].when for element in row.iter() if element in dated]
    # Of the two readings of 03/04/21, the later one cannot hide a new post.
    moments = [(iso, w) for w in whens for order in ("DMY", "MDY") if (iso := w.iso(now, order))]
    if not moments:
        return "", False
    latest, when = max(moments, key=lambda pair: pair[0])
    return latest, "T" in latest and bool(when.exact or (when.date and not when.date.relative))
