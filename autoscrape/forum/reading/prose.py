"""How much of an element is somebody's writing, and not links, labels, counts or signatures."""

import re
from collections import Counter
from itertools import accumulate

from autoscrape.forum.reading.flow import LETTER, PROMISING, TextFlow, flow_of
from autoscrape.forum.reading.stamps import stamps
from autoscrape.page.page import Element, Page, once

_COUNT = re.compile(r"\W*(?:[^\W\d]+\W+){0,2}\d[\d\W]*[kKM]?(?:\W+[^\W\d]+)?[^\w.!?]*")
_SENTENCE = re.compile(r"[.!?…](?:\s|$)|[。！？]|(?:[^\s,]+ ){5}|\w{25}")
_LABEL_LINE, _LONGEST_LABEL = 120, 30  # letters
_LINK, _LABEL = 0.2, 0.05


class Prose:
    def __init__(self, page: Page) -> None:
        flow = flow_of(page)
        self._extent = flow.extent
        texts = [piece.text.strip() for piece in flow.pieces]
        seen = Counter(texts)
        firsts = {text: number for number, text in reversed(list(enumerate(texts)))}
        dating = {
            number
            for stamp in stamps(page).values()
            if sum(len(texts[number]) for number in stamp.line) < _LABEL_LINE
            for number in stamp.line
        }
        weights, written = [], []
        for number, (piece, text) in enumerate(zip(flow.pieces, texts, strict=True)):
            # Two posts may well say the same, so a repeat counts where its element promises text.
            repeated = seen[text] > 1 and (piece.worth < PROMISING or seen[text] > 3)
            # A sentence is no less its author's for being quoted later.
            original = firsts[text] == number and len(text) > _LONGEST_LABEL and is_sentence(text)
            label = number in dating or (repeated and not original)
            label = label or (len(text) < _LONGEST_LABEL and bool(_COUNT.fullmatch(text)))
            label = label or piece.block.tag in ("th", "dt", "caption") or _joins(flow, number)
            share = _LABEL if label else 1 if piece.link is None else _LINK
            weights.append(len(text) * piece.worth * share)
            own = share == 1 and piece.worth and LETTER.search(text)
            written.append(len(text) if own else 0)
        self._weights, self._written = ([0, *accumulate(each)] for each in (weights, written))

    def weight(self, element: Element) -> float:
        """Its letters, each by the likelihood that it belongs to the text of a post."""
        start, end = self._extent[element]
        return max(self._weights[end] - self._weights[start], 0.0)

    def written(self, element: Element) -> float:
        """The letters that can be nothing else."""
        start, end = self._extent[element]
        return self._written[end] - self._written[start]


def has_sentence(flow: TextFlow, element: Element) -> bool:
    """Whether some of its words are more than a label, a link or the page's title."""
    own = (piece.text.strip() for piece in flow.inside(element) if piece.link is None)
    return any(is_sentence(text) for text in own if text not in flow.page.title)


def is_sentence(text: str) -> bool:
    return bool(_SENTENCE.search(text.strip()))


def _joins(flow: TextFlow, number: int) -> bool:
    """A word such as "by" or "in" that only leads up to a link."""
    piece, following = flow.pieces[number], flow.pieces[number + 1 : number + 2]
    linked = any(other.line == piece.line and other.link is not None for other in following)
    return linked and piece.link is None and len(piece.text.strip()) < 12


prose_of = once(Prose)
