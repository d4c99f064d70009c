"""What an element can be known by, and how likely each mark is to hold on other pages."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from lxml import etree

from autoscrape.page.furniture import words_of
from autoscrape.page.lists.around import PRESENTATION
from autoscrape.page.lists.kinds import GENERATED, is_lasting, is_styling
from autoscrape.page.markup import tag
from autoscrape.page.page import Element
from autoscrape.templates.builder.view import position, start_of, text_of
from autoscrape.templates.rule import equals, is_name, is_quotable, literal, starts
from autoscrape.text.words import letters

# Names for a case that only some records are in.
_OCCASIONAL = re.compile(r"\b(?:special|sale|promo\w*|discount\w*|featured|sticky|with|no|not)\b")
_SERIAL = re.compile(r"([A-Za-z][A-Za-z_-]*?[A-Za-z_-]?)\d{2,}")
_MEANINGFUL = re.compile(
    r"itemprop|itemtype|property|name|headers|role|rel|col-id"
    r"|data-(?:label|title|th|field|col\w*|test\w*|test-id|qa|cy|role|name|type|automation\S*)"
)
_letters = lru_cache(maxsize=4096)(letters)
NAME = 2.5  # a mark that costs less says what an element is
_STRING = etree.XPath("string()", smart_strings=False)


@dataclass(frozen=True)
class Mark:
    test: str  # in Hext
    cost: float  # about 1 for a mark that names the content, 4 for a mere position
    holds: Callable[[Element], bool] = field(compare=False)


def names(element: Element, column: str = "", value: str = "") -> list[Mark]:
    """The marks that the page's author gave it, best first; better still if like the column.

    One that spells out the record's own `value` would hold for no other record.
    """
    found = [
        Mark(mark.test, mark.cost - 0.6 * resembles(column, mark.test), mark.holds)
        for mark in _names(element)
        if not (len(value) > 3 and resembles(value, mark.test.partition("=")[2]))
    ]
    return sorted(found, key=lambda mark: mark.cost)


def _names(element: Element) -> Iterator[Mark]:
    for word in dict.fromkeys(element.get("class", "").split()):
        if is_quotable(word) and '"' not in word and (cost := _class_cost(word)):
            yield has_class(word, cost)
    for name, value in element.items():
        if name == "id" and (serial := _SERIAL.match(value)) and not _is_control_id(value):
            yield _begins("id", serial[1], 2.2)
        elif name == "id" and _is_control_id(value):
            yield _ends("id", "_" + value.rpartition("_")[2])
        elif (name == "id" or _MEANINGFUL.fullmatch(name)) and _is_steady(value):
            cost = {"itemprop": 0.8, "role": 2.5, "rel": 2.5}.get(name, 1.2)
            odd = any(map(str.isdigit, value)) or _OCCASIONAL.search(words_of(value))
            yield has_value(name, value, cost + 1.5 * bool(odd))
        elif name in PRESENTATION and len(value) < 40:
            yield has_value(name, value, 3.1)


def _is_steady(value: str) -> bool:
    return 0 < len(value) < 80 and not GENERATED.search(value)


def _is_control_id(value: str) -> bool:
    """Whether it is like ASP.NET's "grid_ctl02_Name": a path with row numbers, then a name."""
    return re.search(r"\d_(?:\w+_)?[A-Za-z]{4,}$", value) is not None and is_name(value)


@lru_cache(maxsize=4096)
def _class_cost(word: str) -> float:
    """0 for a class that is of no use."""
    if not is_lasting(word):
        return 0
    if GENERATED.search(word):
        return 3.6
    if is_styling(word):
        return 3
    words = words_of(word)
    # Of several names, the plainest is the likeliest to be on the next page too.
    plain = 1.4 + 0.04 * len(words.split()) + 0.5 * ("--" in word)
    return plain + 1.2 * any(map(str.isdigit, word)) + 1.2 * bool(_OCCASIONAL.search(words))


def is_named(element: Element) -> bool:
    """Whether its author said what it is, and not merely how it looks."""
    return any(mark.cost < NAME for mark in _names(element))


