"""Which of a form's buttons sends it."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice

from autoscrape.page import native
from autoscrape.page.button_words import LOG_IN, SEARCH, UNDO, is_aside, sends
from autoscrape.page.controls import Control
from autoscrape.page.fields import Field
from autoscrape.page.forms import Form, buttons_outside, common_ancestor, margin_of
from autoscrape.page.page import Element, Page, once
from autoscrape.page.vocabulary import bare_words

_MOST_NAMESAKES = 4  # more buttons of one name than this belong to the rows of a list
_LINKS_OF_A_PAGE = 15
_ARROWS = set("<>«»‹›←→|.… ×✕x+-")


def obvious_button(form: Form, filled: Sequence[Field] = ()) -> Control | None:
    """The button that a person would press after filling these fields."""
    return best_placed(form, _senders(form, filled) or _senders_outside(form), filled)


def best_placed(form: Form, buttons: list[Control], filled: Sequence[Field]) -> Control | None:
    """One <form> may wrap a whole page, with a button for each box in it."""
    if len(buttons) < 2:
        return next(iter(buttons), None)
    fields = filled or fields_in_play(form)
    last = fields[-1].element if fields else form.element
    order = _order(form.page)
    heights = {ancestor: n for n, ancestor in enumerate(last.iterancestors())}
    typed_in = [f.element for f in form.fields if f.kind in ("text", "password")]
    boxes = {ancestor for element in typed_in for ancestor in element.iterancestors()}

    def fit(button: Control) -> tuple[int, ...]:
        element = button.element
        follows = order[element] > order[last]
        box = next((e for e in element.iterancestors() if e in boxes or e in heights), None)
        in_another_box = margin_of(element) is not margin_of(last) or not (
            follows or box in heights
        )
        words = words_on(button)
        return (
            not in_another_box,
            not is_aside(words),
            sends(words),
            native.submits(element),
            -next(heights[e] for e in element.iterancestors() if e in heights),
            follows,
            bool(SEARCH.find(words)),
            -abs(order[element] - order[last]),
        )

    return max(buttons, key=fit)


def fields_in_play(form: Form, filled: Sequence[Field] = ()) -> list[Field]:
    """Of a form that holds several boxes, those with the `filled` fields, or else the main one."""
    boxes = _boxes(form)
    if len(boxes) < 2:
        return form.fields
    wanted = {field.element for field in filled}
    used = [box for box in boxes if any(field.element in wanted for field in box)]
    return [field for box in used for field in box] or max(reversed(boxes), key=_prominence)


def wraps_page(form: Form) -> bool:
    """Whether one <form> stands around a whole page, as in ASP.NET, and not around one task."""
    if next(form.element.iter("header", "nav", "main", "footer"), None) is not None:
        return True
    if any(each.get("name") == "__VIEWSTATE" for each in islice(form.element.iter("input"), 20)):
        return True
    return next(islice(form.element.iter("a"), _LINKS_OF_A_PAGE, None), None) is not None


def _boxes(form: Form) -> list[list[Field]]:
    """The runs of fields that each end in a button of their own."""
    if len(form.fields) < 2 or len(form.buttons) < 2:
        return [form.fields]
    ends = [b for b in form.buttons if _may_send(form, b) and _is_sender(form, b)]
    if not wraps_page(form):
        has_password = any(field.kind == "password" for field in form.fields)
        ends = [button for button in ends if has_password and LOG_IN.find(words_on(button))]
    if not ends:
        return [form.fields]
    order = _order(form.page)
    places = [order[button.element] for button in ends]
    boxes: dict[object, list[Field]] = defaultdict(list)
    for field in form.fields:
        boxes[bisect(places, order[field.element]), margin_of(field.element)].append(field)
    return list(boxes.values())


def _prominence(box: list[Field]) -> tuple[bool, float]:
    """A log-in box counts as one field, and a newsletter box or a lone switch as less."""
    if any(field.kind == "password" for field in box) and len(box) <= 3:
        size = 1.0
    else:
        minor = (f.kind == "checkbox" or "mail" in f"{f.name} {f.label}".lower() for f in box[:20])
        size = sum(0.4 if is_minor else 1 for is_minor in minor)
    return margin_of(box[0].element) is None, size


@once
def _order(page: Page) -> dict[Element, int]:
    return {element: place for place, element in enumerate(page.tree.iter())}


def _is_sender(form: Form, button: Control) -> bool:
    return sends(words_on(button)) or (_is_native(form, button) and not _is_side_job(button))


def _is_native(form: Form, button: Control) -> bool:
    return form.element.tag == "form" and native.submits(button.element)


def _is_side_job(button: Control) -> bool:
    words = words_on(button)
    return is_aside(words) or (not words and bool(button.text) and set(button.text) <= _ARROWS)


def words_on(button: Control) -> str:
    """What a button says; for a bare icon, what its markup calls it."""
    if said := next((words for name in button.names if (words := bare_words(name[:80]))), ""):
        return said
    parts = islice(button.element.iter(), 6)
    keys = ("name", "id", "class", "src", "data-icon")
    marks = bare_words(
        " ".join(e.get(key, "").rpartition("/")[2][:80] for e in parts for key in keys)
    )
    telling = UNDO.find(marks) or SEARCH.find(marks)
    named = (word for word in marks.split() if is_aside(word) or sends(word))
    return telling or next(named, "")


def _senders(form: Form, filled: Sequence[Field]) -> list[Control]:
    fields = filled or fields_in_play(form)
    logs_in = any(field.kind == "password" for field in fields)
    has_login_box = not logs_in and any(field.kind == "password" for field in form.fields)
    names = Counter(map(words_on, form.buttons))
    usable = [
        button
        for button in form.buttons
        if names[words_on(button)] <= _MOST_NAMESAKES or SEARCH.starts(words_on(button))
        if not (has_login_box and LOG_IN.find(words_on(button))) and _may_send(form, button)
    ]
    if senders := [button for button in usable if _is_sender(form, button)]:
        return senders
    # A button in words of its own, such as "Fetch permits", counts if it is alone and close by.
    holder = form.region
    if form.element.tag != "form":
        near = common_ancestor(field.element for field in fields)
        holder = next(near.iterancestors(), near)
    close = [b for b in usable if _stands_out(form, b) and holder in b.element.iterancestors()]
    return close if len(close) == 1 else []


def _senders_outside(form: Form) -> list[Control]:
    around = set(islice(form.region.iterancestors(), 2))
    return [
        button
        for button in buttons_outside(form.page)
        if around.intersection(islice(button.element.iterancestors(), 3))
        and margin_of(button.element) is margin_of(form.element)
        and sends(words_on(button))
        and _may_send(form, button)
    ]


def _may_send(form: Form, button: Control) -> bool:
    element, words = button.element, words_on(button)
    if native.control_type(element) == "reset" or UNDO.find(words) or words.isdecimal():
        return False
    if element.get("role") == "tab" or element.get("aria-haspopup", "false") != "false":
        return False
    if form.element.tag != "form" and margin_of(element) is not margin_of(form.fields[0].element):
        return False
    return not _is_in_results(form, element)


def _is_in_results(form: Form, element: Element) -> bool:
    table = next(element.iterancestors("table"), None)
    if table is None or next(table.iter("th"), None) is None:
        return False
    return bool(form.fields) and next(table.iter("input", "select", "textarea"), None) is None


def _stands_out(form: Form, button: Control) -> bool:
    element = button.element
    pressed = element.tag in ("button", "input") or "onclick" in element.attrib
    worded = bool(bare_words(button.name)) and not _is_side_job(button)
    return _is_native(form, button) or (
        pressed and worded and "aria-expanded" not in element.attrib
    )
