"""Which post each post answers, where the page says so or shows a tree."""

import re
from collections.abc import Sequence
from itertools import islice

from autoscrape.forum.reading.flow import TextFlow, naming
from autoscrape.forum.reading.layout import PostBox
from autoscrape.forum.reading.post import anchors_of
from autoscrape.page.page import Element

_ANSWERS = re.compile(
    r"\bparent\b|in reply to|replying to|antwort auf|en réponse à|en respuesta a", re.IGNORECASE
)
_BRANCH = re.compile(r"child|\breplies\b|\bindent|\bnested\b|\bsub ?(?:comment|post|thread)")
_LEVEL = re.compile(r"(?<![a-z])(?:depth|level|indent|lvl)[-_]?(\d{1,3})\b")
_MARGIN = re.compile(r"(?:margin|padding)-(?:left|inline-start): ?(\d{1,4}(?:\.\d+)?)")
_LONGEST_CHAIN = 6  # beyond this, posts that are each inside the last have an unclosed tag


def nested_in(boxes: Sequence[PostBox]) -> dict[Element, list[PostBox]]:
    """The boxes that stand directly within each box, by its first element."""
    owners = {part: box[0] for box in boxes for part in box}
    found: dict[Element, list[PostBox]] = {box[0]: [] for box in boxes}
    for box in boxes:
        for owner in islice((owners[e] for e in box[0].iterancestors() if e in owners), 1):
            found[owner].append(box)
    return found


def parents_of(flow: TextFlow, boxes: Sequence[PostBox], opening: int) -> list[int | None]:
    """For each box, the place of its parent. The first `opening` boxes stand outside the tree."""
    roots = {box[0] for box in boxes[opening:]}
    known: dict[Element, float] = {}
    levels = [_level(box[0], roots, known) for box in boxes]
    is_chain = len(roots) > _LONGEST_CHAIN and levels[opening:] == sorted(set(levels[opening:]))
    parents: list[int | None] = []
    above: list[int] = []
    anchors: dict[str, int] = {}
    for place, box in enumerate(boxes):
        while above and levels[above[-1]] >= levels[place]:
            above.pop()
        shown = above[-1] if above and not is_chain else None
        later = flow.extent[boxes[place + 1][0]][0] if boxes[place + 1 :] else len(flow.pieces)
        parents.append(next(iter(_linked(flow, box, later, anchors)), shown))
        above += [place] if place >= opening else []
        anchors.update(dict.fromkeys(anchors_of(box), place))
    return parents


def _level(root: Element, roots: set[Element], known: dict[Element, float]) -> float:
    """How far in it stands. Only the order of two levels has a meaning."""
    way = []
    element: Element | None = root
    while element is not None and element not in known:
        way.append(element)
        element = element.getparent()
    level = 0.0 if element is None else known[element]
    for element in reversed(way):
        known[element] = level = level + _indent(element) + (element.getparent() in roots)
    return level


def _indent(element: Element) -> float:
    get = element.get
    stated = _LEVEL.search(f"{get('class', '')} level{get('data-depth') or get('aria-level')}")
    margin = _MARGIN.search(get("style", ""))
    branch = element.tag in ("ul", "ol", "blockquote") or bool(_BRANCH.search(naming(element)))
    return branch + sum(float(found[1]) for found in (stated, margin) if found)


def _linked(flow: TextFlow, box: PostBox, later: int, anchors: dict[str, int]) -> list[int]:
    """The earlier posts that it links to, with words such as "in reply to"."""
    found = []
    for number in range(flow.extent[box[0]][0], min(flow.extent[box[-1]][1], later)):
        piece = flow.pieces[number]
        if piece.link is not None and (name := piece.link.get("href", "").partition("#")[2]):
            near = [p.text for p in flow.pieces[max(number - 1, 0) : number + 1]]
            if name in anchors and _ANSWERS.search(" ".join([*near, naming(piece.link)])):
                found.append(anchors[name])
    return found
