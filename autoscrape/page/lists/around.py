"""The records like some that are already known, such as an example or a template's matches.

listing.py must find lists unaided, and so passes over doubtful ones. With a record to start from,
there is less doubt, and its fellows can be found in other groups and on other pages too.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise

from autoscrape.page.lists.kinds import classes, kind, path_of
from autoscrape.page.markup import tag
from autoscrape.page.page import Element, Page

# Pages from before style sheets have these attributes in place of classes.
PRESENTATION = ("border", "cellpadding", "cellspacing", "align", "valign", "size", "color")
_PARTS = 200  # how many of an element's descendants are compared
_LEAD = 4  # how many siblings before its first known part a record may start


def akin(parent: Element, record: Element) -> list[Element]:
    """The parent's children that could be of one list with the record."""
    return [child for child in parent.iterchildren(tag(record)) if _are_akin(record, child)]


def same_place(page: Page, element: Element) -> list[Element]:
    """The page's elements that are akin to this one, as are their ancestors to its ancestors."""
    level = [page.tree]
    for step in [element, *element.iterancestors()][-2::-1]:
        level = [child for parent in level for child in akin(parent, step)]
        if step.tag == "td" and step is not element:  # not the menu in the next cell
            level = [cell for cell in level if _column(cell) == _column(step)]
    return level


def fellows(page: Page, record: Element) -> list[Element]:
    """The visible elements that have the record's name, or stand in the same place."""
    named = [e for e in page.tree.iter(tag(record)) if classes(record) and kind(e) == kind(record)]
    return list(filter(page.visible, dict.fromkeys([*named, *same_place(page, record)])))


def neighbours(page: Page, records: Sequence[Element]) -> list[Element]:
    """The visible elements of their tag, beside them or in another group of the same list."""
    parents = {parent for record in records for parent in islice(record.iterancestors(), 1)}
    models = {path_of(parent): parent for parent in parents}
    groups = {group: path for path, model in models.items() for group in same_place(page, model)}
    names = {kind(record) for record in records if classes(record)}

    def is_near(element: Element) -> bool:
        parent = element.getparent()
        if parent in parents or parent not in groups:
            return parent in parents
        # With no class to go by, any two parts of a page are in the same place.
        named = "." in "".join(groups[parent].split("/")[-3:])
        return kind(element) in names or (named and path_of(parent) == groups[parent])

    return [e for e in page.tree.iter(tag(records[0])) if page.visible(e) and is_near(e)]


def spans(parent: Element, first: int, last: int) -> Iterator[list[tuple[Element, ...]]]:
    """Ways to cut its children into records, with those from `first` to `last` in a single one."""
    children = list(parent)
    forms = list(map(_form, children))
    for leader in range(first, max(first - _LEAD, -1), -1):
        starts = [n for n, form in enumerate(forms) if form == forms[leader]]
        if len(starts) > 1 and not any(leader < start <= last for start in starts):
            longest = max(after - start for start, after in pairwise(starts))
            yield [tuple(children[a:b]) for a, b in pairwise([*starts, starts[-1] + longest])]


def resemblance(records: Sequence[Element], *, by_class: bool) -> Callable[[Element], float]:
    """A measure from 0 to 1: the share of parts that an element and the closest record share."""

    def parts(whole: Element) -> Counter[str]:
        inner = list(islice(whole.iter(), 1, _PARTS)) or [whole]
        return Counter(map(kind if by_class else tag, inner))

    known = list(map(parts, records))

    def measure(element: Element) -> float:
        own = parts(element)
        return max(2 * (own & other).total() / (own.total() + other.total()) for other in known)

    return measure


def _are_akin(one: Element, other: Element) -> bool:
    if one.tag == "body":
        return True
    if one.tag == "tr":
        return abs(len(one) - len(other)) <= len(one) // 3
    if classes(one) and classes(other):
        return not classes(one).isdisjoint(classes(other))
    return all(one.get(name) == other.get(name) for name in PRESENTATION)


def _form(element: Element) -> object:
    """Rows and plain elements are known by what they start with."""
    opening = [(kind(inner), inner.get("colspan")) for inner in islice(element.iter(), 1, 3)]
    if element.tag == "tr":
        return len(element), opening
    return kind(element) if classes(element) or element.tag not in ("div", "p") else opening[:1]


def _column(cell: Element) -> int:
    return next(cell.iterancestors()).index(cell)
