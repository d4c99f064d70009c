"""What a field is called: by its markup, or else by the words that stand beside it."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, takewhile

from autoscrape.page.controls import input_type
from autoscrape.page.page import BLOCKS, HIDDEN, Element, Page, once, select
from autoscrape.text.words import clean

FIELD_TAGS = ("input", "select", "textarea")
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6", "legend", "caption")
_WORDLESS = frozenset((*FIELD_TAGS, "button", "script", "style", "template", "datalist", "head"))
_LINE_ENDS = frozenset(("br", "tr", "li", "p", "dd", "fieldset", "hr"))
_FIELD_ROLES = frozenset(("combobox", "listbox", "textbox", "searchbox"))
# Every look around a field is this short, so that a page of thousands takes linear time.
_REACH = 120
_LONGEST_LABEL = 120


def declared(page: Page, element: Element) -> list[str]:
    """The names that the markup ties to a field, best first."""
    names = [_words_in(label) for label in label_elements(page, element)]
    names += [_referred(page, element, "aria-labelledby"), clean(element.get("aria-label", ""))]
    return [name for name in names if name]


def hints(element: Element) -> list[str]:
    """What a field says of itself, in grey or in a tooltip."""
    keys = ("placeholder", "aria-placeholder", "data-placeholder", "title")
    return [hint for key in keys if (hint := clean(element.get(key, "")))]


def description(page: Page, element: Element) -> str:
    return _referred(page, element, "aria-describedby")


def label_elements(page: Page, element: Element) -> list[Element]:
    key = element.get("id", "")
    labels = _labels_by_target(page).get(key, [])
    namesakes = _by_id(page).get(key, {}) if len(labels) > 1 else {}
    if len(namesakes) > 1 and len(labels) == len(namesakes):
        # Frames, and boxes repeated in header and footer, use one id several times.
        labels = [labels[namesakes[element]]]
    wrapper = next(element.iterancestors("label"), None)
    if wrapper is not None and wrapper.get("for", "") not in _by_id(page):
        return [*labels[:3], wrapper]
    return labels[:3]


def before(page: Page, element: Element) -> str:
    """The words that lead up to a field: to its left, or over its column."""
    return _column_heading(page, element) or _phrase(page, element, backwards=True)


def after(page: Page, element: Element) -> str:
    """The words that follow a field on its line or in its row."""
    return _phrase(page, element, backwards=False)


def floating(element: Element) -> str:
    """A label that follows its field in their own wrapper, to be drawn over it."""
    label, wrapper = element.getnext(), element.getparent()
    if label is None or wrapper is None or label.tag != "label" or label.get("for"):
        return ""
    return _words_in(label) if _field_count(wrapper) == 1 else ""


def lead_in(element: Element, fields: int) -> str:
    """The first words in a small wrapper with this many fields: a label above a hint, for one
    field, or the words that start a row of two or three.
    """
    for wrapper in islice(element.iterancestors(), 3):
        if wrapper.tag in ("form", "body") or _field_count(wrapper) > fields:
            break
        if fields > 1 and _field_count(wrapper) == 1:
            continue
        parts = islice(_contents(wrapper, backwards=False), _REACH)
        leading = takewhile(lambda part: isinstance(part, str) or not _is_field(part), parts)
        texts = (clean(part) for part in leading if isinstance(part, str))
        if first := next((text for text in texts if any(map(str.isalnum, text))), ""):
            return first if len(first) <= _LONGEST_LABEL else ""
    return ""


def group_name(page: Page, element: Element) -> str:
    """The name of the fieldset or announced group that a field is in."""
    for group in islice(element.iterancestors(), 12):
        if group.get("role") in ("group", "radiogroup") and (names := declared(page, group)):
            return names[0]
        if group.tag == "fieldset":
            legends = (child for child in islice(group, 3) if child.tag == "legend")
            return next(map(_words_in, legends), "")
    return ""


def heading_before(page: Page, element: Element) -> str:
    """The nearest heading above, unless another form stands between."""
    for part in islice(_around(element, backwards=True), 4 * _REACH):
        if isinstance(part, str):
            continue
        if part.tag == "legend" and part.getparent() not in [*element.iterancestors("fieldset")]:
            continue
        if part.tag == "form" and part not in element.iterancestors("form"):
            break
        if (part.tag in HEADINGS or part.get("role") == "heading") and page.visible(part):
            return _words_in(part)
    return ""


def _phrase(page: Page, element: Element, backwards: bool) -> str:
    """The nearest run of words on one side, if no other field comes first."""
    pieces: list[str] = []
    worded = False
    own = {element, *islice(element.iterancestors(), 6)}
    for part in islice(_around(element, backwards), _REACH):
        if isinstance(part, str):
            pieces.append(part)
            worded = worded or any(map(str.isalnum, part))
        elif (
            part.tag == "form"
            or (worded and (part.tag in BLOCKS or part.tag == "label"))
            or (
                not backwards
                and (part.tag in _LINE_ENDS or (part.tag == "div" and _ends_row(part, own)))
            )
        ):
            break
        elif part in own or HIDDEN in part.attrib:
            continue
        elif _is_field(part) or part.tag == "button" or _names_another(page, part, element):
            break
        elif part.tag == "img" and not worded and (alt := part.get("alt", "").strip()):
            pieces.append(alt)
    phrase = clean("".join(reversed(pieces) if backwards else pieces))
    is_prose = backwards and len(phrase) > _LONGEST_LABEL
    return phrase if any(map(str.isalnum, phrase)) and not is_prose else ""


def _ends_row(block: Element, own: set[Element]) -> bool:
    """Whether a field's wrapper is a row with words of its own, and not a cell beside them."""
    return block in own and _has_words(block)


