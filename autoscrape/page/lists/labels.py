"""What sets a label off from a value. Every reader of labels and values asks here."""

import re
from enum import IntEnum
from itertools import islice

from autoscrape.page.furniture import name_of
from autoscrape.page.page import Element
from autoscrape.text.words import clean

LONGEST = 60
PREFIX = re.compile(r"[^:：\d]{1,40}[:：](?!//)")  # a label within a text, as in "Status: Active"
COLONS = (":", "：")
_NAMED = re.compile(r"\b(?:label|lbl|key|term|caption)\b")
_BOLD = ("b", "strong")


class Cue(IntEnum):
    """How clearly an element is a label. The weaker ones fit values too, and need more evidence."""

    NONE = 0
    PLAIN = 1  # a few words that come first in a pair
    BOLD = 2  # or in a header cell
    MARKED = 3  # by its tag or its class, or by that of the value after it
    COLON = 4


def cue_of(element: Element) -> Cue:
    if element.tag in ("tr", "li") or len(element) > 3 or any(len(e) > 1 for e in element):
        return Cue.NONE
    text = _start(element)
    if not 0 < len(text) <= LONGEST:
        return Cue.NONE
    after = element.getnext()
    if text.endswith(COLONS) or (element.tail or "").lstrip().startswith(COLONS) or is_colon(after):
        return Cue.COLON
    if has_link(element):
        return Cue.NONE
    if _is_marked(element):
        return Cue.NONE if after is not None and _is_marked(after) else Cue.MARKED
    if element.tag == "th":
        return Cue.BOLD if after is not None and after.tag != "th" else Cue.NONE
    if not is_wordy(element):
        return Cue.NONE
    if is_value(after) and not is_value(element):
        return Cue.MARKED
    wraps_bold = len(element) == 1 and element[0].tag in _BOLD and _start(element[0]) == text
    if element.tag in _BOLD or wraps_bold:
        return Cue.BOLD
    return Cue.PLAIN if after is not None and _opens_pair(element, after) else Cue.NONE


def bare(label: str) -> str:
    return clean(label).strip(" :：")


def is_value(element: Element | None) -> bool:
    """Whether its author named it as the second of a pair."""
    return element is not None and name_of(element).endswith("value")


def is_wordy(label: Element) -> bool:
    """A few plain words, and no link."""
    text = _start(label)
    plain = len(text.split()) <= 5 and not re.search(r"\d\d|^[\W\d]*$", text)
    return plain and label.tag not in ("h1", "button") and next(label.iter("a"), None) is None


def is_colon(element: Element | None) -> bool:
    """Old forms give the colon a cell of its own."""
    return element is not None and len(element) < 2 and _start(element) == ":"


def is_among_bold(element: Element) -> bool:
    """Bold words with no others near them are a title, not a label."""
    *_, around = element, *islice(element.iterancestors(), 2)
    return element.tag == "th" or len(list(islice(around.iter(*_BOLD), 2))) == 2


def has_link(element: Element) -> bool:
    return any(link.get("href") for link in element.iter("a"))


def row_of_labels_above(cell: Element) -> Element | None:
    """The row over a cell, in a table where rows of labels and rows of values take turns."""
    if cell.tag != "td":
        return None
    row, table = islice(cell.iterancestors(), 2)
    above = row.getprevious()
    if above is None or len(above) != len(row) or not 2 < len(table) < 100:
        return None
    marked = [_is_row_of_labels(each) for each in table if len(each) > 1]
    in_turns = marked[:4] == [True, False] * 2 and marked[4:5] != [False]
    return above if in_turns and _is_row_of_labels(above) and not _is_row_of_labels(row) else None


def _is_row_of_labels(row: Element) -> bool:
    bold = [next(cell.iter("th", *_BOLD), None) for cell in row if _start(cell)]
    return bool(bold) and all(element is not None and is_wordy(element) for element in bold)


def _is_marked(element: Element) -> bool:
    return element.tag in ("dt", "label") or _NAMED.search(name_of(element)) is not None


def _opens_pair(label: Element, value: Element) -> bool:
    row = next(label.iterancestors())
    if row.tag == "tr":
        return len(row) % 2 == 0 and row.index(label) % 2 == 0
    if label.getprevious() is not None or value.getnext() is not None:
        return False
    beside = (row.getprevious(), row.getnext())
    return any(e is not None and e.tag == row.tag and len(e) == 2 for e in beside)


def _start(element: Element) -> str:
    """As much text as a label can have, of an element that may hold a whole page."""
    texts = islice(element.itertext(), 40) if len(element) else [element.text or ""]
    return clean("".join(map(str, texts))[:2000])
