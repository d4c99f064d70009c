"""Whether a date that is in no post stands by a name and a text, and so may be a post's.

This asks for less than reading a post does, so that it notices what the reading overlooks.
"""

from autoscrape.forum.reading.authors import sure_name
from autoscrape.forum.reading.candidates import listed_rows
from autoscrape.forum.reading.flow import PROMISING, FlowPiece, TextFlow
from autoscrape.forum.reading.layout import PostBounds, PostLayout
from autoscrape.forum.reading.post import title_links
from autoscrape.forum.reading.prose import is_sentence, prose_of
from autoscrape.forum.reading.stamps import Stamp, stamps
from autoscrape.page.furniture import common_ancestor, is_dormant, outwards
from autoscrape.page.page import Element

_TO_NAME, _TO_TEXT = 12, 20  # pieces of text from a post's date to its author and to its text
_LEVELS = 3  # from a date up to the element that holds all three, or from a text to its dialog
_LONG = 40  # letters, for a sentence to be more than a hint in an element that is named as no text
_UNKNOWN = PostLayout(PostBounds(), (), None, None)


def unread_near(flow: TextFlow, stamp: Stamp, room: range) -> tuple[str, Element] | None:
    """The name and the text's block, if it has both. The pieces in `room` are in no post."""
    at, dated = stamp.pieces.start, stamps(flow.page)
    start, end = flow.extent[outwards(stamp.block, _LEVELS)[-1]]
    near = range(max(start, room.start, at - _TO_TEXT), min(end, room.stop, at + _TO_TEXT))
    # What stands above the page's heading is the site's.
    start = max((n for n in near if n < at and flow.pieces[n].block.tag == "h1"), default=0)
    nearest = [flow.pieces[n] for n in sorted(near, key=lambda n: abs(n - at)) if n >= start]
    text = next((p.block for p in nearest if p.block not in dated and _is_text(flow, p)), None)
    if text is None or at in listed_rows(flow.page):
        return None
    names = (sure_name(flow, p.owner if p.link is None else p.link) for p in nearest[:_TO_NAME])
    name = next(filter(None, names), None)
    # A board's row has a description, and the name and date of its last post, but also a title.
    titles = title_links(flow, [common_ancestor([stamp.block, text])], _UNKNOWN)
    return (name, text) if name and all(flow.text(link) == name for link in titles) else None


def _is_text(flow: TextFlow, piece: FlowPiece) -> bool:
    words = piece.text.strip()
    if piece.link is not None or words in flow.page.title or not is_sentence(words):
        return False
    if piece.worth < (1 if len(words) >= _LONG else PROMISING):
        return False
    is_hidden = any(is_dormant(flow.page, e) for e in outwards(piece.owner, _LEVELS))
    return not is_hidden and bool(prose_of(flow.page).written(piece.owner))
