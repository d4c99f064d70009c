"""What the browser knew of a page's elements, in a form that is stored beside its saved HTML.

An element is named by its number in document order. What was typed into fields is not kept.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate, filterfalse, groupby, pairwise
from typing import Any

from autoscrape.page.forms.native import owners
from autoscrape.page.markup import tag
from autoscrape.page.page import (
    CHECKED,
    CLICKABLE,
    FLOATS,
    HIDDEN,
    OFFSCREEN,
    OWNER,
    REF,
    SCROLLS,
    Element,
    Page,
    having,
)

_OF_SIGHT = (HIDDEN, OFFSCREEN, CLICKABLE)  # what can be clicked may open a hidden panel
_KEPT = {
    "hidden": (HIDDEN, ""),
    "offscreen": (OFFSCREEN, ""),
    "clickable": (CLICKABLE, ""),
    "floats": (FLOATS, ""),
    "scrolls": (SCROLLS, ""),
    "checked": (CHECKED, "1"),
    "unchecked": (CHECKED, "0"),
}


def marks_of(page: Page) -> dict[str, Any]:
    """The page's marks, as JSON for `restore_marks`."""
    marked = {
        name: [element for element in having(page.tree, mark) if element.get(mark) == value]
        for name, (mark, value) in _KEPT.items()
    }
    strays = [
        (control, form)
        for control, form in owners(page).items()
        if form is not None and form is not next(control.iterancestors("form"), None)
    ]
    # Only these are held, as a long page has a great many elements.
    wanted = set().union(*marked.values(), *strays)
    numbers, last = {}, -1
    for last, element in enumerate(_numbered(page.tree)):
        if element in wanted:
            numbers[element] = last
    marks: dict[str, Any] = {"elements": last + 1}
    for name, elements in marked.items():
        if packed := _packed(numbers[element] for element in elements if element in numbers):
            marks[name] = packed
    return marks | {"owners": [(numbers[c], numbers[f]) for c, f in strays]} if strays else marks


def restore_marks(tree: Element, marks: Mapping[str, Any]) -> bool:
    """Put the marks on the saved page's tree. False if they were made for another tree."""
    elements = list(_numbered(tree))
    if len(elements) != marks["elements"]:
        return False
    for name, (mark, value) in _KEPT.items():
        for number in _unpacked(marks.get(name, "")):
            elements[number].set(mark, value)
    for control, form in marks.get("owners", ()):
        elements[form].set(REF, str(form))
        elements[control].set(OWNER, str(form))
    return True


def copy_marks(source: Element, target: Element) -> None:
    """Tell another parse of a page what is unseen in it, for each tag that both have as often."""
    for name in {tag(element) for element in having(source, *_OF_SIGHT)}:
        known, others = list(source.iter(name)), list(target.iter(name))
        for element, other in zip(known, others, strict=True) if len(known) == len(others) else ():
            for mark in _OF_SIGHT:
                if mark in element.attrib:
                    other.set(mark, "")


def _numbered(tree: Element) -> Iterator[Element]:
    """Saving a page changes the <meta> elements in its head, so those get no number."""
    changing = set(tree.iterfind("head//meta"))
    return filterfalse(changing.__contains__, tree.iter())


def _packed(numbers: Iterable[int]) -> str:
    """The steps from each number to the next: 4, 10, 16, 22 is "4 6*3"."""
    steps = (after - before for before, after in pairwise([0, *numbers]))
    runs = ((step, len(list(same))) for step, same in groupby(steps))
    return " ".join(f"{step}*{times}" if times > 1 else str(step) for step, times in runs)


def _unpacked(packed: str) -> Iterable[int]:
    runs = (run.partition("*") for run in packed.split())
    return accumulate(int(step) for step, _, times in runs for _ in range(int(times or 1)))
