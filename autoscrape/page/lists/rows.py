"""What stands in a record's place, and the things there that are no records."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

from autoscrape.page.controls import input_type
from autoscrape.page.furniture import is_notice
from autoscrape.page.lists.pairs import DIGIT, are_pairs
from autoscrape.page.page import BLOCKS, Element, Page
from autoscrape.page.paging.turns import Turn, turn_in

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
SAMPLE = 12  # how many rows are enough to judge them all by
_LABELLED = re.compile(r"([^\d:]{2,40}):(?: |$)")
_FACET = re.compile(r".{1,40}\((?!(?:19|20)\d\d\))[\d,. ]+\)")


@dataclass(slots=True)
class Row:
    """The elements of one record, or of what may be one, and their lines of text."""

    elements: list[Element]
    lines: list[str]
    cells: list[Element] = field(default_factory=list)  # its own, if it is a table's row
    columns: Sequence[Element | None] = ()  # the cell seen in each column, perhaps a merged one
    band: str = ""  # the headings across its table that it stands under, a line each
    lead: str = ""  # bare text before its first element
    key: int = 0  # the same for the same visible text, on any page and in any run
    counter: str = ""  # its running number, which is no part of its key
    cut_from: Element | None = None  # the `<pre>`, if its elements were made from a line of that

    @property
    def is_loose(self) -> bool:
        """Whether the bare text after each of its elements is part of it."""
        return not self.cells and (len(self.elements) > 1 or self.elements[0].tag not in BLOCKS)

    @property
    def text(self) -> str:
        return " ".join(self.lines)


def frames_list(row: Row) -> bool:
    """Whether it is a notice or a pager."""
    if len(row.text) > 200:
        return False
    links = row.elements[0].iter("a", "button", "span")
    turns = [turn_in("".join(map(str, link.itertext())).strip()) for link in links]
    pages = Turn.NEXT in turns or Turn.BACK in turns or turns.count(Turn.NUMBER) > 1
    return pages or is_notice(row.text)


def leads_up(row: Row) -> bool:
    """Whether it is the way out of a folder's listing."""
    return row.lines[0].lower() in ("..", "../", "parent directory", "[to parent directory]")


def first_texts(element: Element) -> list[str]:
    return list(islice(filter(None, (str(text).strip() for text in element.itertext())), 2))


def opening_text(element: Element) -> str:
    return next(iter(first_texts(element)), "")


def are_records(page: Page, rows: Sequence[Row]) -> bool:
    """Whether siblings that are built alike hold data."""
    rows = rows[:SAMPLE]
    texts = [row.text for row in rows]
    if rows and rows[0].elements[0].get("role") == "columnheader":
        return False
    if len(set(texts)) < 2 or sum(len(text) < 4 for text in texts) > len(texts) / 2:
        return False
    return not (
        are_fields(rows)
        or _are_prose(rows, texts)
        or are_menu(page, rows)
        or _are_facts(page, rows, texts)
        or _are_lists(rows)
    )


def are_fields(rows: Sequence[Row]) -> bool:
    """Whether the rows are mostly fields to fill in or options to tick."""
    return sum(map(_asks, rows[:SAMPLE])) >= len(rows[:SAMPLE]) / 2


def _asks(row: Row) -> bool:
    parts = [p for e in row.elements for p in e.iter("input", "select", "textarea", "label", "a")]
    tags = {part.tag for part in parts}
    types = {input_type(part) for part in parts if part.tag not in ("label", "a")}
    if types & {"checkbox", "radio"}:
        return len(row.lines) <= (2 if "label" in tags else 1) or not DIGIT.search(row.text)
    typed = bool(types - {"hidden", "submit", "button", "image"})
    return typed and "a" not in tags and ("label" in tags or not DIGIT.search(row.lines[0]))


def _are_prose(rows: Sequence[Row], texts: list[str]) -> bool:
    """Paragraphs, sections and advice, unless each starts with a link or they are numbered."""
    first = rows[0].elements[0]
    if first.tag == "span":
        return len(first) < 2
    if first.tag == "a":
        return any(len(row.lines) == 2 and row.lines[1][0].islower() for row in rows[:2])
    if first.tag not in ("p", "section", *HEADINGS) and (len(first) or len(rows[0].elements) > 1):
        return False
    if all(_starts_with_link(row.elements[0]) for row in rows):
        return False
    listed = first.tag == "li"
    if all(DIGIT.search(text[:80]) for text in texts):
        return not (listed or len(first) or first.get("class") or len(rows) > 3)
    sentences = sum(text.endswith((".", "!", "?", ":")) for text in texts) >= len(texts) / 2
    several = len(rows) > 2 and bool(first.get("class") or len(first) or first.tag in HEADINGS)
    return sentences or not (listed or several)


def _starts_with_link(element: Element) -> bool:
    if (element.text or "").strip() or not len(element):
        return False
    return next(element[0].iter("a"), None) is not None


def are_menu(page: Page, rows: Sequence[Row]) -> bool:
    """Bare links are records if they are long, numbered, or many and filed in one folder."""
    texts = [row.text for row in rows]
    if all(map(_FACET.fullmatch, texts)):
        return True
    turning = sum(len(text) < 30 and turn_in(text) not in (None, Turn.NUMBER) for text in texts)
    numbers = rows[0].elements[0].tag == "a" and set(map(turn_in, texts)) == {Turn.NUMBER}
    if turning >= len(texts) / 2 or numbers:
        return True
    hrefs, telling = [], 0
    for place, (row, text) in enumerate(zip(rows, texts, strict=True)):
        links = list(islice(row.elements[0].iter("a", "button"), 40))
        if "".join(map(page.text_of, links)).replace(" ", "") == text.replace(" ", ""):
            hrefs.append(links[0].get("href", "")[:300])
            rich = len(row.lines) > len(links) or len(text) > 30 * len(links)
            telling += rich or bool(DIGIT.search(text + hrefs[-1].split("/", 3)[-1]))
        elif place > len(hrefs):  # one entry, the current page's, may be no link
            return False
    folders = {re.sub(r"=[^=]*$|/?[^/=]*/?$", "", href, count=1) for href in hrefs}
    filed = len(folders) == 1 and "" not in folders and len(hrefs) > 4
    return not filed and telling < 0.8 * len(hrefs)


def _are_facts(page: Page, rows: Sequence[Row], texts: list[str]) -> bool:
    """Whether they are the labelled values of a single record."""
    labels = {match[1] for row in rows if (match := _LABELLED.match(row.lines[0]))}
    values = {text.partition(":")[2] for text in texts}
    if min(len(labels), len(values)) >= max(2, 0.7 * len(rows)):
        return not _starts_with_link(rows[0].elements[0])
    parts = [row.elements if len(row.elements) > 1 else list(row.elements[0]) for row in rows]
    two = all(len(part) == 2 or (len(part) > 2 and part[0].tag == "dt") for part in parts)
    return two and parts[0][0].tag not in HEADINGS and are_pairs(page, parts)


def _are_lists(rows: Sequence[Row]) -> bool:
    """Whether each is a list of its own, and not one record's fields set as items."""
    element = rows[0].elements[0]
    if element.tag not in ("ul", "ol"):
        return False
    is_labelled = rows[0].lines[0].split()[0] == rows[1].lines[0].split()[0]
    return not is_labelled and len({item.get("class") for item in element}) < 3
