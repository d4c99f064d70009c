"""The trail of links from a forum's entry page down to the page in hand."""

import re
from itertools import pairwise

from autoscrape.forum.reading.addresses import address_of
from autoscrape.forum.reading.flow import TextFlow, flow_of, naming
from autoscrape.page.furniture import outwards
from autoscrape.page.page import Element, Page, once, select

_TRAIL = re.compile(r"crumb|linktree|navigate section|\bnavlinks?\b|\bnavbit|\bpathway|\btrail\b")
_ARROW = re.compile(r"[»›>→/]+|->|::")


@once
def crumbs(page: Page) -> list[Element]:
    """Its links, the highest first: in an element that is named as a trail, or between arrows."""
    flow = flow_of(page)
    named = select(page.tree, "body/descendant::*[@*][descendant::a]")
    for element in named:
        words = f"{naming(element)} {element.get('aria-label', '')} {element.get('itemtype', '')}"
        if element in flow.extent and _TRAIL.search(words.lower()):
            # Where each crumb bears the name, the trail is their parent.
            single = element.tag in ("li", "span") and len(element.findall(".//a")) == 1
            whole = outwards(element, single)[-1]
            links = [a for a in whole.iter("a") if a.get("href") and a in flow.extent]
            if 0 < len(links) <= 12:
                return links
    return _between_arrows(flow)


def pages_above(page: Page) -> dict[str, str]:
    """The crumbs' addresses, with their words."""
    return {url: page.text_of(link) for link in crumbs(page) if (url := address_of(page, link))}


def _between_arrows(flow: TextFlow) -> list[Element]:
    links: list[Element] = []
    for piece, after in pairwise(flow.pieces[:300]):
        arrowed = after.link is None and _ARROW.match(after.text.strip())
        if piece.link is not None and not piece.text.strip().isdigit() and (arrowed or links):
            links.append(piece.link)
            if not arrowed:
                break
        elif links and not _ARROW.match(piece.text.strip()):
            break
    return list(dict.fromkeys(links))