def _names_another(page: Page, label: Element, element: Element) -> bool:
    if label.tag != "label":
        return False
    target = next(iter(_by_id(page).get(label.get("for", ""), ())), None)
    if target is None:
        return _field_count(label) > 0
    return target is not element and _is_field(target) and HIDDEN not in target.attrib


def _column_heading(page: Page, element: Element) -> str:
    """Where a row holds only fields and the row above only words, each column is a pair."""
    cell = element
    for row in islice(element.iterancestors(), 4):
        cells = list(islice(row, 30))
        if cell not in cells or _has_words(cell):
            break
        above = row.getprevious()
        if above is None and row.tag == "tr":
            above = next(iter(select(row, "../preceding-sibling::thead[1]/tr[last()]")), None)
        if above is not None and len(cells) > 1 and not _has_words(row):
            headings = list(islice(above, 30))
            in_columns = row.tag == "tr" or all(each.tag in BLOCKS for each in (*cells, *headings))
            if in_columns and len(headings) > cells.index(cell) and not _field_count(above):
                return page.text_of(headings[cells.index(cell)])
        cell = row
    return ""


def _is_field(element: Element) -> bool:
    if element.tag in FIELD_TAGS:
        return input_type(element) != "hidden"
    return element.get("role") in _FIELD_ROLES


def _field_count(element: Element) -> int:
    return sum(map(_is_field, islice(element.iter(), _REACH)))


def _has_words(element: Element) -> bool:
    parts = islice(_inside(element, backwards=False), _REACH)
    return any(isinstance(part, str) and any(map(str.isalnum, part)) for part in parts)


def _words_in(label: Element) -> str:
    """A label's own words, without those of a field inside it; failing that, its picture's."""
    if next(iter(label), None) is None:
        text = clean(label.text or "")
    else:
        parts = islice(_contents(label, backwards=False), _REACH)
        text = clean("".join(p if isinstance(p, str) else " " * (p.tag in BLOCKS) for p in parts))
    if any(map(str.isalnum, text)):
        return text
    pictures = (part for part in islice(label.iter(), _REACH) if part.tag not in FIELD_TAGS)
    names = (part.get(key, "") for part in pictures for key in ("alt", "aria-label", "title"))
    return clean(next(filter(None, names), text))


def _referred(page: Page, element: Element, attribute: str) -> str:
    targets = (
        next(iter(_by_id(page).get(key, ())), None) for key in element.get(attribute, "").split()
    )
    # A fake select often names its own current value as its label.
    outside = (t for t in targets if t is not None and element not in (t, *t.iterancestors()))
    return clean(" ".join(map(_words_in, outside)))


def _around(element: Element, backwards: bool) -> Iterator[str | Element]:
    """Text, and the edges of elements, in the order met when reading away from `element`."""
    node: Element | None = element
    while node is not None:
        parent = node.getparent()
        if not backwards:
            yield node.tail or ""
        for sibling in node.itersiblings(preceding=backwards):
            yield from _with_tail(sibling, backwards)
        if parent is not None:
            if backwards:
                yield parent.text or ""
            yield parent
        node = parent


def _with_tail(element: Element, backwards: bool) -> Iterator[str | Element]:
    if backwards:
        yield element.tail or ""
    yield element
    yield from _inside(element, backwards)
    yield element
    if not backwards:
        yield element.tail or ""


def _inside(element: Element, backwards: bool) -> Iterator[str | Element]:
    speaks = element.tag not in _WORDLESS and element.get("role") not in _FIELD_ROLES
    if speaks and HIDDEN not in element.attrib:
        yield from _contents(element, backwards)


def _contents(element: Element, backwards: bool) -> Iterator[str | Element]:
    if not backwards:
        yield element.text or ""
    for child in element.iterchildren(reversed=backwards):
        yield from _with_tail(child, backwards)
    if backwards:
        yield element.text or ""


@once
def _labels_by_target(page: Page) -> dict[str, list[Element]]:
    labels = defaultdict(list)
    for label in page.tree.iter("label"):
        if target := label.get("for"):
            labels[target].append(label)
    return dict(labels)


@once
def _by_id(page: Page) -> dict[str, dict[Element, int]]:
    """For each id, the elements that bear it, and their order."""
    bearers: dict[str, dict[Element, int]] = defaultdict(dict)
    for element in select(page.tree, "descendant::*[@id != '']"):
        same = bearers[element.get("id", "")]
        same[element] = len(same)
    return dict(bearers)
