"""Which part of a post names its author, judged across posts, and that author's profile."""

import re
from collections.abc import Iterator
from itertools import groupby, islice, takewhile
from urllib.parse import unquote

from autoscrape.forum.reading.addresses import PROFILE, address_of
from autoscrape.forum.reading.flow import LETTER, FlowPiece, TextFlow, lines, naming, step
from autoscrape.forum.reading.layout import PostBox, Slots, Trail, follow, locate, parts
from autoscrape.forum.reading.stamps import stamps
from autoscrape.page.furniture import outwards
from autoscrape.page.markup import tag
from autoscrape.page.page import BLOCKS, Element
from autoscrape.text.words import clean, letters

PERSON = re.compile(
    r"author|user(?! ?content)|member|profil|poster|nick|creator|autor|auteur|pseudo|byline"
    r"|/u/|/~|/@|mitglied|benutzer|usuario|utilisateur|utente|[?&;]u=|\buid\b|\bname\b|\bfn\b",
    re.IGNORECASE,
)
_NOT_A_NAME = re.compile(
    r"title|rank|role|badge|banner|group|locat|\bcount|\bstats?\b|status|like|edit|react|thank|level"
    r"|subject|quote|join|flair|extra|action|button|\bbtn\b|initial|letter|\bcity\b|\bcountry\b"
    r"|\babuse\b|\breport\b"
)
_STATE = re.compile(
    r"\b(?:has|no) (?:profile )?\w+"
)  # "has-rank" is said of a name, and is no rank
_CALLED = re.compile(r"name|nick|login|handle")
_OF_OTHERS = re.compile(r"(?<!has )\b(?:likes?|liked|reactions?|thanks?|thanked|edited|reply to)\b")
_BY = "by|von|par|por|door|przez|от|автор|author|autor|auteur|name|from(?=:)"
_INTRODUCES = re.compile(rf"(?:^|\s)(?:{_BY}|di|da|av|af|od):?$", re.IGNORECASE)
_ONLY_BY = re.compile(r"(?:\w+ )?(?:by|von|par|por):?", re.IGNORECASE)
_ADDRESSES = re.compile(r"(?:\b(?:to|an|auf|à)|[→⇒]|回复):?$", re.IGNORECASE)
_WROTE = "says|said|wrote|writes|replied|schrieb|sagt|a écrit|escribió|ha scritto|schreef|napisał"
_WRITES = re.compile(rf"\b(?:{_WROTE})\b", re.IGNORECASE)
_DATE = "\0"  # stands for the date in a byline
_BYLINES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:\S+ ){{0,4}}?(?:{_BY}):? ([^\0]+?)(?:[ ,]+(?:on|at|am|le|el|op))?[ :]*(?:\0.*)?",
        rf"(?:.*\0\W*)?([^\0]+?) (?:{_WROTE})(?: ?:|\.\.\.|…|:?(?: \w+)? \0.*)?",
        r"([^\0]+?)(?:[,»·•|(–—-] ?| (?:on|at|am|le) )\0.*",
        r"\0 ?[,»·•|–—-] ([^\0]+)",
    )
]
_QUOTING = re.compile(
    rf"(?:.*(?:ago|\d)(?: [ap]m)?, )?(.{{2,30}}?) (?:{_WROTE})(?::.*| .{{1,40}}:)"
    r"|(?:originally posted by|quote from|zitat von|envoyé par):? (.{2,30}?)(?: (?:on|am) .*|:)?",
    re.IGNORECASE,
)
_UNREGISTERED = re.compile(r" [(\[](?:not verified|unregistered|guest|gast|invité)[)\]]$", re.I)
_LONGEST_NAME = 50
_SURELY_A_NAME = 1.5  # points, for a name with no others to compare it to


def name_in(flow: TextFlow, element: Element) -> str:
    """The name that a link shows, or that an element's own words give: "Posted by Ann on ..."."""
    if element not in flow.names:
        flow.names[element] = _read_name(flow, element)
    return flow.names[element]


def _read_name(flow: TextFlow, element: Element) -> str:
    start, end = _past_initial(flow, element), flow.extent[element][1]
    pieces = flow.pieces[start : min(end, start + 6)]
    if not pieces or len(pieces[0].text) > 400:
        return ""
    pieces = [piece for piece in pieces if piece.line == pieces[0].line]
    # A first letter may have a colour of its own.
    if pieces[0].link is not element and not re.fullmatch(r"\w", pieces[0].text):
        pieces = [piece for piece in pieces if piece.owner is element][:1] or pieces
    name = " ".join(lines(pieces))
    stamp = stamps(flow.page).get(pieces[0].block)
    if stamp and any(flow.pieces[n] in pieces for n in stamp.pieces):
        name = name.replace(stamp.when.text, _DATE) if stamp.when.text in name else ""
    if (pieces[0].link is None or _WRITES.search(name)) and " " in name and len(name) < 120:
        bylines = (found[1] for byline in _BYLINES if (found := byline.fullmatch(name)))
        name = next(bylines, name).rstrip(" ,»·•|(–—-")
    name = _UNREGISTERED.sub("", name.removeprefix("@"))
    return "" if len(name) > _LONGEST_NAME or name.endswith(":") or _DATE in name else name


