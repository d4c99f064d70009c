"""Labels and their values, as the page of a single record shows them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from autoscrape.page.forms.labels import FIELD_TAGS
from autoscrape.page.furniture import is_furniture
from autoscrape.page.lists.labels import COLONS, LONGEST, Cue, cue_of, has_link
from autoscrape.page.page import Element, Page, once

Pair = tuple[Element, Element]

DIGIT = re.compile(r"\d")
_NUMBER = re.compile(r"(?:^[-+−])?\d[\d,. ]*")
_WORDS = re.compile(r"[^\W\d]+(?:[ .,]+[^\W\d]*)*")
_LONGEST_FIGURE = 25  # characters of a date, an amount or a code


@once
def pairs(page: Page) -> list[Pair]:
    """Each label with the element that holds its value, in document order.

    Where the value is bare text, as in `<p><b>Name:</b> Ada</p>`, that element is the label's
    parent, and the value is the label's tail.
    """
    found: dict[Element, Element] = {}
    waiting = [page.tree]
    while waiting:
        parent = waiting.pop()
        if page.visible(parent) and parent not in found and not is_furniture(parent):
            children = [child for child in parent if child.tag != "br" and page.visible(child)]
            found |= _by_column(page, children)
            if not _in_columns(parent, children):
                found |= _by_markup(page, parent, children)
            waiting += (child for child in children if len(child))
    filled = (label for label in page.tree.iter() if label in found)
    return [(label, found[label]) for label in filled if not _is_field(found[label])]


def shows_one_record(page: Page) -> bool:
    """A form has labels too, beside its fields and buttons, and an A-to-Z bar has a bold letter."""
    return any(
        value.tag != "button"
        and not _is_field(label)
        and page.text_of(value)
        and len(page.text_of(label)) > 1
        for label, value in pairs(page)
    )


def _is_field(value: Element) -> bool:
    fields = value.iter(*FIELD_TAGS)
    return any(f.get("type") != "hidden" and "readonly" not in f.attrib for f in fields)


def _by_column(page: Page, siblings: list[Element]) -> Iterator[Pair]:
    """Rows of two parts each need no marks if, taken together, they read as pairs."""
    rows = [list(row) for row in siblings if len(row) == 2 and not (row.text or "").strip()]
    rows = [row for row in rows if row[1].tag != "th" and not any(map(len, row[0]))]
    if len(rows) >= max(2, 0.7 * len(siblings)) and are_pairs(page, rows):
        yield from ((label, value) for label, value in rows)


def _in_columns(parent: Element, children: list[Element]) -> bool:
    """Whether it is a table's row with other than labels and values in turn."""
    tags = [child.tag for child in children]
    return parent.tag == "tr" and (len(tags) % 2 == 1 or "th" in tags[1::2])


def _by_markup(page: Page, parent: Element, children: list[Element]) -> Iterator[Pair]:
    taken = None
    for place, label in enumerate(children):
        if label is taken or not _is_set_off(label):
            if parent.tag == "tr" and not place:
                return
        elif (label.tail or "").strip().strip(":"):
            if not (parent.text or "").strip():
                yield label, parent
        elif place + 1 < len(children) and children[place + 1].tag not in ("th", "dt", "label"):
            taken = children[place + 1]
            yield label, taken


def _is_set_off(element: Element) -> bool:
    return cue_of(element) > (Cue.BOLD if element.tag == "p" else Cue.PLAIN)


def are_pairs(page: Page, rows: Sequence[Sequence[Element]]) -> bool:
    """Whether rows that start with a label and a value describe one thing instead of many."""
    rows = rows[:40]
    if not rows or sum(has_link(row[0]) for row in rows) > len(rows) / 4:
        return False
    labels = [page.text_of(row[0]) for row in rows]
    most = 0.7 * len(rows)
    if len(set(labels)) < most:
        return False
    if sum(label.endswith(COLONS) for label in labels) >= most:
        return True
    if sum(len(label) <= LONGEST and not DIGIT.search(label) for label in labels) < most:
        return False
    # A column of a list holds one kind of value; the facts of one record are of many kinds.
    numeric = sum(DIGIT.search(page.text_of(row[1])) is not None for row in rows)
    mixed = 0.15 * len(rows) <= numeric <= 0.85 * len(rows)
    if mixed or len(rows) >= 30:
        return mixed
    values = [page.text_of(row[1]) for row in rows]
    return all(_is_set_off(row[0]) for row in rows) or _are_unlike_figures(values)


def _are_unlike_figures(values: Sequence[str]) -> bool:
    """As a date, an amount and a parcel's number are."""
    if not all(DIGIT.search(value) and len(value) <= _LONGEST_FIGURE for value in values):
        return False
    shapes = Counter(_NUMBER.sub("9", _WORDS.sub("a", value)) for value in values)
    return len(shapes) > 2 and max(shapes.values()) <= len(values) / 2
