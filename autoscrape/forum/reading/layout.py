"""Where a forum's template puts each post, and the text, author and date within it.

It is worked out from what the posts of one page have in common, and then holds for the site.
A post is a row of one of the page's `listings`, or is found outwards from a mark that each has, its
date or its author's name. The marks also find posts that are nested or built very differently.
A step is an element's tag and class, as `flow.step` gives it: "div.post".
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise, takewhile
from statistics import median_low

from autoscrape.forum.reading.flow import TextFlow, step
from autoscrape.forum.reading.stamps import stamps
from autoscrape.page.furniture import outwards
from autoscrape.page.lists.around import resemblance
from autoscrape.page.lists.kinds import classes, likeness
from autoscrape.page.markup import tag
from autoscrape.page.page import Element

PostBox = list[Element]  # the siblings that make up one post
Place = tuple[str, int]  # a step, and how many earlier siblings have the same step
Trail = tuple[Place, ...]  # from a box down to one of its parts
Slots = dict[Trail, dict[int, Element]]  # what takes each place, by the number of the post
Ancestry = tuple[str, ...]  # the steps of an element and of its nearest ancestors

ALIKE = 0.6  # the share of their tags that two posts have in common, though their texts differ


@dataclass(frozen=True)
class PostBounds:
    """How to get from a post's mark to the whole post."""

    ancestry: Ancestry = ()  # of the marks
    climb: int = 0  # levels from a mark up to the post's main element
    before: int = 0  # earlier siblings of that element that belong to the post
    after: frozenset[str] = frozenset()  # the steps of later siblings that do

    def boxes(self, flow: TextFlow, marked: Iterable[Element]) -> list[PostBox]:
        roots = _ancestors(marked, self.climb)
        boxes = [[*_beside(flow, root, self.before, back=True)[::-1], root] for root in roots]
        starts = {box[0] for box in boxes} | set(roots)
        for box in boxes:
            later = (e for e in box[-1].itersiblings() if e in flow.extent)
            box += takewhile(lambda e: e not in starts and step(e) in self.after, later)
        return boxes


@dataclass(frozen=True)
class PostLayout:
    bounds: PostBounds
    body: Trail
    author: Trail | None
    date: Trail | None


def ancestry_of(element: Element, length: int) -> Ancestry:
    return tuple(map(_name_or_column, outwards(element, length - 1)))


def _name_or_column(element: Element) -> str:
    """Its step. Cells without a class are told apart by their column: "td0", "td1"."""
    name = step(element)
    return (
        f"td{len(list(islice(element.itersiblings(preceding=True), 12)))}" if name == "td" else name
    )


