"""What a record's rule must demand, so that it matches every record and nothing else."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile

from autoscrape.page.lists.kinds import classes, pattern_of
from autoscrape.page.markup import tag
from autoscrape.page.page import Element
from autoscrape.sampling import spread
from autoscrape.templates.builder import marks
from autoscrape.templates.builder.marks import Mark
from autoscrape.templates.builder.view import position, start_of
from autoscrape.templates.rule import Rule, is_name

Cells = Callable[[Element], list[Element]]
_ANY = Mark("", 0, lambda _: True)
_LOOKS = frozenset({"class", "style", "id", "bgcolor"})
_CELL_LOOKS = ("align", "width", "bgcolor")


@dataclass(frozen=True)
class Demand:
    cost: float
    holds: Callable[[Element], bool]
    apply: Callable[[], None]


def identify(rule: Rule, heads: Sequence[Element], cells: Cells) -> None:
    """Demand the names or cells that all records share, even if nothing else matches yet."""
    if rule.tag == "tr":
        # Three cells keep out headers, bands and the label-and-value rows of other pages.
        last = range(min(3, len(cells(heads[0]))), 0, -1)
        options = [_of_child(rule, place, "td", _ANY, cells) for place in last]
    else:
        options = [_own(rule, mark) for mark in marks.names(heads[0]) if mark.cost < 3.7]
    true = [demand for demand in options if all(map(demand.holds, heads))]
    # A second name that many records share is no passing state, and keeps look-alikes out.
    second = [demand for demand in true[1:2] if demand.cost < 1.9 and len(heads) > 2]
    for demand in true[:1] + second * (rule.tag != "tr"):
        demand.apply()


def exclude(
    rule: Rule, heads: Sequence[Element], strays: Sequence[Element], cells: Cells, spanning: bool
) -> None:
    """Add demands that every record meets, until the strays are kept out or none would help."""
    strays = spread(strays, 300)
    some = spread(heads, 20)
    options = [
        d for d in _demands(rule, heads[0], strays, cells, spanning) if all(map(d.holds, some))
    ]
    failing = {d: {stray for stray in strays if not d.holds(stray)} for d in options}
    left = set(strays)
    while left and failing:
        best = max(failing, key=lambda demand: len(failing[demand] & left) / demand.cost**2)
        excluded = failing.pop(best) & left
        if not excluded:
            break
        if all(map(best.holds, heads)):
            best.apply()
            left -= excluded


def _demands(
    rule: Rule, head: Element, strays: Sequence[Element], cells: Cells, spanning: bool
) -> Iterator[Demand]:
    own = marks.names(head) + marks.link_kind(head)
    own += [
        marks.has_attribute(n, 3) for n in map(str, head.keys()) if is_name(n) and n not in _LOOKS
    ]
    yield from (_own(rule, mark) for mark in own)
    yield from (_own(rule, marks.negated(mark, cost)) for mark, cost in _faults(strays, cells))
    if rule.captures and rule.tests and rule.tag != "tr":
        return  # it is read whole, and what these records hold is no guide to what others will
    width = len(cells(head))
    yield Demand(4, lambda e: len(cells(e)) == width, lambda: _add(rule, f":child-count({width})"))
    for place, child in enumerate(cells(head)[:12], 1):
        options = [_ANY, *marks.names(child)[:2], marks.has_pattern(r"\d", 2)]
        options += [marks.has_attribute(n, 2) for n in _CELL_LOOKS if n in child.attrib]
        options += [marks.has_pattern(pattern_of(start_of(child)) or "^$", 3.5)]
        others = (cells(stray)[place - 1 : place] for stray in strays[:3])
        titles = {
            text for other in others for cell in other if 0 < len(text := start_of(cell)) < 40
        }
        options += [
            marks.negated(marks.has_text(title, 0), 1.5)
            for title in sorted(titles)
            if not re.search(r"\d", title)
        ]
        yield from (_of_child(rule, place, tag(child), mark, cells) for mark in options)
    for inner in islice(head.iterdescendants(), 40):
        looks = [marks.has_attribute(n, 2.8) for n in _CELL_LOOKS if n in inner.attrib]
        for mark in [
            *marks.names(inner)[:1],
            *marks.link_kind(inner),
            *looks,
            Mark("", 3, _ANY.holds),
        ]:
            yield _of_descendant(rule, tag(inner), mark)
    for step in (2, 3, 4) if spanning else ():
        yield _own(rule, _every(step, position(head) % step))


def _faults(strays: Sequence[Element], cells: Cells) -> Iterator[tuple[Mark, float]]:
    """Marks of the strays, to be ruled out."""
    words = Counter(word for stray in strays for word in sorted(classes(stray)))
    yield from (
        (marks.has_class(word, 0), 2.2) for word, _ in words.most_common(8) if is_name(word)
    )
    for width in sorted({len(cells(stray)) for stray in strays})[:8]:
        yield Mark(f":child-count({width})", 0, lambda e, n=width: len(cells(e)) == n), 2.8  # type: ignore[misc]
    for stray in strays if len(strays) < 4 else ():
        words_only = takewhile(lambda word: not re.search(r"\d", word), start_of(stray).split()[:3])
        if opening := " ".join(words_only):
            yield marks.begins_with(opening, 0), 4.5


def _every(step: int, offset: int) -> Mark:
    return Mark(f":nth-child({step}n+{offset})", 6, lambda e: position(e) % step == offset)


def _add(rule: Rule, test: str) -> None:
    if test and test not in rule.tests:
        rule.tests.append(test)


def _own(rule: Rule, mark: Mark) -> Demand:
    return Demand(mark.cost, mark.holds, lambda: _add(rule, mark.test))


def _of_child(rule: Rule, place: int, name: str, mark: Mark, cells: Cells) -> Demand:
    pin, cost = f":nth-child({place})", mark.cost + (1.2 + 0.4 * place if rule.tag == "tr" else 2.5)

    def holds(element: Element) -> bool:
        return any(e.tag == name and mark.holds(e) for e in cells(element)[place - 1 : place])

    def apply() -> None:
        child = rule.child(place, name, pin)
        child.tag, child.optional = name, False
        _add(child, mark.test)

    def apply_apart() -> None:
        rule.searches.append(Rule(name, [pin, *filter(None, [mark.test])]))

    def holds_inside(element: Element) -> bool:
        inner = (e for e in element.iterdescendants(name) if position(e) == place)
        return holds(element) or any(map(mark.holds, inner))

    # Hext fails an empty element whose rule has rules inside it, however optional they are.
    taken = rule.children.get(place)
    if taken and (taken.searches or taken.children or taken.tests[0] != pin):
        return Demand(cost + 1, holds_inside, apply_apart)
    return Demand(cost, holds, apply)


def _of_descendant(rule: Rule, name: str, mark: Mark) -> Demand:
    def apply() -> None:
        tests = [mark.test] if mark.test else []
        same = [search for search in rule.searches if (search.tag, search.tests) == (name, tests)]
        if same and not (same[0].children or same[0].searches):
            same[0].optional = False
        else:
            rule.searches.append(Rule(name, tests))

    return Demand(1.5 + mark.cost, lambda e: any(map(mark.holds, e.iterdescendants(name))), apply)