def _past_initial(flow: TextFlow, element: Element) -> int:
    """Its first piece, unless that is the letter which an avatar shows for want of a picture."""
    start, end = flow.extent[element]
    first = flow.pieces[start] if end - start > 1 else None
    return start + bool(first and len(first.text.strip()) < 3 and "avatar" in naming(first.owner))


def quoted_names(pieces: list[FlowPiece]) -> Iterator[str]:
    """Those who head a quotation, as in "Ann wrote:". They may have no post among the pages."""
    for _, run in groupby(pieces, key=lambda piece: piece.line):
        line = list(run)
        text = "".join(piece.text for piece in line)
        if found := _QUOTING.fullmatch(clean(text.lstrip()[:150])):
            around = outwards(line[0].owner, 4)
            if any(re.search("quot|cite", f"{tag(e)} {naming(e)}") for e in around):
                yield found[1] or found[2]


def author_trail(flow: TextFlow, found: Slots, count: int) -> tuple[Trail | None, float]:
    """The slot that holds names, and how sure that is, from 0 to 1."""
    named = {trail: [*found[trail].values(), *_guests(flow, found, trail)] for trail in found}
    scores = {
        trail: _as_author(flow, elements, count)
        for trail, elements in named.items()
        if len(elements) >= 0.4 * count and _is_innermost(flow, elements[0])
    }
    # Of two that are as good, the name comes before the rank.
    ranked = {trail: score - 0.01 * n for n, (trail, score) in enumerate(scores.items())}
    best = max(ranked, key=lambda trail: ranked[trail], default=None)
    return (best, min(scores[best] / 5, 1)) if best and scores[best] >= 1 else (None, 0)


def _guests(flow: TextFlow, found: Slots, trail: Trail) -> list[Element]:
    """What holds plain words in the posts that lack the link at the end of a trail."""
    linked = found[trail]
    around = found.get(trail[:-1], {}) if next(iter(linked.values())).tag == "a" else {}
    firsts = (flow.inside(element)[:1] for n, element in around.items() if n not in linked)
    return [piece.owner for first in firsts for piece in first if piece.link is None]


def author_in(
    flow: TextFlow, box: PostBox, trail: Trail | None, body: Element | None
) -> Element | None:
    """The name at the end of the trail or, in a post that has none there, its likeliest name."""
    usual = _along(flow, box, trail, body)
    if not trail or body is None or (usual is not None and name_in(flow, usual)):
        return usual
    ahead = (e for _, e in takewhile(lambda part: part[1] is not body, parts(flow, box)))
    scores = {e: _as_author(flow, [e], 1) for e in ahead if _is_innermost(flow, e)}
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best is not None and scores[best] >= _SURELY_A_NAME else usual


def sure_name(flow: TextFlow, element: Element) -> str:
    """Its name, if it looks like one with no others to compare it to."""
    return name_in(flow, element) if _as_author(flow, [element], 1) >= _SURELY_A_NAME else ""


def _along(
    flow: TextFlow, box: PostBox, trail: Trail | None, body: Element | None
) -> Element | None:
    """A guest has plain words where a member has a link, and staff may have a wrapper more."""
    if not trail:
        return None
    reached, left = follow(flow, box, trail)
    if not left:
        return reached
    if left > 1 and (around := locate(flow, box, trail[:-1])) is not None:
        reached, left = around, 1
    if reached is not None and left <= 2:
        first = flow.children(reached)[:1] if not (reached.text or "").strip() else []
        named = [e for e in flow.children(reached) if PERSON.search(step(e))]
        inline = [e for e in (*named, *first) if e.tag not in BLOCKS]
        for element in [*inline, reached] if left == 1 else named:
            if _could_be_name(flow, element):
                return element
    alike = locate(flow, box, trail)
    # Within the text or below it, a name is of someone who is quoted, or who liked the post.
    if alike is None or body is None or flow.extent[alike][0] < flow.extent[body][0]:
        return alike
    return None


def profile_of(flow: TextFlow, box: PostBox, body: Element | None, author: Element) -> str | None:
    """The name's own link; else the one on the same name, a picture or a "Profile" button."""
    name, at = name_in(flow, author), flow.extent[author][0]
    own = flow.pieces[at].link
    if own is not None and name_in(flow, own) == name and (url := address_of(flow.page, own)):
        return url
    quoted = set() if body is None else set(body.iter("a"))
    menus = takewhile(lambda e: e not in flow.extent, box[-1].itersiblings())
    for link in (a for part in (*box, *menus) for a in part.iter("a") if a not in quoted):
        href, words = link.get("href", ""), clean("".join(link.itertext()))
        labels = [words, link.get("title", ""), *(e.get("alt", "") for e in link.iter("img"))]
        near = link in flow.extent and abs(flow.extent[link][0] - at) < 4
        pictured = near and len(words) < 3 and (PROFILE.search(href) or _is_avatar(link))
        offered = name in labels or "profil" in " ".join(labels).lower() or pictured
        personal = words == name or PROFILE.search(href) or PERSON.search(href)
        if offered and personal and href[:1] != "#" and (url := address_of(flow.page, link)):
            return url
    return None


