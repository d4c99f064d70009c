"""Which of a form's buttons sends it."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice, takewhile

from autoscrape.page.controls import Control
from autoscrape.page.forms import native
from autoscrape.page.forms.button_words import LOG_IN, SEARCH, UNDO, is_aside, sends, undoes
from autoscrape.page.forms.fields import Field
from autoscrape.page.forms.form import Form, buttons_outside, margin_of, owner_of
from autoscrape.page.page import Element, Page, once
from autoscrape.text.vocabulary import bare_words

_MOST_NAMESAKES = 4  # more buttons of one name than this belong to the rows of a list
_NEARBY = 80  # elements; a widget between a field and its button may take dozens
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
def _sequence(page: Page) -> list[Element]:
    return [element for element in page.tree.iter() if element.tag != "option"]


@once
def _order(page: Page) -> dict[Element, int]:
    return {element: place for place, element in enumerate(_sequence(page))}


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
    # A button in words of its own, such as "Fetch permits", counts if it has no rival.
    others = [button for button in usable if _stands_out(form, button)]
    return others if len({words_on(button) for button in others}) == 1 else []


def _senders_outside(form: Form) -> list[Control]:
    """A script may send a form from a button that stands just after it."""
    outside = buttons_outside(form.page)
    if not (outside and form.fields):
        return []
    start = _order(form.page)[form.fields[-1].element]
    near = (outside.get(element) for element in _sequence(form.page)[start : start + _NEARBY])
    return [b for b in near if b and sends(words_on(b)) and _may_send(form, b)]


def _may_send(form: Form, button: Control) -> bool:
    element, words = button.element, words_on(button)
    if native.control_type(element) == "reset" or undoes(words) or words.isdecimal():
        return False
    if element.get("role") == "tab" or element.get("aria-haspopup", "false") != "false":
        return False
    if form.fields and next(element.iterancestors("table"), None) in _result_tables(form.page):
        return False
    return owner_of(button) is form.element or _is_beside_fields(form, element)


def _is_beside_fields(form: Form, button: Element) -> bool:
    """With no <form> to tie them, a button is a field's only if nothing much stands between."""
    place, sequence = _order(form.page)[button], _sequence(form.page)
    behind = reversed(sequence[max(place - _NEARBY, 0) : place])
    between = takewhile(lambda element: element not in _result_tables(form.page), behind)
    near = (*between, *sequence[place : place + _NEARBY // 10])
    fields = (element for element in near if element in form.parts)
    return any(margin_of(field) is margin_of(button) for field in fields)


@once
def _result_tables(page: Page) -> frozenset[Element]:
    """Tables with headers and no fields, whose buttons open or sort their rows."""
    headed = {next(cell.iterancestors("table"), cell) for cell in page.tree.iter("th")}
    return frozenset(t for t in headed if next(t.iter("input", "select", "textarea"), None) is None)


def _stands_out(form: Form, button: Control) -> bool:
    element = button.element
    pressed = element.tag in ("button", "input") or "onclick" in element.attrib
    worded = bool(bare_words(button.name)) and not _is_side_job(button)
    return _is_native(form, button) or (
        pressed and worded and "aria-expanded" not in element.attrib
    )
