"""Lining up the pieces of different records, so that like pieces share a column.

Each record is aligned with the slots found so far, as two sequences are, and adds a slot for each
piece that fits none.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from autoscrape.page.lists.kinds import classes, likeness, pattern_of
from autoscrape.page.markup import tag
from autoscrape.records.html.naming import given_name
from autoscrape.records.html.pieces import Piece

_LEAST_FIT = 1.5


class Look(NamedTuple):
    """All that a piece is known by."""

    fixed: tuple[object, ...]  # what must agree: its label, its table's column, being an icon
    marks: frozenset[str]  # the tags and classes on the way to it
    name: str
    pattern: str
    text: str  # only if many records have it


@dataclass(eq=False)
class Slot:
    look: Look
    patterns: Counter[str] = field(default_factory=Counter)
    texts: set[str] = field(default_factory=set)
    count: int = 0

    def fit(self, look: Look, records: int) -> float:
        own = self.look
        if look.fixed != own.fixed:
            return 0
        if look.fixed[0]:
            return 100
        # A wrong column is worse than a new one. "status open" may stand for "status closed".
        if look.name and own.name and look.name != own.name and not _are_variants(look, own):
            return 0
        count = self.count
        return (
            4 * likeness(look.marks, own.marks)
            + 2 * self.patterns[look.pattern] / count
            + 1.5 * (look.text in self.texts)
            + 2 * (bool(look.name) and look.name == own.name)
            + 0.5 * min(count / records, 1)
        )


@dataclass
class Slots:
    slots: list[Slot] = field(default_factory=list)
    common: set[str] = field(default_factory=set)  # texts that many records have
    records: int = 1
    _known: dict[tuple[Look, ...], list[Slot | None]] = field(default_factory=dict)

    @classmethod
    def learn(cls, records: Sequence[list[Piece]], columns: Sequence[list[int]]) -> "Slots":
        """`columns` says for each piece in which column of a table it stands, or -1."""
        counts = Counter(text for pieces in records for text in {piece.text for piece in pieces})
        common = {text for text, count in counts.items() if count > max(1, len(records) / 5)}
        learned = cls(common=common, records=len(records) or 1)
        # The fullest records go first, since they show the order of the most slots.
        for pieces, places in sorted(zip(records, columns, strict=True), key=lambda r: -len(r[0])):
            looks, at = learned._looks(pieces, places), 0
            for look, slot in zip(looks, learned._align(looks), strict=True):
                if slot is None:
                    learned.slots.insert(at, slot := Slot(look))
                at = learned.slots.index(slot) + 1
                slot.patterns[look.pattern] += 1
                slot.count += 1
                slot.texts.update(filter(None, [look.text]))
        return learned

    def of(self, pieces: list[Piece], columns: list[int]) -> list[Slot | None]:
        looks = self._looks(pieces, columns)
        if looks not in self._known:
            self._known[looks] = self._align(looks)
        return self._known[looks]

    def _looks(self, pieces: list[Piece], columns: list[int]) -> tuple[Look, ...]:
        return tuple(map(self._look, pieces, columns))

    def _look(self, piece: Piece, column: int) -> Look:
        if piece.label:
            return Look((piece.label.casefold(),), frozenset(), "", "", "")
        after, inner = piece.fragments[0].after, piece.chain[1:]
        marks = {"record", *map(tag, inner), *(name for e in inner for name in classes(e))}
        last = inner[-1] if inner else after
        marks.add("bare" if last is None else f"{'in' if inner else 'after'} {tag(last)}")
        marks.update(["link"] * bool(piece.links))
        name = next(filter(None, map(given_name, piece.chain[:0:-1][:2])), "")
        fixed = ("", column, piece.is_icon, bool(piece.items))
        text = piece.text if piece.text in self.common else ""
        return Look(fixed, frozenset(marks), name, pattern_of(piece.text), text)

    def _align(self, looks: Sequence[Look]) -> list[Slot | None]:
        """The pairing in order with the best total fit; then what was only out of order."""
        found: list[Slot | None] = [None] * len(looks)
        free = [n for n, look in enumerate(looks) if not look.fixed[0]]
        slots = [slot for slot in self.slots if not slot.look.fixed[0]]
        gains = [[slot.fit(looks[n], self.records) - _LEAST_FIT for slot in slots] for n in free]
        best = [[0.0] * (len(slots) + 1) for _ in range(len(free) + 1)]
        for i in reversed(range(len(free))):
            for j in reversed(range(len(slots))):
                best[i][j] = max(best[i + 1][j + 1] + gains[i][j], best[i][j + 1], best[i + 1][j])
        i = j = 0
        while i < len(free) and j < len(slots):
            if gains[i][j] > 0 and best[i][j] == best[i + 1][j + 1] + gains[i][j]:
                found[free[i]] = slots[j]
                i, j = i + 1, j + 1
            elif best[i][j] == best[i][j + 1]:
                j += 1
            else:
                i += 1
        for number, look in enumerate(looks):
            if found[number] is None and (look.fixed[0] or look.name):
                same = (s for s in self.slots if s.look[:3] == look[:3] and s not in found)
                found[number] = next(same, None)
        return found


def _are_variants(one: Look, other: Look) -> bool:
    first, second = one.name.split(), other.name.split()
    return first[0] == second[0] and first[0] in ("status", "badge", "label", "tag", "state")
