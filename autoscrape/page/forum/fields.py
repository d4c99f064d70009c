"""Which part of a post is its text, which its author and which its date, judged across posts."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from itertools import islice, pairwise, takewhile
from urllib.parse import unquote

from autoscrape.page.forum.addresses import PROFILE
from autoscrape.page.forum.layout import Frame, Place, Trail, places
from autoscrape.page.forum.outline import Outline, lines, naming, step
from autoscrape.page.forum.prose import prose_of
from autoscrape.page.forum.stamps import Stamp, stamps
from autoscrape.page.page import BLOCKS, Element

Slots = dict[Trail, dict[int, Element]]

_PROSE = frozenset(
    {"p", "ul", "ol", "pre", "blockquote", "div", "h1", "h2", "h3", "h4", "h5", "h6"}
)
_NEVER_BODY = frozenset({"a", "b", "i", "u", "em", "strong", "code", "pre", "ul", "ol", "li"})
PERSON = re.compile(
    r"author|user(?! ?content)|member|profil|poster|nick|creator|autor|auteur|pseudo|byline"
    r"|/u/|/~|/@|mitglied|benutzer|usuario|utilisateur|utente|[?&;]u(?:id)?=|\bname\b|\bfn\b",
    re.IGNORECASE,
)
NOT_A_NAME = re.compile(
    r"title|rank|role|badge|banner|group|locat|\bcount|\bstats?\b|status|like|edit|react|thank|level"
    r"|subject|quote|join|flair|extra|action|button|\bbtn\b|initial|letter"
)
_BY = re.compile(r"(?:^|\s)(?:by|von|par|por|door|di|da|av|af|od|przez|от|автор|author):?$", re.I)
_BYLINE = re.compile(
    r"^(?:\w+ )?(?:by|von|par|por|door|przez|author|autor|auteur):? (.{1,50}?)"
    r"(?:[ ,]+(?:on|at|am|le|el|op))?[ :]*$",
    re.IGNORECASE,
)
_AFTER_NAME = ",»·•|(–—-"
_LETTER = re.compile(r"[^\W\d_]")
_LONGEST_NAME = 50


def body_trail(outline: Outline, frames: Sequence[Frame]) -> Trail:
    """Follow the prose down for as long as every post goes the same way and none is left behind."""
    dated, weight = stamps(outline.page), _own_weight(outline, frames)
    roots = {frame[0] for frame in frames}
    trail: list[Place] = []
    holders: list[Element] = []
    rows: Sequence[list[Element]] = frames
    while True:
        options: dict[Place, list[Element]] = defaultdict(list)
        for siblings in rows:
            for place, element in places(siblings, top=not trail):
                if not trail or element not in roots:
                    options[place].append(element)
        # Around the text a template may have variants; within it, what varies is the writing.
        share = 0.3 if not holders or _has_stamp(holders[0], dated) else 0.6
        usual = {p: found for p, found in options.items() if len(found) > share * len(rows)}
        if not usual:
            return tuple(trail)
        place = max(usual, key=lambda p: sum(weight(e) ** 0.5 for e in usual[p]))
        chosen = usual[place]
        if trail:
            holders = [parent for e in chosen if (parent := e.getparent()) is not None]
            rows = [outline.children(holder) for holder in holders]
        if not _is_all_of_it(outline, weight, holders, rows, chosen):
            return tuple(trail)
        trail.append(place)
        holders, rows = chosen, [outline.children(element) for element in chosen]


def _own_weight(outline: Outline, frames: Sequence[Frame]) -> Callable[[Element], float]:
    """An element's prose, less that of the replies that are nested in it."""
    weight, roots = prose_of(outline.page).weight, {frame[0] for frame in frames}
    nested: dict[Element, float] = defaultdict(float)
    for root in roots:
        way = list(takewhile(lambda e: e not in roots, root.iterancestors()))
        parent = (way[-1] if way else root).getparent()
        for element in (*way, parent) if parent is not None else ():
            nested[element] += weight(root)
    return lambda element: max(weight(element) - nested.get(element, 0), 0)


def _is_all_of_it(
    outline: Outline,
    weight: Callable[[Element], float],
    holders: list[Element],
    rows: Sequence[list[Element]],
    chosen: list[Element],
) -> bool:
    """Whether the chosen elements are the text, and not just its longest paragraph or quotation."""
    dated, first, taken = stamps(outline.page), chosen[0], set(chosen)
    kept = sum(weight(element) for element in chosen)
    if not holders and all(len(row) == 1 for row in rows):
        return True
    named = step(first) != first.tag
    if not kept or (first.tag in _NEVER_BODY and not (named and first.tag in BLOCKS)):
        return False
    if first.tag == "p" and not named:
        return False
    loose = sum(weight(e) - sum(map(weight, outline.children(e))) for e in holders)
    for element in (e for row in rows for e in row if e not in taken):
        plain = step(element) in _PROSE or element.tag not in BLOCKS or step(element) == step(first)
        if plain and element.tag not in ("td", "tr") and not _has_stamp(element, dated):
            loose += weight(element)
    apart = named and first.tag in BLOCKS and "quot" not in naming(first)
    labelled = apart and any(_has_stamp(e, dated) for e in rows[0] if e not in taken)
    return loose <= kept * (1 if labelled else 0.1 if apart else 0.01)


def _has_stamp(element: Element, dated: dict[Element, Stamp]) -> bool:
    return any(part in dated for part in islice(element.iter(), 60))