def bounds_of(flow: TextFlow, ancestry: Ancestry, marked: Sequence[Element]) -> list[PostBounds]:
    """A post is the largest element that holds one mark, or what is in it where only some are."""
    holders: dict[Element, list[Element]] = defaultdict(list)
    for element in marked:
        for ancestor in takewhile(lambda a: len(holders[a]) < 2, element.iterancestors()):
            holders[ancestor].append(element)
    alone = sorted(_levels(e, lambda a: len(holders[a]) == 1) for e in marked)
    # Where replies are nested in their parent, a post holds other marks too, after its own.
    leading = min(_levels(e, lambda a: holders[a][0] is e) for e in marked)  # noqa: B023
    usual, low = (max(alone[(len(alone) - 1) // part], leading) for part in (2, 5))
    # A lone reply has the list of replies to itself, and that is no part of it.
    mixed = len({root.tag for root in _ancestors(marked, low)}) > 1
    climbs = dict.fromkeys((low - 1, usual, low) if mixed else (usual, low))
    return [_with_siblings(flow, ancestry, climb, _ancestors(marked, climb)) for climb in climbs]


def _with_siblings(
    flow: TextFlow, ancestry: Ancestry, climb: int, roots: list[Element]
) -> PostBounds:
    """Those that always go along with a post's main element belong to the post."""
    if not roots:
        return PostBounds(ancestry, climb)
    alike, dated = resemblance(roots[:2], by_class=False), stamps(flow.page)

    def is_post(element: Element) -> bool:
        """Where posts alternate between two looks, the marks may be of every other one."""
        return any(e in dated for e in islice(element.iter(), 200)) and alike(element) > ALIKE

    def between(root: Element, other: Element) -> list[Element]:
        run = takewhile(lambda e: e is not other and not is_post(e), root.itersiblings())
        return [element for element in run if element in flow.extent]

    gaps = [between(a, b) for a, b in pairwise(roots) if a.getparent() is b.getparent()]
    room = median_low(map(len, gaps)) if gaps else 0
    after = _usual_run([_beside(flow, root, room, back=False) for root in roots])
    before = _usual_run([_beside(flow, root, room - after, back=True) for root in roots])
    followers = frozenset(step(e) for gap in gaps for e in gap[: len(gap) - before])
    return PostBounds(ancestry, climb, before, followers if after else frozenset())


def span_of(flow: TextFlow, box: PostBox) -> tuple[int, int]:
    return flow.extent[box[0]][0], flow.extent[box[-1]][1]


def places(siblings: Iterable[Element], *, top: bool = False) -> Iterator[tuple[Place, Element]]:
    """At the `top` of a box only tags count, as classes there often alternate from post to post."""
    seen: dict[str, int] = {}
    for element in siblings:
        name = tag(element) if top else step(element)
        seen[name] = seen.get(name, -1) + 1
        yield (name, seen[name]), element


def places_in(flow: TextFlow, parent: Element) -> dict[Place, Element]:
    if parent not in flow.placed:
        flow.placed[parent] = dict(places(flow.children(parent)))
    return flow.placed[parent]


def parts(
    flow: TextFlow, box: PostBox, *left_out: Element | None
) -> Iterator[tuple[Trail, Element]]:
    """Every element of a post, in document order, less some such as its text and all in them."""
    skipped = set(left_out)
    waiting: list[tuple[Trail, Element]] = [((p,), e) for p, e in places(box, top=True)]
    waiting.reverse()
    while waiting:
        trail, element = waiting.pop()
        if element not in skipped:
            yield trail, element
            if len(element) and len(trail) < 20:
                waiting += [((*trail, p), e) for p, e in reversed(places_in(flow, element).items())]


def slots(flow: TextFlow, boxes: Sequence[PostBox], bodies: Sequence[Element | None]) -> Slots:
    found: Slots = defaultdict(dict)
    alike: Slots = defaultdict(dict)
    for number, (box, body) in enumerate(zip(boxes, bodies, strict=True)):
        replies = (other[0] for other in boxes if other is not box)
        for trail, element in parts(flow, box, body, *replies):
            found[trail][number] = element
            alike[_ending(trail)].setdefault(number, element)
    for trail, exact in found.items():
        # Some posts wrap the part differently; there, take the first element of its kind.
        firsts = alike[_ending(trail)] if _ending(trail) else {}
        if all(firsts.get(number) is element for number, element in exact.items()):
            found[trail] = firsts
    return found


def follow(flow: TextFlow, box: PostBox, trail: Trail) -> tuple[Element | None, int]:
    """The last element reached along a trail, and how many of its steps are left."""
    reached = None
    for done, place in enumerate(trail):
        here = dict(places(box, top=True)) if reached is None else places_in(flow, reached)
        if place not in here:
            return reached, len(trail) - done
        reached = here[place]
    return reached, 0


def locate(flow: TextFlow, box: PostBox, trail: Trail) -> Element | None:
    """The element at the end of a trail, even in a post with a wrapper more or a class changed."""
    reached, left = follow(flow, box, trail)
    if not left:
        return reached
    ending = _ending(trail)
    others = (e for other, e in parts(flow, box, None) if other[-len(ending) :] == ending)
    return next(others, None) if ending else None


def counterpart(flow: TextFlow, model: PostBox, part: Element, box: PostBox) -> Element | None:
    """What stands in a box where `part` does in the model, by its classes or else by its place."""
    way = [part, *part.iterancestors()]
    climb = next(n for n, element in enumerate(way) if element in model)
    found, theirs, ours = None, model, box
    for wanted in way[climb::-1]:
        place = [e for e in theirs if e.tag == wanted.tag].index(wanted)
        fits = {
            e: (likeness(classes(e), classes(wanted)), -abs(n - place))
            for n, e in enumerate(e for e in ours if e.tag == wanted.tag)
        }
        if not fits:
            return None
        found = max(fits, key=fits.__getitem__)
        theirs, ours = flow.children(wanted), flow.children(found)
    return found


def _ending(trail: Trail) -> Trail:
    """The end of a trail, from its last step with a class or id. Bare tags identify nothing."""
    for start in range(len(trail) - 1, 0, -1):
        if not trail[start][0].isalnum():
            return trail[start:]
    return ()


def _levels(element: Element, belongs: Callable[[Element], bool]) -> int:
    return sum(1 for _ in takewhile(belongs, element.iterancestors()))


def _ancestors(elements: Iterable[Element], levels: int) -> list[Element]:
    """The element this many levels above each, once only."""
    lines = (outwards(element, levels) for element in elements)
    return list(dict.fromkeys(line[-1] for line in lines if len(line) > levels))


def _beside(flow: TextFlow, root: Element, most: int, *, back: bool) -> list[Element]:
    return list(islice((e for e in root.itersiblings(preceding=back) if e in flow.extent), most))


def _usual_run(runs: list[list[Element]]) -> int:
    """For how many elements from their start the first, middle and last run are built alike."""
    shapes = [[(step(e), step(e[0]) if e.tag == "tr" and len(e) else "") for e in r] for r in runs]
    middle = shapes[len(shapes) // 2] if shapes else []
    columns = zip(*shapes[:1], middle, *shapes[-1:], strict=False)
    return sum(1 for _ in takewhile(lambda column: len(set(column)) == 1, columns))
