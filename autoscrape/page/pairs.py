"""Labels and their values, as the page of a single record shows them."""

import re
from collections.abc import Iterator, Sequence

from autoscrape.page.furniture import is_furniture, name_of
from autoscrape.page.page import Element, Page, once

_LABEL_TAGS = frozenset({"th", "dt", "label", "b", "strong"})
_LABEL_NAME = re.compile(r"\b(?:label|lbl|key|term|caption)\b")
_LONGEST_LABEL = 60
DIGIT = re.compile(r"\d")


@once
def pairs(page: Page) -> list[tuple[Element, Element]]:
    """Each label with the element that holds its value, in document order.

    Where the value is bare text, as in `<p><b>Name:</b> Ada</p>`, that element is the label's
    parent, and the value is the label's tail.
    """
    found: list[tuple[Element, Element]] = []
    waiting = [page.tree]
    while waiting:
        element = waiting.pop()
        if page.visible(element) and not is_furniture(element):
            own = list(_pairs_in(page, element))
            found += own
            used = {label for label, _ in own}
            waiting += (child for child in element if len(child) and child not in used)
    order = {element: place for place, element in enumerate(page.tree.iter())} if found else {}
    return sorted(found, key=lambda pair: order[pair[0]])


def _pairs_in(page: Page, parent: Element) -> Iterator[tuple[Element, Element]]:
    children = [child for child in parent if child.tag != "br" and page.visible(child)]
    if parent.tag == "tr" and len(children) == 2 and _in_plain_pairs(page, parent):
        yield children[0], children[1]
        return
    if parent.tag == "tr" and (len(children) % 2 or not is_label(page, children[0:1])):
        return
    taken = None
    for label, after in zip(children, [*children[1:], None], strict=False):
        if label is taken or not is_label(page, [label]):
            continue
        if (label.tail or "").strip(" :\n\t\r\xa0"):
            if not (parent.text or "").strip():
                yield label, parent
        elif after is not None and after.tag not in ("th", "dt", "label", "input", "select"):
            taken = after
            yield label, after


def _in_plain_pairs(page: Page, row: Element) -> bool:
    body = row.getparent()
    key = (_in_plain_pairs, body)
    if key not in page.readings:
        rows = [] if body is None else [list(r) for r in body.iterchildren("tr") if len(r) == 2]
        headed = any(cells[1].tag == "th" for cells in rows) or (
            body is not None and body.getprevious() is not None and body.tag == "tbody"
        )
        page.readings[key] = not headed and are_pairs(page, rows)
    return bool(page.readings[key])


def is_label(page: Page, elements: Sequence[Element]) -> bool:
    """Whether the first element is short and set off as a label, by a colon or by its markup."""
    if not elements or len(elements[0]) > 3:
        return False
    element = elements[0]
    text = page.text_of(element)
    if not 0 < len(text) <= _LONGEST_LABEL:
        return False
    if text.endswith((":", "：")):
        return True
    inner = element[0] if len(element) == 1 and not (element.text or "").strip() else element
    return element.find(".//a[@href]") is None and (
        not _LABEL_TAGS.isdisjoint((element.tag, inner.tag))
        or _LABEL_NAME.search(name_of(element)) is not None
    )


def are_pairs(page: Page, rows: Sequence[Sequence[Element]]) -> bool:
    """Whether rows that start with a label and a value describe one thing instead of many."""
    rows = rows[:40]
    labels = [page.text_of(row[0]) for row in rows]
    most = 0.7 * len(rows)
    if not rows or len(set(labels)) < most:
        return False
    if sum(label.endswith((":", "：")) for label in labels) >= most:
        return True
    wordy = sum(len(label) <= _LONGEST_LABEL and not DIGIT.search(label) for label in labels)
    if wordy < most or any(row[0].tag == "a" or row[0].find(".//a") is not None for row in rows):
        return False
    # A column of a list holds one kind of value; the facts of one record are of many kinds.
    numeric = sum(DIGIT.search(page.text_of(row[1])) is not None for row in rows)
    mixed = 0.15 * len(rows) <= numeric <= 0.85 * len(rows)
    return mixed or (len(rows) < 30 and all(is_label(page, row) for row in rows))
