"""Tabs that divide a list, as "People" and "Businesses" do, or the page of one record."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from autoscrape.page import urls
from autoscrape.page.acting import acts
from autoscrape.page.controls import PANEL_POINTERS, Control, controls
from autoscrape.page.furniture import common_ancestor, is_furniture, is_notice, name_of, outwards
from autoscrape.page.lists.listing import Listing
from autoscrape.page.lists.pairs import DIGIT
from autoscrape.page.page import Element, Page, having, in_page_order, once
from autoscrape.page.paging.addresses import search_in
from autoscrape.page.paging.numbering import is_marked
from autoscrape.page.paging.turns import Turn, turn_of
from autoscrape.text.phrases import ALL, Phrases, plain
from autoscrape.text.words import figures

_BAR_NAME = re.compile(
    r"\b(?:tabs?|tab ?(?:list|strip|bar|nav|menu)|pills)\b(?! (?:pane|cont|body))"
)
_NAMES_TAB = re.compile(r"[?&;](?:\w*tab(?:_?(?:id|name|index))?|panel?)=([^&#]*)", re.IGNORECASE)
# These may also name a filter, so they make tabs only beside one that is shown as open.
_NAMES_PART = re.compile(
    r"[?&;](?!sort|order|export|output|view|display)"
    r"(?:\w*(?:year|status|type|category|session|term)(?:_?id)?|yr?|fy|cat)="
    r"(?!csv|xls|excel|pdf|json|xml|rss)([^&#]*)",
    re.IGNORECASE,
)
_COUNTED = re.compile(r"(.{2,60}?) ?[(\[](\d[\d,.]*)[)\]]")
_QUOTED = re.compile(r"""['"]#?([\w-]+)['"]""")
# Such tabs show the same records in another way, or no records.
_NO_PART = Phrases(
    r"\W*(?:(?:list|grid|table|card|tile|map|chart|graph|calendar|gallery|compact)s?(?: view)?"
    r"|newest|oldest|latest|popular|relevance|most \w+|a ?(?:-|to) ?z|sort\w*.*|help|print.*|share"
    r"|(?:.* )?search(?: by .*| tips| again)?|back.*|home|export.*|download.*|log ?in|sign in"
    r"|(?:make|add|submit|leave) .*|karte|carte|mapa|mappa|kaart|hilfe|aide|ayuda|suche)\W*"
)
# A bar with one of these holds the tools of a wiki or a content manager.
_TOOL = Phrases(r"edit|view source|bearbeiten|modifier|editar|modifica|bewerken")
# Words that introduce a row of links, and are no open tab.
_CAPTION = Phrases(r".*(?::| by| as)|filters?|show|view|status|type|category|years?|archives?")
_PAGING = set(Turn) - {Turn.NUMBER}  # a year is a number too
LONGEST_NAME = 60
MOST_TABS = 20
_NEAR = 5  # levels from a bar up to what also holds its list


@dataclass(frozen=True)
class Tab:
    control: Control
    name: str  # without its count
    count: int | None


@dataclass(frozen=True)
class Bar:
    element: Element
    current: Tab | None  # none where the open tab is no control
    others: list[Tab]

    @property
    def marks(self) -> list[tuple[str, str | None]]:
        """By which the same bar is known on another page."""
        return [(tab.control.text, tab.control.href) for tab in self.others]

    @property
    def open_name(self) -> str:
        return self.current.name if self.current else self._unlinked[0]

    @property
    def open_count(self) -> int | None:
        return self.current.count if self.current else self._unlinked[1]

    @property
    def is_captioned(self) -> bool:
        """Whether what seems to be the open tab only introduces the others."""
        return not self.current and _CAPTION.are_all_of(self.open_name)

    @property
    def _unlinked(self) -> tuple[str, int | None]:
        page, taken = self.others[0].control.page, {tab.control.text for tab in self.others}
        texts = (page.text_of(item) for item in self.element)
        return _name_and_count(next((text for text in texts if text and text not in taken), ""))


@once
def bars(page: Page) -> list[Bar]:
    held: dict[Element, list[Control]] = defaultdict(list)
    for control in controls(page):
        holder = _bar_around(control.element) if len(control.element) < 6 else None
        if holder is not None and control.visible and 0 < len(control.text) <= LONGEST_NAME:
            held[holder].append(control)
    return [bar for holder, found in held.items() if (bar := bar_of(holder, found))]


