"""The words that announce a value, which outlast any change in its position."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from autoscrape.page.furniture import name_of
from autoscrape.page.markup import tag
from autoscrape.page.page import BLOCKS, Element
from autoscrape.templates.builder.view import Scope, collapse, lineage, start_of, text_of
from autoscrape.text.words import clean

LONGEST = 60
PREFIX = re.compile(r"[^:：\d]{1,40}[:：](?!//)")
_NAMED = re.compile(r"\b(?:label|lbl|key|term|caption)\b")
_BOLD = ("b", "strong")
_REACH = 3  # how many levels above a value its label may stand


@dataclass(frozen=True)
class Label:
    text: str
    level: int  # of the element that it announces: 0 for the value, 1 for its parent
    element: Element | None = None  # the sibling before that one; else it is inside that one

    @property
    def firm(self) -> bool:
        """Whether the markup says that it is a label, so that it is unlikely to be a value."""
        if self.element is None:
            return True
        named = _NAMED.search(name_of(self.element)) is not None
        named = named or is_value(self.element.getnext())
        return named or self.has_colon or self.element.tag in ("tr", "th", "td", "dt", "label")

    @property
    def has_colon(self) -> bool:
        return self.element is None or ":" in self.text or _before_colon(self.element)


class Labels:
    """Tells labels from values that merely come first, in these records."""

    def __init__(self, scopes: Sequence[Scope], listed: bool) -> None:
        self.values: set[Element] = set()  # known to be data, whatever they look like
        self._listed = listed
        self._before: dict[Element, Element | None] = {}
        texts = (
            {text_of(e) for root in scope for e in root.iter(*_BOLD) if _has_twin(e)}
            for scope in (scopes if listed else ())
        )
        self._bold = Counter(text for found in texts for text in found)
        self._often = max(2, len(scopes) // 3)

    def of(self, element: Element, scope: Scope, own: str = "") -> Label | None:
        """`own` is a label to look for inside the element instead, as in "Status: Active"."""
        if own:
            return Label(own, 0) if carries(element, own) else None
        for level, step in enumerate(lineage(element, scope)[:_REACH]):
            if step in scope and len(scope) == 1:
                break
            if not self._listed and (above := _labels_above(step)) is not None:
                return Label(text_of(above), level + 1, above)
            if (label := self.before(step)) is not None:
                return Label(text_of(label), level, label)
            parent = step.getparent()
            if parent is None or step in scope or not _opens(parent, step):
                break
            if (lead := collapse(parent.text or "")).strip():
                return Label(lead, level + 1) if PREFIX.fullmatch(lead.strip()) else None
        return None

    def before(self, element: Element) -> Element | None:
        if element not in self._before:
            label = _previous(element)
            announces = label is not None and self._announces(label, element)
            self._before[element] = label if announces else None
        return self._before[element]

    def _announces(self, label: Element, value: Element) -> bool:
        if len(label) > 3 or (label.tail or "").strip(" :\n\t\r\xa0"):
            return False
        text = start_of(label)
        if not text.strip() or len(text) > LONGEST:
            return False
        if not self.values.isdisjoint(label.iter()):
            return False
        if text.strip().endswith((":", "：")) or _before_colon(label):
            return True
        if label.tag == "dt" and len(label) and label[0].get("href"):
            return False
        if label.tag in ("dt", "label") or _NAMED.search(name_of(label)):
            return value.tag not in ("dt", "label") and not _NAMED.search(name_of(value))
        if self._listed:
            return self._bold[text] >= self._often
        if is_value(value) and not is_value(label) and is_wordy(label):
            return True
        return (label.tag == "th" and value.tag != "th") or _is_plain_label(label, value)


def pieces_of(element: Element) -> dict[str | int, str]:
    """Its text by label; and before the first label, by line."""
    lines = [element.text or ""]
    for child in element:
        text = "" if child.tag in ("script", "style") else text_of(child)
        colon = ":" * (child.tail or "").lstrip().startswith(":")
        if child.tag == "br" or PREFIX.fullmatch(clean(text + colon)):
            lines.append("")
        lines[-1] += (f" {text} " if child.tag in BLOCKS else text) + (child.tail or "")
    pieces: dict[str | int, str] = {}
    key: str | int = 0
    for number, line in enumerate(filter(None, map(clean, lines))):
        if label := PREFIX.match(line):
            key, line = bare(label[0]), line[label.end() :]
        elif isinstance(key, int):
            key = number
        pieces[key] = f"{pieces.get(key, '')} {line}".strip()
    return pieces


def bare(label: str) -> str:
    return clean(label).strip(" :：")


def label_before(element: Element) -> str:
    """The words just before it in its parent's text, as in `Name: <b>Ada</b>`."""
    before = element.getprevious()
    if before is None:
        return bare(lineage(element)[1].text or "")
    return bare(before.tail or "") or bare(text_of(before))


