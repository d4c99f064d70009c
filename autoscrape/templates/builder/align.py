"""Finds, in each record, the element that plays the part that one element plays in its own."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from difflib import SequenceMatcher

from autoscrape.page.lists.kinds import classes, pattern_of
from autoscrape.page.lists.labels import bare
from autoscrape.page.markup import tag
from autoscrape.page.page import Element
from autoscrape.templates.builder.labels import Labels
from autoscrape.templates.builder.view import Scope, lineage, position, start_of

Look = tuple[Hashable, ...]  # the label, then the element and each ancestor within the record
Found = dict[int, Element]  # by the number of the record
_IDENTIFYING = ("itemprop", "property", "data-label", "data-title", "data-field", "headers")


class Aligner:
    def __init__(self, scopes: Mapping[int, Scope], labels: Labels) -> None:
        self.scopes = scopes
        self.labels = labels
        self.doubtful: set[tuple[Element, int]] = set()  # a target, and a record that is unclear
        self._looks: dict[tuple[int, str, str], dict[Look, list[Element]]] = {}

    def counterparts(self, target: Element, home: int, own: str = "") -> Found:
        looks = {number: self._by_look(number, tag(target), own) for number in self.scopes}
        look = self.look(target, self.scopes[home], own)
        # Whatever stands beside the target in some record is another field.
        others = {other for here in looks.values() if look in here for other in here} - {look}
        found = {home: target}
        for number, here in looks.items():
            if number == home:
                continue
            if look in here:
                match = self._among_twins(target, looks[home][look], here[look], number)
            else:
                match = self._variant(target, home, look, number, others, own)
            if match is not None:
                found[number] = match
        return found

    def same(self, target: Element, home: int, number: int, own: str = "") -> bool:
        """Whether that record has an element that looks just like the target."""
        look = self.look(target, self.scopes[home], own)
        return look in self._by_look(number, tag(target), own)

    def look(self, element: Element, scope: Scope, own: str) -> Look:
        label = self.labels.of(element, scope, own)
        *inner, root = lineage(element, scope)
        # A record's own classes tell its state, not which field this is.
        outer = tag(root) if root is scope[0] else _kind(root)
        return (label and bare(label.text), *map(_kind, inner), outer)

    def _by_look(self, number: int, name: str, own: str) -> dict[Look, list[Element]]:
        key = (number, name, own)
        if key not in self._looks:
            scope = self.scopes[number]
            self._looks[key] = defaultdict(list)
            for element in (inner for root in scope for inner in root.iter(name)):
                self._looks[key][self.look(element, scope, own)].append(element)
        return self._looks[key]

    def _among_twins(
        self, target: Element, ours: Sequence[Element], theirs: Sequence[Element], number: int
    ) -> Element | None:
        """Elements that look the same are told apart by order, or else by their kind of text."""
        index = ours.index(target)
        if len(ours) == len(theirs) or len(ours) == 1:
            return theirs[index]
        here, there = (
            [pattern_of(start_of(e)[:200]) for e in s[: index + 20]] for s in (ours, theirs)
        )
        mine = here[index]
        if here.count(mine) == 1 and there.count(mine) <= 1:
            if mine in there:
                return theirs[there.index(mine)]
        elif here.count(mine) != there.count(mine):
            self.doubtful.add((target, number))
        for change, start, end, at, stop in SequenceMatcher(None, here, there, False).get_opcodes():
            if start <= index < end and change != "delete" and at + index - start < stop:
                return theirs[at + index - start]
        return None

    def _variant(
        self,
        target: Element,
        home: int,
        look: Look,
        number: int,
        others: set[Look],
        own: str,
    ) -> Element | None:
        """The same field in another wrapper, or in the same place with another class."""
        free = [
            (other, elements[0])
            for other, elements in self._by_look(number, tag(target), own).items()
            if other not in others and other[0] == look[0]
        ]
        moved = [element for other, element in free if _named(other) == _named(look)]
        if len(moved) != 1 and (look[0] or classes(target)):
            moved = [element for other, element in free if other[1] == look[1]]
        if len(moved) == 1 and not any(_named(other) == _named(look) for other in others):
            return moved[0]
        route = _route(target, self.scopes[home])
        return next((e for _, e in free if _route(e, self.scopes[number]) == route), None)


def _kind(element: Element) -> Hashable:
    given = (classes(element), *map(element.get, _IDENTIFYING))
    return (tag(element), *given) if any(given) else tag(element)


def _named(look: Look) -> Look:
    """Without the wrappers that have no name."""
    return (*look[:2], *(step for step in look[2:] if not isinstance(step, str)))


def _route(element: Element, scope: Scope) -> list[int]:
    *inner, root = lineage(element, scope)
    return [*map(position, inner), scope.index(root)]