def bar_over(page: Page, listing: Listing | None, form_page: Page | None = None) -> Bar | None:
    """The nearest tabs above a list. Those above the fields of its form choose a way to search."""
    standing = [bar.marks for bar in bars(form_page)] if form_page else []
    for bar in reversed(bars(page)):
        if listing is None:
            if bar.marks not in standing:
                return bar
            continue
        row = listing.records[0].elements[0]
        if row.getroottree().getroot() is not page.tree or bar.element in outwards(row, 2):
            continue
        is_near = common_ancestor([bar.element, row]) in outwards(bar.element, _NEAR)
        fields = [e for e in page.tree.iter("input", "select") if page.visible(e)]
        order = in_page_order([bar.element, row, *fields], page.tree)
        between = order.index(row) - order.index(bar.element) - 1
        if is_near and between >= 0 and not (between and bar.marks in standing):
            return bar
    return None


def other_parts(bar: Bar) -> list[Tab]:
    """The tabs that hold more of the list. Beside an "All" they are only filters."""
    if ALL.are_in(bar.open_name):
        return []
    tabs = [tab for tab in bar.others if tab.count != 0 and _brings_more(tab)]
    return [tab for tab in tabs if ALL.are_in(tab.name)][:1] or tabs


def keeps_list(tab: Tab, typed: Sequence[str]) -> bool:
    """Whether it stays with this search or list, unlike a menu that is styled as tabs."""
    here, there = tab.control.page.url, tab.control.url
    if there is None:
        return True
    asked, kept = search_in(here), search_in(there)
    dropped = asked - kept
    if len(dropped) > 1 or any(plain(value) in typed for _, value in dropped):
        return False
    old, new = (urlsplit(url).path.rstrip("/") for url in (here, there))
    is_below = bool(old) and new.startswith(f"{old}/")
    repeats = any(plain(value) in typed for _, value in kept)
    return old == new or is_below or repeats or bool(asked & kept) or tab.count is not None


def is_chosen(bar: Bar, start: str) -> bool:
    """Whether an address names the open tab, so that whoever gave it chose that one."""
    named = {name for name, _ in search_in(start)}
    others = [tab.control.url for tab in bar.others if tab.control.url]
    changed = {name for url in others for name, _ in search_in(url) - search_in(start)}
    return bool(named & changed)


def tabs_of_record(page: Page, results: Page) -> Iterator[Tab]:
    """The other tabs of a page that was opened from these results."""
    standing = [bar.marks for bar in bars(results)]
    for bar in bars(page):
        is_own = bar.current is None or _keeps_record(bar.current, results)
        if is_own and bar.marks not in standing:
            tabs = (tab for tab in bar.others if tab.count != 0 and _brings_more(tab))
            yield from (tab for tab in tabs if _keeps_record(tab, results))


def _bar_around(element: Element) -> Element | None:
    """What holds the tabs of which a control is one, if it is one."""
    layers = wrapped(element)
    holder = layers[-1].getparent()
    if holder is not None and (_names_a_tab(element, holder) or _names_a_part(element, holder)):
        return holder
    for part in () if holder is None else (*layers, *outwards(holder, 1)):
        toggles = "tab" in (part.get("data-toggle"), part.get("data-bs-toggle"))
        if toggles or part.get("role") in ("tab", "tablist"):
            return holder
        # An element called "tabs" may hold the panels too, and all their links.
        if (
            _BAR_NAME.search(name_of(part))
            and next(part.iterdescendants("th", "p", "dl"), None) is None
        ):
            return holder
    return None


def _names_a_tab(link: Element, holder: Element) -> bool:
    """Whether it is one of a row of plain links whose addresses each name a tab of their own.

    The links of a pager or a header all carry along the one tab that is open.
    """
    if not _NAMES_TAB.search(link.get("href", "")) or len(holder) > MOST_TABS:
        return False
    named = [_NAMES_TAB.search(each.get("href", "")) for each in holder.iter("a")]
    tabs = {found[1] for found in named if found}
    is_beside_open = len(holder) == 2 and holder.find(".//b") is not None
    return len(tabs) == len(named) and (len(tabs) > 1 or is_beside_open)


