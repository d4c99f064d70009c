"""One post, read from its box by a layout."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import dropwhile, groupby, islice

from autoscrape.forum.reading.addresses import PROFILE, address_of, without_session
from autoscrape.forum.reading.authors import author_in, name_in, profile_of, quoted_names
from autoscrape.forum.reading.flow import FlowPiece, TextFlow, lines, naming
from autoscrape.forum.reading.layout import PostBox, PostLayout, locate, parts, span_of
from autoscrape.forum.reading.prose import is_sentence
from autoscrape.forum.reading.stamps import Stamp, When, stamps
from autoscrape.page import urls
from autoscrape.page.lists.pairs import DIGIT
from autoscrape.page.markup import tag
from autoscrape.page.page import Element

_ACTION = re.compile(r"quot|repl[yi]|report|edit|delet|like|react|share|bookmark|log_?in", re.I)
_PERMALINK = re.compile(r"perma|post ?(?:count|num)|link to|\banchor", re.IGNORECASE)
_BUTTON = re.compile(r"reply|quote|(?:perma)?link", re.IGNORECASE)
_COMMENTS = re.compile(r"\d+ (?:comments?|repl(?:y|ies)|responses?)", re.IGNORECASE)
_DIVIDERS = frozenset("|/·•-()")
_HEAD = 12  # pieces of text at the start of a row, among which its title is
_RULE = re.compile(r"[-_=—–~*]{2,}")
_TITLE = re.compile(r"title|subject|\b(?:topic|thread|discussion|forum|board) (?:link|name)")


@dataclass(frozen=True)
class Value:
    """Something more that a configuration asks for, with its RDF type or language."""

    text: str
    type: str = ""


@dataclass(frozen=True)
class Post:
    text: str
    author: str | None
    author_url: str | None
    when: When | None
    url: str | None
    ending: str = ""  # last lines set apart: a signature, if the author's other posts have them
    mentions: tuple[tuple[str, str], ...] = ()  # names that it quotes or links to, with profiles
    more: dict[str, Value] = field(default_factory=dict)
    parent: int | None = None  # the place on its page of the post that it answers


def identities(posts: Sequence[Post]) -> list[str]:
    """What each post of a page is known by, on whichever page or address it shows up again."""
    seen: Counter[str] = Counter()
    found = []
    for post in posts:
        when = post.when
        lasting = when and (when.exact or (when.date and not when.date.relative and when.text))
        anchor = (post.url or "").partition("#")[2] or post.url
        name = repr((post.author, lasting or "", anchor, post.text))
        seen[name] += 1
        found.append(
            blake2b(f"{seen[name]}{name}".encode(errors="replace"), digest_size=8).hexdigest()
        )
    return found


def read_post(
    flow: TextFlow, box: PostBox, layout: PostLayout, replies: Sequence[PostBox] = ()
) -> Post | None:
    """The `replies` are nested in its box, and perhaps in the element of its text."""
    body = locate(flow, box, layout.body) if layout.body else None
    author = author_in(flow, box, layout.author, body)
    stamp = stamp_in(flow, box, layout, body)
    pieces = _text(flow, box if body is None else [body], author, stamp, replies)
    if not pieces and (author is None or stamp is None):
        return None
    name = name_in(flow, author) if author is not None else ""
    return Post(
        text="\n".join(lines(pieces)),
        author=name or None,
        author_url=profile_of(flow, box, body, author) if name and author is not None else None,
        when=stamp.when if stamp else None,
        url=_permalink(flow, box, body, stamp),
        ending="\n".join(lines(_ending(flow, pieces, body))),
        mentions=_mentions(flow, pieces),
    )


def title_links(flow: TextFlow, box: PostBox, layout: PostLayout) -> Iterator[Element]:
    """Links that could make the box a row of a list: they head it, and lead to another page."""
    author = author_in(flow, box, layout.author, None)
    start, end = flow.extent[box[0]][0], flow.extent[box[-1]][1]
    named_at = end if author is None else flow.extent[author][0]
    name = None if author is None else name_in(flow, author)
    anchors = anchors_of(box)
    dated = stamps(flow.page)
    # Links above the page's own heading are its trail or its tags.
    ahead = range(start, min(end, start + _HEAD))
    start = next((n + 1 for n in reversed(ahead) if _is_page_heading(flow, flow.pieces[n])), start)
    for number in range(start, min(end, start + _HEAD)):
        piece = flow.pieces[number]
        link, stamp = piece.link, dated.get(piece.block)
        if link is None and len(piece.text.strip()) > 80:
            return
        if link is None or (stamp and number in stamp.pieces):
            continue
        # After both name and date, on their line, come the post's own buttons.
        if stamp and named_at in stamp.line and max(named_at, stamp.pieces.start) < number:
            continue
        href, words = link.get("href", ""), flow.text(link)
        is_author = name_in(flow, link) == name
        if (
            len(re.findall(r"[^\W\d]", words[:40])) > 1
            and not href.startswith(("#", "javascript", "mailto"))
            and href.partition("#")[2] not in anchors
            and not (_ACTION.search(naming(link)) or PROFILE.search(href))
            and (
                _is_title(link, piece, is_author=is_author) or (number < named_at and not is_author)
            )
            and not _names_post(href, anchors)
            and not _is_page_heading(flow, piece)
        ):
            yield link


def _is_title(link: Element, piece: FlowPiece, *, is_author: bool) -> bool:
    names = f"{naming(link)} {naming(piece.block)}"
    heading = _TITLE.search(names) or (not is_author and re.fullmatch(r"h\d", tag(piece.block)))
    return bool(heading) and not re.search("user|author|poster|member", names)


def _names_post(href: str, anchors: list[str]) -> bool:
    """A post's subject may link to the post itself, by its number."""
    numbers = set(re.findall(r"\d+", href))
    own = [a for a in anchors if re.search(r"post|msg|message|comment|^p\d", a, re.IGNORECASE)]
    return any(number in numbers for anchor in own for number in re.findall(r"\d+", anchor))


