"""Which part of a post is its text and which its date, judged across posts."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import datetime
from itertools import islice, pairwise, takewhile

from autoscrape.forum.reading.flow import TextFlow, naming, step
from autoscrape.forum.reading.layout import Place, PostBox, Slots, Trail, places
from autoscrape.forum.reading.prose import prose_of
from autoscrape.forum.reading.stamps import Stamp, stamps
from autoscrape.page.lists.rows import HEADINGS
from autoscrape.page.page import BLOCKS, Element

_PROSE = HEADINGS | {"p", "ul", "ol", "pre", "blockquote", "div"}
_INSET = re.compile(r"quot|code|highlight|syntax|spoiler")
_NEVER_BODY = frozenset({"a", "b", "i", "u", "em", "strong", "code", "pre", "ul", "ol", "li"})


def body_trail(flow: TextFlow, boxes: Sequence[PostBox]) -> Trail:
    """The trail to the smallest element that holds all the writing, in most of the posts."""
    dated, weight = stamps(flow.page), _own_weight(flow, boxes)
    roots = {box[0] for box in boxes}
    trail: list[Place] = []
    holders: list[Element] = []
    rows: Sequence[list[Element]] = boxes
    while True:
        options: dict[Place, list[Element]] = defaultdict(list)
        for siblings in rows:
            for place, element in places(siblings, top=not trail):
                if not trail or element not in roots:
                    options[place].append(element)
        # Wrappers may differ between posts. Inside the text, a rare element is the writer's own.
        share = 0.3 if not holders or _has_stamp(holders[0], dated) else 0.6
        usual = {p: found for p, found in options.items() if len(found) > share * len(rows)}
        if not usual:
            return tuple(trail)
        place = max(usual, key=lambda p: sum(weight(e) ** 0.5 for e in usual[p]))
        chosen = usual[place]
        if trail:
            holders = [parent for e in chosen if (parent := e.getparent()) is not None]
            rows = [flow.children(holder) for holder in holders]
        if not _is_all_of_it(flow, weight, holders, rows, chosen):
            return tuple(trail)
        trail.append(place)
        holders, rows = chosen, [flow.children(element) for element in chosen]


def _own_weight(flow: TextFlow, boxes: Sequence[PostBox]) -> Callable[[Element], float]:
    """An element's prose, less that of the replies that are nested in it."""
    weight, roots = prose_of(flow.page).weight, {box[0] for box in boxes}
    nested: dict[Element, float] = defaultdict(float)
    for root in roots:
        way = list(takewhile(lambda e: e not in roots, root.iterancestors()))
        parent = (way[-1] if way else root).getparent()
        for element in (*way, parent) if parent is not None else ():
            nested[element] += weight(root)
    return lambda element: max(weight(element) - nested.get(element, 0), 0)


def _is_all_of_it(
    flow: TextFlow,
    weight: Callable[[Element], float],
    holders: list[Element],
    rows: Sequence[list[Element]],
    chosen: list[Element],
) -> bool:
    """Whether the chosen elements are the text, and not just its longest paragraph or quotation."""
    dated, first, taken = stamps(flow.page), chosen[0], set(chosen)
    kept = sum(weight(element) for element in chosen)
    if not holders and all(len(row) == 1 for row in rows):
        return True
    named = step(first) != first.tag
    if not kept or (first.tag in _NEVER_BODY and not (named and first.tag in BLOCKS)):
        return False
    if first.tag == "p" and not named:
        return False
    loose = sum(weight(e) - sum(map(weight, flow.children(e))) for e in holders)
    beside_date = any(_has_stamp(e, dated) for e in rows[0] if e not in taken)
    # Beside a byline, what has no words of its own is the template's: buttons, counts, labels.
    counts = prose_of(flow.page).written if beside_date and first.tag in BLOCKS else weight
    for element in (e for row in rows for e in row if e not in taken and counts(e)):
        plain = step(element) in _PROSE or element.tag not in BLOCKS or step(element) == step(first)
        if plain and element.tag not in ("td", "tr") and not _has_stamp(element, dated):
            loose += weight(element)
    apart = (
        named and first.tag in BLOCKS and first.tag != "pre" and not _INSET.search(naming(first))
    )
    return loose <= kept * (1 if apart and beside_date else 0.1 if apart else 0.01)


def _has_stamp(element: Element, dated: dict[Element, Stamp]) -> bool:
    return any(part in dated for part in islice(element.iter(), 60))


def date_trail(flow: TextFlow, found: Slots, count: int) -> Trail | None:
    """The slot whose dates run in order, and are not labelled as another kind of date."""
    dated = stamps(flow.page)
    scores = {}
    for trail, elements in found.items():
        own = [dated[element] for element in elements.values() if element in dated]
        if len(own) >= 0.5 * count:
            scores[trail] = _as_date(own) * len(own) / count
    best = max(scores, key=lambda trail: scores[trail], default=None)
    return best if best and scores[best] > 0 else None


def _as_date(own: list[Stamp]) -> float:
    own = own[:30]
    precise = sum(bool(s.when.exact or (s.when.date and s.when.date.has_clock)) for s in own)
    rough = sum(s.when.date.kinds == "MY" if s.when.date else not s.when.exact for s in own)
    aside = sum(stamp.aside for stamp in own)
    order = max(
        in_order([stamp.when.iso(datetime.now(), o) for stamp in own]) for o in ("DMY", "MDY")
    )
    return 1 + 2 * order + (precise - 2 * rough - 2.8 * aside) / len(own)


def in_order(dates: Sequence[str | None]) -> float:
    """The share of neighbours that agree with the dates' main direction."""
    pairs = list(pairwise(filter(None, dates)))
    agreeing = max(sum(a <= b for a, b in pairs), sum(a >= b for a, b in pairs))
    return agreeing / len(pairs) if pairs else 1
