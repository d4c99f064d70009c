"""Where a rule can find the label of a value. A label outlasts any change in position."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from autoscrape.lazy import lazy
from autoscrape.page.lists.labels import (
    PREFIX,
    Cue,
    bare,
    cue_of,
    is_among_bold,
    is_colon,
    row_of_labels_above,
)
from autoscrape.page.markup import tag
from autoscrape.page.page import BLOCKS, Element
from autoscrape.templates.builder.view import Scope, lineage, position, start_of, text_of
from autoscrape.text.words import clean, collapse

_BOLD = ("b", "strong")
_REACH = 3  # how many levels above a value its label may stand


@dataclass(frozen=True)
class Label:
    text: str
    level: int  # of the element that it announces: 0 for the value, 1 for its parent
    element: Element | None = None  # the sibling before that one; else it is inside that one

    @property
    def firm(self) -> bool:
        """Whether the markup says that it is a label, so that it is unlikely to be a value."""
        if self.element is None:
            return True
        return (
            cue_of(self.element) >= Cue.MARKED
            or self.has_colon
            or self.element.tag in ("tr", "th", "td")
        )

    @property
    def has_colon(self) -> bool:
        return self.element is None or ":" in self.text or cue_of(self.element) == Cue.COLON


class Labels:
    """Tells labels from values that merely come first, in these records."""

    def __init__(self, scopes: Sequence[Scope], listed: bool) -> None:
        self.values: set[Element] = set()  # known to be data, whatever they look like
        self._listed = listed
        self._roots = tuple(scope[0] for scope in scopes)
        self._before: dict[Element, Element | None] = {}
        texts = (
            {text_of(e) for root in scope for e in root.iter(*_BOLD) if _has_twin(e)}
            for scope in (scopes if listed else ())
        )
        self._bold = Counter(text for found in texts for text in found)
        self._often = max(2, len(scopes) // 3)

    def of(self, element: Element, scope: Scope, own: str = "") -> Label | None:
        """`own` is a label to look for inside the element instead, as in "Status: Active"."""
        if own:
            return Label(own, 0) if carries(element, own) else None
        for level, step in enumerate(lineage(element, scope)[:_REACH]):
            if step in scope and len(scope) == 1:
                break
            if not self._listed and (above := row_of_labels_above(step)) is not None:
                return Label(text_of(above), level + 1, above)
            if (label := self.before(step)) is not None:
                return Label(text_of(label), level, label)
            parent = step.getparent()
            if parent is None or step in scope or not _opens(parent, step):
                break
            if (lead := collapse(parent.text or "")).strip():
                return Label(lead, level + 1) if PREFIX.fullmatch(lead.strip()) else None
        return None

    def before(self, element: Element) -> Element | None:
        if element not in self._before:
            label = _previous(element)
            announces = label is not None and self._announces(label)
            self._before[element] = label if announces else None
        return self._before[element]

    def _announces(self, label: Element) -> bool:
        if (label.tail or "").strip(" :\n\t\r\xa0") or not self.values.isdisjoint(label.iter()):
            return False
        cue = cue_of(label)
        if cue and not self._listed and self._takes_turns(label):
            return False
        if cue >= Cue.MARKED:
            return True
        if self._listed:
            return bool(cue) and self._bold[start_of(label)] >= self._often
        return cue == Cue.PLAIN or (cue == Cue.BOLD and is_among_bold(label))

    def _takes_turns(self, label: Element) -> bool:
        """Whether other pages have other words in its place, as a status such as "Expired" does.

        A true label may be missing too, but then the one that moves up is on both pages.
        """
        text, line = start_of(label), lineage(label, self._roots)
        own = [texts for texts in self._texts.values() if text in texts]
        route = [position(step) - 1 for step in reversed(line[:-1])]
        turns = []
        for there in (root for root, texts in self._texts.items() if text not in texts):
            for place in route:
                there = there[place] if place < len(there) else there
            other = start_of(there)
            if there.tag == label.tag and other:
                turns.append(not any(other in texts for texts in own))
        return sum(turns) > len(turns) / 2

    @lazy
    def _texts(self) -> dict[Element, set[str]]:
        """The short texts on each page."""
        roots = self._roots if len(self._roots) > 1 else ()
        return {root: {start_of(e) for e in root.iter() if _is_small(e)} for root in roots}


def _is_small(element: Element) -> bool:
    return len(element) < 3 and not any(len(inner) for child in element for inner in child)


def pieces_of(element: Element) -> dict[str | int, str]:
    """Its text by label; and before the first label, by line."""
    lines = [element.text or ""]
    for child in element:
        text = "" if child.tag in ("script", "style") else text_of(child)
        colon = ":" * (child.tail or "").lstrip().startswith(":")
        if child.tag == "br" or PREFIX.fullmatch(clean(text + colon)):
            lines.append("")
        lines[-1] += (f" {text} " if child.tag in BLOCKS else text) + (child.tail or "")
    pieces: dict[str | int, str] = {}
    key: str | int = 0
    for number, line in enumerate(filter(None, map(clean, lines))):
        if label := PREFIX.match(line):
            key, line = bare(label[0]), line[label.end() :]
        elif isinstance(key, int):
            key = number
        pieces[key] = f"{pieces.get(key, '')} {line}".strip()
    return pieces


def label_before(element: Element) -> str:
    """The words just before it in its parent's text, as in `Name: <b>Ada</b>`."""
    before = element.getprevious()
    if before is None:
        return bare(lineage(element)[1].text or "")
    return bare(before.tail or "") or bare(text_of(before))


def carries(element: Element, label: str) -> bool:
    texts = (element.text, *(child.tail for child in element))
    starts = (PREFIX.match(clean(text)) for text in texts if text)
    in_text = any(start and bare(start[0]) == label for start in starts)
    return in_text or label_inside(element, label) is not None


def label_inside(element: Element, label: str) -> Element | None:
    small = (child for child in element if len(child) < 2 and not (len(child) and len(child[0])))
    return next((child for child in small if bare(text_of(child)) == label), None)


def _has_twin(element: Element) -> bool:
    """Whether another element of its tag is near. A lone bold text is a title, not a label."""
    around = lineage(element)[:3][-1]
    return any(other is not element for other in around.iter(tag(element)))


def _previous(element: Element) -> Element | None:
    """The sibling before it, past line breaks, spacers and a lone colon."""
    for count, sibling in enumerate(element.itersiblings(preceding=True)):
        blank = len(sibling) < 2 and sibling.tag != element.tag and not start_of(sibling).strip()
        if not (blank or is_colon(sibling)) or (sibling.tail or "").strip() or count > 2:
            return sibling
    return None


def _opens(parent: Element, child: Element) -> bool:
    return parent[0] is child