def stamp_in(
    flow: TextFlow, box: PostBox, layout: PostLayout, body: Element | None
) -> Stamp | None:
    if not layout.date:
        return None
    dated = stamps(flow.page)
    block = locate(flow, box, layout.date)
    if block is not None and block in dated:
        return dated[block]
    others = (dated[element] for _, element in parts(flow, box, body) if element in dated)
    return next((stamp for stamp in others if not stamp.aside), None)


def _text(
    flow: TextFlow,
    holders: list[Element],
    author: Element | None,
    stamp: Stamp | None,
    replies: Sequence[PostBox],
) -> list[FlowPiece]:
    """Their words, less signatures, buttons, and the lines that name the author and the date."""
    start, end = flow.extent[holders[0]][0], flow.extent[holders[-1]][1]
    labels = [stamp.pieces] if stamp else []
    labels += [] if author is None else [range(*flow.extent[author])[:6]]
    left_out = {n for box in replies for n in range(*span_of(flow, box))}
    for label in labels:
        if label and start <= label.start < end:
            line = flow.pieces[label.start].line
            near = range(max(start, label.start - 12), min(end, label.start + 12))
            whole = [n for n in near if flow.pieces[n].line == line]
            short = sum(len(flow.pieces[n].text.strip()) for n in whole) < 120
            left_out.update(whole if short else label)
    while len(holders) > 1 and start < end and _is_page_heading(flow, flow.pieces[start]):
        start += 1
    own = [p for n, p in enumerate(flow.pieces[start:end], start) if p.worth and n not in left_out]
    return _without_buttons(own)


def _is_page_heading(flow: TextFlow, piece: FlowPiece) -> bool:
    return piece.block.tag in ("h1", "h2") and piece.text.strip() in flow.page.title


def _without_buttons(pieces: list[FlowPiece]) -> list[FlowPiece]:
    """Less first and last lines of links such as "Reply", and the captions that follow those."""
    own = [list(run) for _, run in groupby(pieces, key=lambda piece: piece.line)]
    for number in reversed(range(len(own))):
        if _are_buttons(own[number]):
            del own[number:]
        elif not all(map(_is_caption, own[number])):
            break
    return [piece for line in dropwhile(_are_buttons, own) for piece in line]


