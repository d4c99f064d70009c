"""The simplest and most lasting rule that finds one field inside each record."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, islice

from autoscrape.page.lists.kinds import pattern_of
from autoscrape.page.lists.labels import bare, is_colon
from autoscrape.page.markup import tag
from autoscrape.page.page import Element
from autoscrape.templates.builder import marks
from autoscrape.templates.builder.align import Found
from autoscrape.templates.builder.labels import Label, label_inside
from autoscrape.templates.builder.marks import Mark
from autoscrape.templates.builder.spots import PASSAGE
from autoscrape.templates.builder.view import lineage, position, start_of, text_of
from autoscrape.templates.rule import Rule, equals

_NEAR = 3  # levels above the target that may be named as direct parents
_CLUES = 26  # the cheapest so many are tried, in threes
_LABEL = 0.95  # only a name that says the same as the column is a better clue
_ERROR = 40  # the cost of getting every record wrong
_DIGIT = marks.has_pattern(r"\d", 2.9)
_TELLING_TAGS = frozenset({"h1", "title", "time", "address"})


@dataclass(frozen=True)
class Clue:
    """Something true of the target, or of the ancestor `level` steps above it."""

    level: int
    cost: float
    test: str
    holds: Callable[[Element], bool] = field(compare=False)
    far: bool = False  # that ancestor may be any distance away
    label: Element | None = None  # the test is for this, the sibling before
    inner: Element | None = None  # or for this, a child

    @property
    def reach(self) -> int:
        """The highest level that it ties to the target as a direct parent."""
        return 0 if self.far else self.level + (self.label is not None)


@dataclass(frozen=True)
class Locator:
    path: list[Element]  # from the target up to its record's element
    clues: Sequence[Clue] | None  # None: by position all the way
    cost: float
    errors: float

    @property
    def counts_siblings(self) -> bool:
        """Whether one sibling more or less would make it find the wrong element."""
        by_place = self.clues is None or _by_place_alone(self.clues)
        return by_place and len(list(self.path[1].iterchildren(tag(self.path[0])))) > 1

    def attach(self, record: Rule) -> Rule:
        """Add its rules to the record's, and return the one for the target."""
        if self.clues is None:
            for step in reversed(self.path[:-1]):
                record = record.child(position(step), tag(step), f":nth-child({position(step)})")
            return record
        reach = max((clue.reach for clue in self.clues), default=0)
        target = inner = self._rule(0)
        for level in range(1, reach + 1):
            inner = self._parent(level, inner)
        for level in sorted({clue.level for clue in self.clues if clue.far}):
            inner, searched = self._rule(level), inner
            inner.searches.append(searched)
        inner.optional = True
        record.searches.append(inner)
        return target

    def _rule(self, level: int) -> Rule:
        rule = Rule(tag(self.path[level]))
        for clue in (clue for clue in self.clues or () if clue.level == level):
            if clue.inner is not None:
                rule.children[0] = Rule(tag(clue.inner), [clue.test])
            elif clue.label is None and clue.test:
                rule.tests.append(clue.test)
        return rule

    def _parent(self, level: int, child: Rule) -> Rule:
        parent = self._rule(level)
        parent.children[1] = child
        for clue in self.clues or ():
            if clue.label is not None and clue.level == level - 1:
                parent.children[-1] = Rule(tag(clue.label), [clue.test])
                if (colon := clue.label.getnext()) is not None and is_colon(colon):
                    parent.children[0] = Rule(tag(colon))
                following = next(self.path[level - 1].itersiblings(tag(clue.label)), None)
                if level > 1 and following is not None and following.tag != child.tag:
                    # Hext would pass over a value that lacks the inner part, and take the next.
                    child.optional = True
                    parent.children[2] = Rule(tag(following))
        return parent


def locate(
    roots: Mapping[int, Element],
    wanted: Found,
    home: int,
    column: str,
    label: Label | None,
    avoided: Collection[str] = (),
    caption: Mark | None = None,
) -> Locator:
    """`wanted` holds the element to find under each of `roots`, where there is one.

    `avoided` are tests that the rule is not to depend on. `caption` is what a link is known by.
    """
    path = lineage(wanted[home], (roots[home],))
    if caption:
        return Locator(path, [Clue(0, caption.cost, caption.test, caption.holds)], caption.cost, 0)
    pool = [(n, e) for n, root in roots.items() for e in root.iterdescendants(tag(path[0]))]
    in_home = _bits([number == home for number, _ in pool])
    right = _bits([wanted.get(number) is element for number, element in pool])
    whole_page = path[-1].tag in ("body", "html")

    # Where records have more or fewer parts, a position is safe only with the right kind of text.
    uneven = len({len(lineage(element)[1]) for element in wanted.values()}) > 1

    def errors(hits: int) -> float:
        return ((right & ~hits).bit_count() + 2 * (hits & ~right).bit_count()) / len(roots)

    def judged(clues: Sequence[Clue] | None, cost: float, hits: int) -> Locator:
        wrong = errors(hits)
        return Locator(path, clues, cost + _ERROR * wrong + 4 * bool(wrong), wrong)

    route = [(tag(step), position(step)) for step in reversed(path[:-1])]
    pinned = {_follow(root, route) for root in roots.values()}
    best = judged(
        None, 5 + 1.5 * len(route) + 6 * uneven, _bits([element in pinned for _, element in pool])
    )
    allowed = (clue for clue in _clues(path, column, label) if clue.test not in avoided)
    clues = sorted(allowed, key=lambda clue: clue.cost)[:_CLUES]
    passing = [(clue, _passing(clue, path, roots, pool)) for clue in clues]
    for size in range(4):
        for chosen in combinations(passing, size):
            hits = (1 << len(pool)) - 1
            cost = 0.0
            for clue, bits in chosen:
                hits &= bits
                cost += clue.cost
            if cost < best.cost and hits & in_home == right & in_home:
                together = [clue for clue, _ in chosen]
                if _fit(together):
                    cost += _vagueness(together, path[0], whole_page, label)
                    cost += 6 * (uneven and _by_place_alone(together))
                    best = min(best, judged(together, cost, hits), key=lambda found: found.cost)
    return best


