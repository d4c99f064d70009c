"""Finds, in each record, the element that plays the part that one element plays in its own."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from difflib import SequenceMatcher

from autoscrape.extract.builder.labels import Labels
from autoscrape.extract.builder.marks import classes, shape
from autoscrape.extract.builder.view import Scope, lineage, position, text_of
from autoscrape.page.page import Element

Look = tuple[Hashable, ...]  # the label, then the element and each ancestor within the record
Found = dict[int, Element]  # by the number of the record
_IDENTIFYING = ("itemprop", "property", "data-label", "data-title", "data-field", "headers")


class Aligner:
    def __init__(self, scopes: Mapping[int, Scope], labels: Labels) -> None:
        self.scopes = scopes
        self.labels = labels
        self.doubtful: set[tuple[Element, int]] = set()  # a target, and a record that is unclear
        self._looks: dict[tuple[int, str, bool], dict[Look, list[Element]]] = {}

    def counterparts(self, target: Element, home: int, prefixed: bool = False) -> Found:
        looks = {number: self._by_look(number, target.tag, prefixed) for number in self.scopes}
        look = self.look(target, self.scopes[home], prefixed)
        # Whatever stands beside the target in some record is another field.
        others = {other for here in looks.values() if look in here for other in here} - {look}
        found = {home: target}
        for number, here in looks.items():
            if number == home:
                continue
            if look in here:
                match = self._among_twins(target, looks[home][look], here[look], number)
            else:
                match = self._variant(target, home, look, number, others, prefixed)
            if match is not None:
                found[number] = match
        return found

    def same(self, target: Element, home: int, number: int, prefixed: bool = False) -> bool:
        """Whether that record has an element that looks just like the target."""
        look = self.look(target, self.scopes[home], prefixed)
        return look in self._by_look(number, target.tag, prefixed)

    def look(self, element: Element, scope: Scope, prefixed: bool) -> Look:
        label = self.labels.of(element, scope, prefixed)
        *inner, root = lineage(element, scope)
        # A record's own classes tell its state, not which field this is.
        own = root.tag if root is scope[0] else _kind(root)
        return (label and label.text.strip(" :\xa0"), *map(_kind, inner), own)

    def _by_look(self, number: int, tag: str, prefixed: bool) -> dict[Look, list[Element]]:
        key = (number, tag, prefixed)
        if key not in self._looks:
            scope = self.scopes[number]
            self._looks[key] = defaultdict(list)
            for element in (inner for root in scope for inner in root.iter(tag)):
                self._looks[key][self.look(element, scope, prefixed)].append(element)
        return self._looks[key]

    def _among_twins(
        self, target: Element, ours: Sequence[Element], theirs: Sequence[Element], number: int
    ) -> Element | None:
        """Elements that look the same are told apart by order, or else by their kind of text."""
        index = ours.index(target)
        if len(ours) == len(theirs) or len(ours) == 1:
            return theirs[index]
        shapes = [[shape(text_of(e)) for e in side[: index + 20]] for side in (ours, theirs)]
        mine = shapes[0][index]
        if shapes[0].count(mine) == 1 and shapes[1].count(mine) <= 1:
            if mine in shapes[1]:
                return theirs[shapes[1].index(mine)]
        elif shapes[0].count(mine) != shapes[1].count(mine):
            self.doubtful.add((target, number))
        for change, start, end, at, stop in SequenceMatcher(None, *shapes, False).get_opcodes():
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
        prefixed: bool,
    ) -> Element | None:
        """The same field in another wrapper, or in the same place with another class."""
        free = [
            (other, elements[0])
            for other, elements in self._by_look(number, target.tag, prefixed).items()
            if other not in others and other[0] == look[0]
        ]
        named = look[0] or classes(target)
        moved = [element for other, element in free if other[1] == look[1]]
        if len(moved) == 1 and (named or not any(other[:2] == look[:2] for other in others)):
            return moved[0]
        route = _route(target, self.scopes[home])
        return next((e for _, e in free if _route(e, self.scopes[number]) == route), None)


def _kind(element: Element) -> Hashable:
    return element.tag, classes(element), *map(element.get, _IDENTIFYING)


def _route(element: Element, scope: Scope) -> list[int]:
    *inner, root = lineage(element, scope)
    return [*map(position, inner), scope.index(root)]
