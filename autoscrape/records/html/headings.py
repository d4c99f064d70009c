"""The headings that a record stands under, which say what its own row leaves out."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, takewhile

from autoscrape.page.furniture import is_furniture, name_of
from autoscrape.page.lists.kinds import path_of
from autoscrape.page.lists.listing import Listing
from autoscrape.page.lists.rows import HEADINGS, Row
from autoscrape.page.notices.statements import read_statements
from autoscrape.page.page import Element, Page
from autoscrape.records.html.filling import column_name
from autoscrape.records.model import Column, unused_name
from autoscrape.text.phrases import Phrases
from autoscrape.text.words import clean
from autoscrape.values.dates import is_date

BAND = "|"  # the level of a heading that is a row of the table; twice for one within it
_LONGEST = 160
_TITLING = (*HEADINGS, "caption", "legend", "summary", "dt")
_NAMED = re.compile(r"\b(?:head(?:er|ing)?|title|group(?:ing)?|date|day|caption)\b")
_TRIMMINGS = re.compile(
    r"\s*[(\[](?!(?:19|20)\d\d\))\d[\d,.]*(?: [^\W\d]+){0,2}[)\]]|\s+[-–] \d[\d,]* [^\W\d]+s$"
    r"|\s*\[?\b(?:(?:collapse|expand|show|hide)(?: all)?|edit|back to top)\]?$|^[-+▸▾►▼]\s+|\s*¶",
    re.IGNORECASE,
)
_ABOUT_SEARCH = Phrases(
    r"\b(?:results?|search|page|matches|found|ergebnis\w*|resulta\w+|such\w+)\b"
)

Above = dict[str, str]  # by level


@dataclass(frozen=True)
class _Level:
    name: str
    label: str = ""  # the words that all its headings start with, as "Ward" in "Ward 3"


@dataclass
class Headings:
    levels: dict[str, _Level] = field(default_factory=dict)

    @classmethod
    def learn(cls, found: Sequence[tuple[Page, Listing]], taken: Sequence[str]) -> "Headings":
        """A heading counts if it differs between records. One over them all says nothing of any."""
        texts, within_page = defaultdict(set), set()
        for page, listing in found:
            own = defaultdict(set)
            for above in _above_each(page, listing):
                for level, text in above.items():
                    own[level].add(text)
                    texts[level].add(text)
            within_page |= {level for level, each in own.items() if len(each) > 1}
        headings, names = cls(), list(taken)
        for level, seen in texts.items():
            if len(seen) > 1 and (level in within_page or not any(map(_is_about_search, seen))):
                names.append(unused_name("group" if level.startswith(BAND) else "heading", names))
                headings.levels[level] = _Level(names[-1], _label(seen, names))
        return headings

    @property
    def columns(self) -> list[Column]:
        names = (name for level in self.levels.values() for name in (level.name, level.label))
        return [Column(name, is_heading=True) for name in names if name]

    def of(self, page: Page, listing: Listing) -> Iterator[dict[str, str]]:
        """The values for each record."""
        for above in _above_each(page, listing):
            values = {}
            for level, text in above.items():
                if known := self.levels.get(level):
                    values[known.name] = text
                    if known.label and text.startswith(known.label):
                        values[known.label] = text.removeprefix(known.label).strip(" :")
            yield values


def name_of_list(page: Page, listing: Listing) -> str:
    """The nearest heading above it."""
    above = next(_above_each(page, listing), {})
    titles = [text for level, text in above.items() if not level.startswith(BAND)]
    return column_name("".join(titles[-1:]))


def _above_each(page: Page, listing: Listing) -> Iterator[Above]:
    """In the order of the records. A heading holds until its like, or the end of its wrapper."""
    rows = {element: row for row in listing.records for element in row.elements}
    firsts: dict[Element, list[Row]] = defaultdict(list)
    spine: set[Element] = set()
    for row in listing.records:
        firsts[row.elements[0]].append(row)
        outer = row.elements[0].getparent()
        while outer is not None and outer not in spine:
            spine.add(outer)
            outer = outer.getparent()
    found: dict[Element, Above] = {}
    waiting: list[tuple[Element, Above]] = [(page.tree, {})]
    while waiting:
        parent, above = waiting.pop()
        if parent.tag == "li" and (text := _tidy(parent.text or "")):
            above = above | {path_of(parent): text}
        for child in parent:
            if child in firsts:
                found[child] = above
            if child in spine:
                waiting.append((child, above))
            elif child not in rows:
                for heading in _headings_in(page, child):
                    above = _under(above, heading, page)
    # The first group's title may stand above the table, and those of the others inside it.
    first = listing.records[0]
    title = _tidy(first.band.partition("\n")[0])
    levels = [level for level, text in found.get(first.elements[0], {}).items() if text == title]
    for row in listing.records:
        above = found.get(row.elements[0], {})
        if row.band:
            bands = enumerate(map(_tidy, row.band.splitlines()))
            own = {levels[-1] if levels and not n else BAND * (n + 1): text for n, text in bands}
            above = above | own
        yield above


def _under(above: Above, heading: Element, page: Page) -> Above:
    """A new heading ends those that stood below its like."""
    level, text = path_of(heading), _tidy(page.text_of(heading))
    if not text or len(text) > _LONGEST:
        return above
    place = list(above).index(level) if level in above else len(above)
    return dict(islice(above.items(), place)) | {level: text}


def _headings_in(page: Page, element: Element) -> list[Element]:
    if not page.visible(element) or element.tag in ("tr", "thead", "tbody", "colgroup"):
        return []
    inner = list(islice(element.iter(), 30))
    is_control = element.tag in ("button", "header")
    if len(inner) == 30 or (is_furniture(element) and not is_control):
        return []
    if titles := [e for e in inner if e.tag in _TITLING and page.visible(e)]:
        return titles[:3]
    if any(e.tag in ("table", "ul", "ol", "input", "select") for e in inner):
        return []
    text = page.text_of(element)
    bold = " ".join(page.text_of(e) for e in inner if e.tag in ("b", "strong"))
    opens = any("aria-expanded" in e.attrib for e in inner)
    is_title = bold == text or opens or _NAMED.search(name_of(element)) or is_date(text)
    return [element] if text and is_title else []


def _tidy(text: str) -> str:
    text = clean(_TRIMMINGS.sub("", _TRIMMINGS.sub("", text))).rstrip(" :")
    return text[1:-1].strip() if text[:1] + text[-1:] == "[]" else text


def _is_about_search(text: str) -> bool:
    says = read_statements([text])
    return _ABOUT_SEARCH.are_in(text) or any((says.total, says.page, says.first))


def _label(texts: set[str], taken: Sequence[str]) -> str:
    by_place = zip(*(text.split() for text in texts), strict=False)
    words = [same[0] for same in takewhile(lambda each: len(set(each)) == 1, by_place)]
    label = " ".join(words).rstrip(":")
    is_whole = any(len(text.split()) == len(words) or is_date(text) for text in texts)
    return "" if is_whole or label in taken or label != column_name(label) else label