def has_class(word: str, cost: float) -> Mark:
    return Mark(f'class="{word}"', cost, lambda e: word in e.get("class", "").split())


def has_value(name: str, value: str, cost: float) -> Mark:
    return Mark(equals(name, value), cost, lambda e: e.get(name) == value)


def has_attribute(name: str, cost: float) -> Mark:
    return Mark(name, cost, lambda e: name in e.attrib)


def _begins(name: str, start: str, cost: float) -> Mark:
    pattern = re.compile(rf"{start}\d")
    return Mark(f"{name}=~/^{start}\\d/", cost, lambda e: bool(pattern.match(e.get(name, ""))))


def _ends(name: str, end: str) -> Mark:
    return Mark(f'{name}$="{end}"', 1.3, lambda e: e.get(name, "").endswith(end))


def link_kind(element: Element) -> list[Mark]:
    """How its address starts, which tells a link to a record from one in a menu."""
    start = re.match(r"[\w./:?-]*?(?=[\d=]|[^/?]*$)", element.get("href", ""), re.ASCII)
    if not start or len(start[0]) < 2:
        return []
    return [Mark(starts("href", start[0]), 2.4, lambda e: e.get("href", "").startswith(start[0]))]


def has_text(text: str, cost: float) -> Mark:
    return Mark(equals("@text", text), cost, lambda e: start_of(e) == text)


def begins_with(label: str, cost: float) -> Mark:
    return Mark(starts("@text", label), cost, lambda e: start_of(e).startswith(label))


def contains(label: str, cost: float) -> Mark:
    test = f"@text=~/{literal(label)}/"
    return Mark(test, cost, lambda e: label.split()[0] in _STRING(e) and label in text_of(e))


def has_word(word: str, cost: float) -> Mark:
    search = re.compile(rf"\b{word}\b", re.ASCII | re.IGNORECASE).search
    return Mark(f"@text=~/\\b{word}\\b/i", cost, lambda e: search(start_of(e)) is not None)


def captions(link: Element) -> list[Mark]:
    """A link's first words, which may say what kind of document it leads to, as "Minutes" does."""
    words = re.findall(r"\b[A-Za-z]{3,}\b", start_of(link))[:4] if link.tag == "a" else []
    return [has_word(word.lower(), 2.6) for word in words]


def has_pattern(pattern: str, cost: float) -> Mark:
    search = re.compile(pattern, re.ASCII).search
    return Mark(f"@text=~/{pattern}/", cost, lambda e: search(start_of(e)) is not None)


def has_children(count: int, cost: float) -> Mark:
    return Mark(f":child-count({count})", cost, lambda e: len(e) == count)


def negated(mark: Mark, cost: float) -> Mark:
    test = f":not({mark.test})" if mark.test.startswith(":") else f"{mark.test}!"
    return Mark(test, cost, lambda e: not mark.holds(e))


def places(element: Element) -> list[Mark]:
    """Its position among its siblings, counted in the ways that Hext can."""
    before = sum(1 for _ in element.itersiblings(tag(element), preceding=True))
    after = sum(1 for _ in element.itersiblings(tag(element)))
    found = [
        _nth("nth-of-type", before, 3 + min(before, 4) * 0.3, tag(element), True),
        _nth("nth-last-of-type", after, 3.8 + min(after, 4) * 0.3, tag(element), False),
        _nth("nth-child", position(element) - 1, 4.3, None, True),
    ]
    return found if is_name(tag(element)) else found[2:]


def _nth(trait: str, others: int, cost: float, of_type: str | None, preceding: bool) -> Mark:
    def holds(element: Element) -> bool:
        siblings = element.itersiblings(of_type, preceding=preceding)
        return sum(1 for _ in zip(siblings, range(others + 1), strict=False)) == others

    return Mark(f":{trait}({others + 1})", cost, holds)


def resembles(column: str, text: str) -> bool:
    """Whether a header, label or class says what the column's name says."""
    wanted = _letters(column)
    return len(wanted) > 1 and (
        wanted == _letters(text) or (len(wanted) > 2 and wanted in _letters(text))
    )