def _is_avatar(link: Element) -> bool:
    return link.find(".//img") is not None and not _NOT_A_NAME.search(link.get("href", ""))


def _could_be_name(flow: TextFlow, element: Element) -> bool:
    name, names = name_in(flow, element), naming(element)
    elsewhere = "href" in element.attrib and not PERSON.search(f"{names} {element.get('href')}")
    other = _NOT_A_NAME.search(_STATE.sub("", names)) and "name" not in names
    if not name or name.count(" ") > 3 or elsewhere or other:
        return False
    return flow.inside(element)[0].block not in element.iterdescendants()


def _is_innermost(flow: TextFlow, element: Element) -> bool:
    """Whether it is a link, or has words of its own outside any link."""
    start, end = flow.extent[element]
    return any(
        element is (piece.owner if piece.link is None else piece.link)
        for piece in flow.pieces[start : min(end, start + 2)]
    )


def _as_author(flow: TextFlow, elements: list[Element], count: int) -> float:
    named = [(name, e) for e in elements if (name := name_in(flow, e))]
    worded = [pair for pair in named if LETTER.search(pair[0])]
    if len(worded) < max(0.4 * count, 0.7 * len(named)):
        return 0
    sample, names = worded[:8], {name for name, _ in named}
    score = sum(_signs_of_a_name(flow, *pair) for pair in sample) / len(sample)
    if len(named) > 1:
        targets = {element.get("href") or "" for _, element in named} - {""}
        score += 1.5 if len(names) > 1 else 0
        score += 0.5 if 1 < len(names) < len(named) else 0
        # One name, one profile. "Reply" has many addresses, and a subject one for each post.
        score -= 3 if len(targets) > len(names) and not PROFILE.search(min(targets)) else 0
        # "Message Ann" and "Message Bob" are the template's words.
        score -= 4 if len({name.split()[0] for name in names}) == 1 < len(names) else 0
    return score * len(named) / count


def _signs_of_a_name(flow: TextFlow, name: str, element: Element) -> float:
    start = _past_initial(flow, element)
    piece = flow.pieces[start]
    own = f"{naming(element)} {naming(piece.owner)} {element.get('rel', '')}"
    around = [naming(ancestor) for ancestor in islice(element.iterancestors(), 3)]
    href = unquote(element.get("href", "")).lower()
    nearest = own.strip() or next(filter(None, around), "")
    label = _words_before(flow, name, start)
    end = flow.extent[element][1]
    after = "".join(following.text for following in flow.pieces[end : end + 1])
    writes = _WRITES.search(piece.text[:120]) or _WRITES.match(after.strip())
    introduced = _INTRODUCES.search(label) or writes
    called = "name" in nearest or element.get("itemprop") == "author"
    bold = piece.owner.tag in ("b", "strong") or piece.block.tag in ("h3", "h4", "h5", "dt")
    signs = (
        (2, PERSON.search(nearest) or "name" in nearest),
        (0.5, _CALLED.search(nearest)),
        (1, any(map(PERSON.search, around))),
        (2, PERSON.search(href) or PROFILE.search(href)),
        (1, href and letters(name) in letters(href)),
        (0.5, href or bold),
        (0.7, bold and piece.block.tag == "td" and flow.extent[piece.block][0] == start),
        (1.5, introduced),
        (-3, not introduced and (label.endswith(":") or _ADDRESSES.search(label))),
        (-7, any(map(_OF_OTHERS.search, (own, *around[:2])))),
        (-3, _NOT_A_NAME.search(nearest) and not called and not PROFILE.search(href)),
        (-7, _WRITES.fullmatch(name)),
        (-2, name.count(" ") > 2 or ": " in name),
        (-2, name[0] in ".,:;(" or re.search(r"\d [a-z]{4}", name)),
        (1, name in _pictured(element)),
        (-2, len(name) == 1 and name.isascii()),
        (-2, "#" in href[:-1] and not PROFILE.search(href)),
    )
    return sum(points for points, shown in signs if shown)


def _words_before(flow: TextFlow, name: str, start: int) -> str:
    """The end of what leads up to the name: on its line, or a "by" in a box of its own."""
    line = flow.pieces[start].line
    own = " ".join(piece.text for piece in flow.pieces[start : start + 2] if piece.line == line)
    earlier = [
        piece.text
        for piece in flow.pieces[max(start - 1, 0) : start]
        if piece.line == line or _ONLY_BY.fullmatch(piece.text.strip())
    ]
    return clean(" ".join([*earlier, own.partition(name)[0]])[-40:])


def _pictured(element: Element) -> Iterator[str]:
    """What the pictures nearby are said to show. An avatar is often described by a name."""
    for around in list(islice(element.iterancestors(), 3))[-1:]:
        yield from (picture.get("alt", "") for picture in islice(around.iter("img"), 3))