def name_in(outline: Outline, element: Element) -> str:
    """The name that a link shows, or that an element's own words give: "Posted by Ann on ..."."""
    start, end = outline.extent[element]
    pieces = outline.pieces[start : min(end, start + 6)]
    if not pieces or len(pieces[0].text) > 400:
        return ""
    pieces = [piece for piece in pieces if piece.line == pieces[0].line]
    if pieces[0].link is not element:
        pieces = [piece for piece in pieces if piece.owner is element][:1] or pieces
    name = " ".join(lines(pieces))
    stamp = stamps(outline.page).get(pieces[0].block)
    dated = stamp and any(outline.pieces[n] in pieces for n in stamp.pieces)
    if stamp and dated:
        name = name.partition(stamp.when.text)[0] if stamp.when.text in name else ""
    if byline := _BYLINE.search(name.strip()) if pieces[0].link is None else None:
        name = byline[1]
    elif dated and not name.rstrip().endswith(tuple(_AFTER_NAME)):
        return ""
    name = name.removeprefix("@").strip(_AFTER_NAME + " " if dated or byline else "")
    return name if len(name) <= _LONGEST_NAME and not name.endswith(":") else ""


def link_of(outline: Outline, element: Element) -> Element | None:
    """The link that an element's name is in."""
    start, end = outline.extent[element]
    link = outline.pieces[start].link if start < end else None
    return (
        link if link is not None and name_in(outline, link) == name_in(outline, element) else None
    )


def author_trail(outline: Outline, found: Slots, count: int) -> tuple[Trail | None, float]:
    """The slot that holds names, and how sure that is, from 0 to 1."""
    scores = {
        trail: _as_author(outline, list(elements.values()), count)
        for trail, elements in found.items()
        if len(elements) >= 0.4 * count and _is_innermost(outline, next(iter(elements.values())))
    }
    # Of two that are as good, the name comes before the rank.
    ranked = {trail: score - 0.01 * n for n, (trail, score) in enumerate(scores.items())}
    best = max(ranked, key=lambda trail: ranked[trail], default=None)
    return (best, min(scores[best] / 5, 1)) if best and scores[best] >= 1 else (None, 0)


def _is_innermost(outline: Outline, element: Element) -> bool:
    """Whether it is a link, or has words of its own outside any link."""
    start, end = outline.extent[element]
    if start == end:
        return False
    return any(
        element is (piece.owner if piece.link is None else piece.link)
        for piece in outline.pieces[start : min(end, start + 2)]
    )


def _as_author(outline: Outline, elements: list[Element], count: int) -> float:
    named = [(name, e) for e in elements if _LETTER.search(name := name_in(outline, e))]
    if len(named) < 0.4 * count:
        return 0
    sample, names = named[:8], {name for name, _ in named}
    score = sum(_signs_of_a_name(outline, *pair) for pair in sample) / len(sample)
    if len(named) > 1:
        targets = {element.get("href", name) for name, element in named}
        score += 1.5 if len(names) > 1 else 0
        score += 0.5 if 1 < len(names) < len(named) else 0
        # One name, one profile. "Reply" has many addresses, and a subject one for each post.
        score -= 3 if len(targets) > len(names) and not PROFILE.search(min(targets)) else 0
    return score * len(named) / count


def _signs_of_a_name(outline: Outline, name: str, element: Element) -> float:
    start = outline.extent[element][0]
    piece = outline.pieces[start]
    own = f"{naming(element)} {naming(piece.owner)} {element.get('rel', '')}"
    around = [naming(ancestor) for ancestor in islice(element.iterancestors(), 3)]
    href = unquote(element.get("href", "")).lower()
    nearest = own.strip() or next(filter(None, around), "")
    introduced = start and _BY.search(outline.pieces[start - 1].text[-20:].strip())
    byline = piece.link is None and _BYLINE.match(piece.text.strip()[:80])
    bold = piece.owner.tag in ("b", "strong") or piece.block.tag in ("h3", "h4", "h5", "dt")
    signs = (
        (2, PERSON.search(nearest) or "name" in nearest),
        (1, any(map(PERSON.search, around))),
        (2, PERSON.search(href)),
        (1, href and re.sub(r"\W", "", name.lower()) in re.sub(r"\W", "", href)),
        (0.5, href or bold),
        (0.7, bold and piece.block.tag == "td" and outline.extent[piece.block][0] == start),
        (1.5, introduced or byline),
        (-3, NOT_A_NAME.search(nearest) and "name" not in nearest and not PROFILE.search(href)),
        (-2, name.count(" ") > 2 or ": " in name),
        (-2, name[0] in ".,:;(" or re.search(r"\d [a-z]{4}", name)),
        (1, name in _pictured(element)),
        (-2, len(name) == 1 and name.isascii()),
        (-2, "#" in href[:-1]),
    )
    return sum(points for points, shown in signs if shown)


def _pictured(element: Element) -> Iterator[str]:
    """What the pictures nearby are said to show. An avatar is often described by a name."""
    for around in list(islice(element.iterancestors(), 3))[-1:]:
        yield from (picture.get("alt", "") for picture in islice(around.iter("img"), 3))


def date_trail(outline: Outline, found: Slots, count: int) -> Trail | None:
    """The slot whose dates run in order, and are not labelled as another kind of date."""
    dated = stamps(outline.page)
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