def _is_caption(piece: FlowPiece) -> bool:
    """A few words in an element that the site has named, such as a rating."""
    own = piece.owner is not piece.block and piece.block.tag == "div"
    return own and bool(naming(piece.owner)) and not is_sentence(piece.text)


def _are_buttons(line: list[FlowPiece]) -> bool:
    worded = [piece for piece in line if piece.text.strip() not in _DIVIDERS]
    return bool(worded) and all(map(_is_button, worded))


def _is_button(piece: FlowPiece) -> bool:
    words, link = piece.text.strip(), piece.link
    if link is None:
        return piece.owner.tag == "label"
    named = words.isalpha() and _ACTION.search(naming(link))
    return bool(_BUTTON.fullmatch(words) or named or _COMMENTS.fullmatch(words))


def _ending(flow: TextFlow, pieces: list[FlowPiece], body: Element | None) -> list[FlowPiece]:
    """What follows the last rule, or sits in a box of its own at the end."""
    for number in range(len(pieces) - 2, 0, -1):
        if _RULE.fullmatch(pieces[number].text.strip()):
            return pieces[number:]
    if body is None or not pieces:
        return []
    for child in reversed(flow.children(body)):
        boxed = child.tag == "div" and child.attrib and pieces[-1] in flow.inside(child)
        if child.tag == "hr" or boxed:
            rest = flow.pieces[flow.extent[child][0] : flow.extent[body][1]]
            ending = [piece for piece in rest if piece.worth]
            return ending if len(ending) < len(pieces) else []
    return []


def _mentions(flow: TextFlow, pieces: list[FlowPiece]) -> tuple[tuple[str, str], ...]:
    links = dict.fromkeys(piece.link for piece in pieces if piece.link is not None)
    found = [(name, "") for name in quoted_names(pieces)]
    for link in links:
        name, url = name_in(flow, link), address_of(flow.page, link)
        personal = PROFILE.search(link.get("href", "")) or re.search("mention|user", naming(link))
        local = "//" not in link.get("href", "") or (
            url and flow.page.url and urls.same_site(url, flow.page.url)
        )
        if name and url and personal and local and name.count(" ") < 3:
            found.append((name, url))
    return tuple(found)


def anchors_of(box: PostBox) -> list[str]:
    """The names by which an address can point at the post; an empty anchor may precede it."""
    before = [e for e in islice(box[0].itersiblings(preceding=True), 1) if e.tag == "a"]
    inside = (e for part in (*before, *box) for e in islice(part.iter(), 80))
    names = (
        e.get(key, "") for e in inside for key in (("name", "id") if e.tag == "a" else ("id",))
    )
    return [name for name in names if name and DIGIT.search(name)]


def _permalink(
    flow: TextFlow, box: PostBox, body: Element | None, stamp: Stamp | None
) -> str | None:
    anchors = anchors_of(box)
    own = set(re.findall(r"\d+", anchors[0])) if anchors else set()
    dating = flow.pieces[stamp.pieces.start].link if stamp and stamp.pieces else None
    quoted = set() if body is None else set(body.iter("a"))
    best, most = None, 1.5
    for link in (a for part in box for a in part.iter("a") if a in flow.extent):
        href = link.get("href", "")
        if link in quoted or len(href) < 2 or href.startswith("javascript"):
            continue
        names = f"{naming(link)} {link.get('title', '')} {link.get('rel', '')}"
        score = (
            3 * (href.partition("#")[2] in anchors)
            + 2 * (link is dating)
            + 2 * bool(_PERMALINK.search(names) or re.fullmatch(r"#\d+", flow.text(link)))
            + 0.5 * (href[0] != "#")
            + bool(own.intersection(re.findall(r"\d+", href)))
            - 3 * bool(_ACTION.search(f"{names} {href.rpartition('/')[2][:12]}"))
        )
        if score > most:
            best, most = link, score
    if best is not None:
        return address_of(flow.page, best)
    return f"{without_session(flow.page.url).partition('#')[0]}#{anchors[0]}" if anchors else None