def _names_a_part(link: Element, holder: Element) -> bool:
    """Whether it is in a row such as "2024 | 2023 | 2022", of which exactly one is open."""
    if not _NAMES_PART.search(link.get("href", "")) or len(holder) > MOST_TABS:
        return False
    items = [item for item in holder if any(map(str.isalnum, "".join(map(str, item.itertext()))))]
    links = [next(item.iter("a"), None) for item in items]
    is_open = [a is None or any(map(is_marked, wrapped(a))) for a in links]
    addresses = [a.get("href", "") for a in links if a is not None]
    parts = {tuple(_NAMES_PART.findall(address)) for address in addresses}
    labels = ("".join(map(str, item.itertext())).strip() for item in items)
    return (
        holder.tag != "tr"
        and sum(is_open) == 1
        and len(parts - {()}) == len(addresses) > 1
        and len({_NAMES_PART.sub("", address) for address in addresses}) == 1
        and not any(_CAPTION.are_all_of(label) or len(label) > LONGEST_NAME for label in labels)
        and not any(map(is_furniture, outwards(holder, 2)))
    )


def wrapped(element: Element) -> list[Element]:
    """A control, and each element around it that holds nothing else."""
    layers = [element]
    while (parent := layers[-1].getparent()) is not None and len(parent) == 1:
        layers.append(parent)
    return layers


def bar_of(holder: Element, found: list[Control], *, guess_open: bool = True) -> Bar | None:
    """Where no tab is shown as open, the first one is, unless that is not to be guessed."""
    wrappers = {e for control in found for e in wrapped(control.element)[1:]}
    found = [c for c in found if c.element not in wrappers and turn_of(c) not in _PAGING]
    if not found or any(_TOOL.are_all_of(control.text) for control in found):
        return None
    tabs = [Tab(control, *_name_and_count(control.text, control.element)) for control in found]
    if all(tab.count and 1900 < tab.count < 2100 for tab in tabs):  # years
        tabs = [Tab(tab.control, tab.control.text, None) for tab in tabs]
    page = found[0].page
    here = urls.canonical(page.url)
    marked = [tab for tab in tabs if any(map(is_marked, wrapped(tab.control.element)))]
    marked = marked or [t for t in tabs if t.control.url and urls.canonical(t.control.url) == here]
    names = [page.text_of(item) for item in holder]
    is_unlinked = sum(1 < len(name) <= LONGEST_NAME for name in names) > len(tabs)
    current = marked[0] if marked else None if is_unlinked or not guess_open else tabs[0]
    others = [tab for tab in tabs if tab is not current]
    return Bar(holder, current, others) if others else None


def _name_and_count(text: str, element: Element | None = None) -> tuple[str, int | None]:
    """A count stands in brackets, or in a badge of its own."""
    if found := _COUNTED.fullmatch(text):
        return found[1], figures(found[2])
    parts = [] if element is None else [str(part).strip() for part in element.itertext()]
    *words, last = [part for part in parts if part] or [""]
    if words and re.fullmatch(r"\d[\d,.]*", last):
        return text.removesuffix(last).strip(), figures(last)
    return text, None


def _brings_more(tab: Tab) -> bool:
    """Not if its panel is on the page already, and whole."""
    control, page = tab.control, tab.control.page
    if control.disabled or acts(control) or _NO_PART.are_all_of(tab.name):
        return False
    if control.url and not urls.same_site(page.url, control.url):
        return False
    names = {control.element.get(key, "").rpartition("#")[2] for key in PANEL_POINTERS}
    names.update(_QUOTED.findall(f"{control.href} {control.element.get('onclick')}"))
    panel = next((e for e in having(page.tree, "id") if e.get("id") in names - {""}), None)
    if panel is None or page.visible(panel):
        return True
    text = " ".join("".join(map(str, panel.itertext())).split())
    rows = panel.xpath("boolean(.//td) or not(.//th)")
    inside = set(panel.iter())
    paged = any(turn_of(c) in _PAGING for c in controls(page) if c.element in inside)
    return paged or not text or not rows or is_notice(text)


def _keeps_record(tab: Tab, results: Page) -> bool:
    """Its address may differ from the page's in one part, which is not the record's id."""
    if tab.control.url is None:
        return True
    own, theirs = _parts(tab.control.page.url), _parts(tab.control.url)
    dropped, kept = own - theirs, (own & theirs) - _parts(results.url)
    keeps_id = any(map(DIGIT.search, kept)) or not any(map(DIGIT.search, dropped))
    return not dropped or (len(dropped) == 1 and bool(kept) and keeps_id)


def _parts(url: str) -> set[str]:
    address = urlsplit(url)
    steps = f"{address.path}/{address.fragment if address.fragment[:1] in '/!' else ''}".split("/")
    return {*filter(None, steps), *(f"{name}={value}" for name, value in search_in(url))}