def _vagueness(clues: list[Clue], target: Element, whole_page: bool, label: Label | None) -> float:
    """The added cost of clues that may single the target out by luck, or that ignore its label."""
    if any(
        clue.label is not None or (clue.test[:1] == "@" and clue.cost == _LABEL) for clue in clues
    ):
        return 0
    near = [c.cost for c in clues if c.level < _NEAR and c.test and c.test[0] not in ":@"]
    if target.tag in _TELLING_TAGS or min(near, default=9) < _LABEL:
        return 0
    return (0 if near else 3 if whole_page else 2) + (label is not None) * (1 if near else 4)


def _by_place_alone(clues: Sequence[Clue]) -> bool:
    tests = [clue.test for clue in clues if clue.level == 0]
    telling = (test for test in tests if test[0] != ":" and test != _DIGIT.test)
    return bool(tests) and not any(telling)


def _fit(clues: Sequence[Clue]) -> bool:
    """Whether one chain of rules can say all of them."""
    reach = max((clue.reach for clue in clues), default=0)
    labelled = [clue.level for clue in clues if clue.label is not None]
    return not any(
        clue.level <= reach if clue.far else clue.label is None and clue.level in labelled
        for clue in clues
    )


def _clues(path: list[Element], column: str, label: Label | None) -> Iterator[Clue]:
    target, inside = path[0], path[:-1]
    value = text_of(target)
    for level, step in enumerate(inside):
        named = marks.names(step, column, value)[:3]
        if level < _NEAR:
            bare_tag = [Mark("", 1.5 if step.tag in _TELLING_TAGS else 2.5, lambda _: True)]
            own = [*named, *marks.places(step), *(bare_tag if level else _contents(target))]
            yield from (Clue(level, m.cost + 0.4 * level, m.test, m.holds) for m in own)
        for mark in named[:2] if level else ():
            yield Clue(level, mark.cost + 0.2 + 0.15 * level, mark.test, mark.holds, far=True)
    if label and label.element is not None and label.level + 1 < len(inside):
        test = equals("@text", label.text)
        cost = _LABEL if label.firm or marks.resembles(column, label.text) else _LABEL + 1.5
        yield Clue(label.level, cost, test, _after(label.element, label.text), label=label.element)
    elif label and label.element is None and label.level < len(inside):
        yield _holding(label, path[label.level])


def _holding(label: Label, element: Element) -> Clue:
    inner = None if label.level else label_inside(element, label.text)
    if inner is not None:
        text = marks.has_text(text_of(inner), 0)
        return Clue(
            0,
            _LABEL,
            text.test,
            lambda e: any(len(c) < 2 and text.holds(c) for c in e.iterchildren(tag(inner))),
            inner=inner,
        )
    whole = text_of(element)
    written = re.search(r"\s+".join(map(re.escape, bare(label.text).split())) + r"\s*[:：]?", whole)
    words = written[0].rstrip() if written else label.text
    alone = whole.startswith(words) and element.find("br") is None
    mark = (marks.begins_with if alone else marks.contains)(words, _LABEL)
    return Clue(label.level, mark.cost, mark.test, mark.holds)


def _contents(target: Element) -> Iterator[Mark]:
    yield marks.has_children(len(target), 4.5)
    text = text_of(target)
    if re.search("[0-9]", text) and len(text) < 30:
        yield _DIGIT
    if len(text) <= PASSAGE and (pattern := pattern_of(text)):
        yield marks.has_pattern(pattern, 4.6)


def _after(label: Element, text: str) -> Callable[[Element], bool]:
    def holds(element: Element) -> bool:
        for sibling in islice(element.itersiblings(preceding=True), 8):
            if sibling.tag == label.tag and len(sibling) < 20 and start_of(sibling) == text:
                return not is_colon(element)
            if sibling.tag == element.tag and not is_colon(sibling):
                break
        return False

    return holds


def _passing(
    clue: Clue, path: list[Element], roots: Mapping[int, Element], pool: list[tuple[int, Element]]
) -> int:
    """The candidates that the clue is true of."""
    if clue.far:
        around = (e for root in roots.values() for e in root.iterdescendants(tag(path[clue.level])))
        inside = {e for a in around if clue.holds(a) for e in a.iterdescendants(tag(path[0]))}
        return _bits([element in inside for _, element in pool])

    def passes(element: Element, root: Element) -> bool:
        line = [element]
        for step in path[1 : clue.reach + 1]:
            parent = line[-1].getparent()
            if parent is None or parent is root or parent.tag != step.tag:
                return False
            line.append(parent)
        return clue.holds(line[clue.level])

    return _bits([passes(element, roots[number]) for number, element in pool])


def _follow(element: Element, route: list[tuple[str, int]]) -> Element | None:
    for name, place in route:
        if len(element) < place or element[place - 1].tag != name:
            return None
        element = element[place - 1]
    return element


def _bits(flags: list[bool]) -> int:
    """A set as a number, since thousands of intersections are tried."""
    return int("".join("01"[flag] for flag in flags) or "0", 2)