def carries(element: Element, label: str) -> bool:
    texts = (element.text, *(child.tail for child in element))
    starts = (PREFIX.match(clean(text)) for text in texts if text)
    in_text = any(start and bare(start[0]) == label for start in starts)
    return in_text or label_inside(element, label) is not None


def label_inside(element: Element, label: str) -> Element | None:
    small = (child for child in element if len(child) < 2 and not (len(child) and len(child[0])))
    return next((child for child in small if bare(text_of(child)) == label), None)


def is_value(element: Element | None) -> bool:
    """Whether its author named it as the second of a pair."""
    return element is not None and name_of(element).endswith("value")


def is_wordy(label: Element) -> bool:
    """A few plain words, and no link."""
    text = text_of(label)
    plain = len(text.split()) <= 5 and not re.search(r"\d\d|^[\W\d]*$", text)
    return plain and label.tag not in ("h1", "button") and next(label.iter("a"), None) is None


def _is_plain_label(label: Element, value: Element) -> bool:
    """On the page of one record, the first of a pair is a label if it is a few plain words."""
    row = label.getparent()
    if row is None or not is_wordy(label):
        return False
    if label.tag in _BOLD or (len(label) == 1 and label[0].tag in _BOLD):
        # Bold words with no others near them are a title.
        return len(list(islice(lineage(label)[:3][-1].iter(*_BOLD), 2))) == 2
    if row.tag == "tr":
        return len(row) % 2 == 0 and row.index(label) % 2 == 0
    beside = (row.getprevious(), row.getnext())
    alike = any(e is not None and e.tag == row.tag and len(e) == len(row) for e in beside)
    return row[0] is label and row[-1] is value and alike


def _has_twin(element: Element) -> bool:
    around = lineage(element)[:3][-1]
    return any(other is not element for other in around.iter(tag(element)))


def _previous(element: Element) -> Element | None:
    """The sibling before it, past line breaks, spacers and a lone colon."""
    for count, sibling in enumerate(element.itersiblings(preceding=True)):
        blank = len(sibling) < 2 and sibling.tag != element.tag and not start_of(sibling).strip()
        if not (blank or is_colon(sibling)) or (sibling.tail or "").strip() or count > 2:
            return sibling
    return None


def is_colon(element: Element | None) -> bool:
    """Old forms give the colon a cell of its own."""
    return element is not None and len(element) < 2 and start_of(element).strip() == ":"


def _before_colon(label: Element) -> bool:
    return ":" in (label.tail or "") or is_colon(label.getnext())


def _labels_above(cell: Element) -> Element | None:
    """The row over a cell, in a table where rows of labels and rows of values take turns."""
    if cell.tag != "td":
        return None
    _, row, table = lineage(cell)[:3]
    above = row.getprevious()
    if above is None or len(above) != len(row) or not 2 < len(table) < 100:
        return None
    marked = [_is_label_row(each) for each in table if len(each) > 1]
    in_turns = marked[:4] == [True, False] * 2 and marked[4:5] != [False]
    return above if in_turns and _is_label_row(above) and not _is_label_row(row) else None


def _is_label_row(row: Element) -> bool:
    filled = [cell for cell in row if start_of(cell).strip()]
    bold = (next(cell.iter("th", *_BOLD), None) for cell in filled)
    return bool(filled) and all(e is not None and is_wordy(e) for e in bold)


def _opens(parent: Element, child: Element) -> bool:
    return parent[0] is child
