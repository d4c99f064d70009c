"""Find forms, fields, options and buttons by the words that a person sees.

An exact match beats a partial one. A real tie is an error that lists the candidates, and a miss
is an error that lists what was there.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from autoscrape.errors import Ambiguous, NotOnPage, UsageError
from autoscrape.page.controls import Control, controls
from autoscrape.page.forms import native
from autoscrape.page.forms.buttons import best_placed, obvious_button
from autoscrape.page.forms.dates import is_date
from autoscrape.page.forms.fields import Field, Option
from autoscrape.page.forms.form import Form, forms, margin_of
from autoscrape.page.forms.purpose import purpose
from autoscrape.page.page import Element, Page
from autoscrape.text.matching import Closeness, Typed, best
from autoscrape.text.messages import quoted
from autoscrape.text.words import clean, fold

_LARGEST_CAPTION = 20  # elements
_TRUE = ("true", "yes", "y", "1", "on", "x", "checked")
_FALSE = ("false", "no", "n", "0", "off", "", "unchecked")


def find_form(page: Page, match: str | None, labels: Sequence[str] = ()) -> Form:
    """The visible form with this text and these fields; given neither, the one that searches."""
    shown = [form for form in forms(page) if form.visible]
    if not shown:
        raise NotOnPage(
            f"There is no form {_at(page)}. If one opens after a click, name that with --first; "
            "--form-match follows links to one, and only a browser sees one that a script draws."
        )
    found = shown
    if match:
        found = [form for form in shown if _text_match(form, match)]
        if not found:
            raise NotOnPage(
                f'No form has the text "{match}" {_at(page)}.\n'
                f"Its forms are {_listed(shown)}. Give --form-match some words from one of them."
            )
    if labels:
        found = _with_fields(found, labels)
    if match:
        found = best(found, lambda form: _text_match(form, match))
    elif not labels and not (found := [form for form in shown if purpose(form) == "search"]):
        raise NotOnPage(
            f"No form {_at(page)} looks like a search.\n"
            f"Its forms are {_listed(shown)}. Name one with --form-match."
        )
    if len(found) > 1:
        found = best(found, _prominence)
    if len({_outline(form) for form in found}) > 1:
        raise Ambiguous(
            f"{len(found)} forms {_at(page)} fit equally well: {_listed(found)}.\n"
            "Give --form-match some words that only one of them has."
        )
    return found[0]


def find_field(form: Form, label: str, by_index: bool = False) -> Field:
    """The field with this label, or at this place of `--input`, such as "i:0"."""
    if by_index:
        return _field_at(form, label)
    _, found = _best_fields(form, Typed(label))
    if not found:
        raise NotOnPage(
            f'No field labelled "{label}" in {_named(form)}.\n'
            f"Its fields are {quoted(field.label or field.index for field in form.fields)}. "
            "Use one of those labels."
        )
    found = best(found, lambda field: (not field.disabled, margin_of(field.element) is None))
    if len(found) > 1:
        raise Ambiguous(
            f'"{label}" fits {len(found)} fields in {_named(form)}: '
            f"{quoted(_distinct_label(field, found[:20]) for field in found[:20])}.\n"
            "Use one of those labels."
        )
    return found[0]


def find_option(field: Field, text: str) -> Option:
    """The option that shows this text, or failing that, sends it."""
    options, typed = field.options, Typed(text)
    found = (
        [option for option in options if option.text == clean(text)]
        or typed.best(options, lambda option: [option.text], Closeness.SAME_LETTERS)
        or [option for option in options if fold(option.value) == fold(text)]
        # "Active" must never settle for "Inactive".
        or typed.best(options, lambda option: [option.text], Closeness.START_OF_A_WORD)
    )
    usable = [option for option in found if not option.disabled]
    if not usable:
        fault = f'The option "{found[0].text}" is disabled' if found else f'No option "{text}"'
        offered = quoted((option.text for option in options if not option.disabled), most=60)
        raise NotOnPage(
            f'{fault} in the field "{field.label}" {_at(field.page)}.\n'
            f"Its options are {offered}. Use one of those."
        )
    if len({option.value for option in usable}) > 1:
        alike = len({option.text for option in usable}) < len(usable)
        names = quoted(option.value if alike else option.text for option in usable)
        raise Ambiguous(
            f'"{text}" fits {len(usable)} options of the field "{field.label}": {names}.\n'
            f"Use one of those{' values' * alike} in full."
        )
    return usable[0]


def find_control(page: Page, text: str) -> Control:
    """What a `click:` step presses."""
    shown = [control for control in controls(page) if control.visible]
    found = (
        _named_controls(shown, text, Closeness.SAME_LETTERS)
        or _boxes(page, text, Closeness.SAME_LETTERS)
        or _named_controls(shown, text, Closeness.START_OF_A_WORD)
        or _boxes(page, text, Closeness.WHOLE_WORDS)
        or _plain_elements(page, text)
    )
    if not found:
        raise NotOnPage(
            f'Nothing to click says "{text}" {_at(page)}.\n'
            f"Its links and buttons are {quoted((c.name for c in shown if c.name), most=40)}. "
            "Use one of those."
        )
    found = best(found, lambda control: (not control.disabled, _submits_a_form(control)))
    if len({_effect(control) for control in found}) > 1:
        found = best(found, lambda control: margin_of(control.element) is None)
    if len({_effect(control) for control in found}) > 1:
        names = (f"{c.name} ({c.href})" if c.url else c.name or text for c in found)
        raise Ambiguous(
            f'"{text}" fits {len(found)} things to click {_at(page)}: {quoted(names)}.\n'
            "Use words that only one of them has, or start from the address that it leads to."
        )
    return found[0]


def submit_button(
    form: Form, text: str | None = None, filled: Sequence[Field] = ()
) -> Control | None:
    """The button that says `text`, or else the one that sends the `filled` fields, if any does."""
    if not text:
        return obvious_button(form, filled)
    own = {button.element for button in form.buttons}
    others = [c for c in controls(form.page) if c.visible and c.element not in own]
    unowned = [c for c in others if native.owners(form.page).get(c.element) is None]
    found = _named_controls(form.buttons, text, Closeness.START_OF_A_WORD) or _named_controls(
        unowned, text, Closeness.START_OF_A_WORD
    )
    if not found:
        raise NotOnPage(
            f'No button says "{text}" in {_named(form)}.\n'
            f"Its buttons are {quoted(button.name for button in form.buttons if button.name)}. "
            "Give --submit one of those."
        )
    if len({fold(button.name) for button in found}) > 1:
        raise Ambiguous(
            f'"{text}" fits {len(found)} buttons in {_named(form)}: '
            f"{quoted(button.name for button in found)}.\nGive --submit one of those in full."
        )
    return best_placed(form, found, filled)


def is_true(text: str) -> bool:
    """Whether a value ticks a checkbox."""
    if fold(text) not in (*_TRUE, *_FALSE):
        raise UsageError(f'A checkbox takes true or false (or yes or no), not "{text}".')
    return fold(text) in _TRUE


def _text_match(form: Form, match: str) -> Closeness:
    # A form's own short lines and its heading may match exactly; the rest only in part.
    return Typed(match).match([*form.lines, form.text, form.heading])


def _with_fields(candidates: list[Form], labels: Sequence[str]) -> list[Form]:
    """The forms with most of these fields. Some may appear only once others are filled."""
    wanted = [Typed(label) for label in labels]

    def merit(form: Form) -> tuple[int, int]:
        matches = [_best_fields(form, typed)[0] for typed in wanted]
        return sum(map(bool, matches)), sum(matches)

    found = best(candidates, merit)
    if merit(found[0])[0]:
        return found
    where = f"in {_named(found[0])}" if len(found) == 1 else _at(found[0].page)
    there = quoted(field.label or field.index for form in found for field in form.fields)
    is_log_in = any(field.kind == "password" for field in found[0].fields)
    raise NotOnPage(
        f'No field labelled "{labels[0]}" {where}.\n'
        f"Its fields are {there}. Use one of those labels."
        + " If the search comes after a log-in, pass that with --first."
        * is_log_in
    )


def _best_fields(form: Form, typed: Typed) -> tuple[Closeness, list[Field]]:
    """A field's own label outranks the words around it, and those its name in the markup."""
    ways: list[tuple[Callable[[Field], Iterable[str]], Closeness]] = [
        (lambda field: field.captions, Closeness.SAME_LETTERS),
        (lambda field: (*field.surroundings, *field.full_names), Closeness.SAME_LETTERS),
        (lambda field: field.captions, Closeness.INSIDE_A_WORD),
        (lambda field: field.surroundings, Closeness.WHOLE_WORDS),
    ]
    for names, least in ways:
        if found := typed.best(form.fields, names, least):
            return typed.match(names(found[0])), found
    found = typed.best(form.fields, _markup_names, Closeness.SAME_LETTERS)
    return Closeness.INSIDE_A_WORD if found else Closeness.NONE, found


def _markup_names(field: Field) -> Iterable[str]:
    return filter(None, (field.name, field.element.get("id"), field.index))


def _field_at(form: Form, index: str) -> Field:
    places = {field.index: field for field in form.fields if field.index}
    if index.startswith("d:") and "d:0" not in places:
        dates = (field for field in form.fields if field.index and is_date(field))
        places |= {f"d:{n}": field for n, field in enumerate(dates)}
    if index not in places:
        there = quoted(f"{place} {field.label}".strip() for place, field in places.items())
        raise NotOnPage(
            f"There is no field {index} in {_named(form)}.\n"
            f"Its fields are {there}. Use one of those."
        )
    return places[index]


def _distinct_label(field: Field, rivals: list[Field]) -> str:
    """A label that only this field has; its place serves as one."""
    taken = {fold(label) for rival in rivals if rival is not field for label in rival.labels}
    names = (*field.captions, *field.surroundings, *field.full_names, field.index)
    return next((name for name in names if fold(name) not in taken), field.label)


def _named_controls(among: list[Control], text: str, least: Closeness) -> list[Control]:
    typed = Typed(text)
    found = typed.best(among, lambda control: control.names, least)
    outer = {ancestor for control in found for ancestor in control.element.iterancestors()}
    innermost = [control for control in found if control.element not in outer]
    return best(innermost, lambda control: typed.match([control.text]))


def _boxes(page: Page, text: str, least: Closeness) -> list[Control]:
    """The checkboxes and radio buttons with this label."""
    names: dict[Element, Sequence[str]] = {}
    for field in (field for form in forms(page) if form.visible for field in form.fields):
        if field.kind == "checkbox":
            names[field.element if field.face is None else field.face] = field.captions
        elif field.kind == "radio":
            names |= {o.element if o.face is None else o.face: [o.text] for o in field.options}
    return [Control(page, box) for box in Typed(text).best(names, names.__getitem__, least)]


def _plain_elements(page: Page, text: str) -> list[Control]:
    """Elements that show exactly this text: a handler may sit anywhere above them."""
    wanted = fold(text)
    found: dict[Element, None] = {}
    for element in page.tree.iter():
        if (own := fold(element.text or "")) and own in wanted and page.visible(element):
            around = (element, *islice(element.iterancestors(), 2))
            found |= dict.fromkeys([e for e in around if _shows_only(page, e, wanted)][:1])
    return [Control(page, element) for element in found]


def _shows_only(page: Page, element: Element, folded: str) -> bool:
    is_small = next(islice(element.iter(), _LARGEST_CAPTION, None), None) is None
    return is_small and fold(page.text_of(element)) == folded


def _submits_a_form(control: Control) -> bool:
    """A log-in page has "Log in" both as a link to itself and as its button."""
    owner = native.owners(control.page).get(control.element)
    return owner is not None and native.submits(control.element)


def _effect(control: Control) -> object:
    """What tells one control's outcome from another's."""
    element = control.element
    if control.url:
        return control.url
    if element.tag not in ("a", "button") and not native.submits(element):
        return element
    owner = native.owners(control.page).get(element)
    return owner, fold(control.name), *map(element.get, ("name", "value", "href", "onclick"))


def _prominence(form: Form) -> tuple[bool, bool, bool]:
    return purpose(form) == "search", bool(form.fields), margin_of(form.element) is None


def _outline(form: Form) -> object:
    """What twin forms, such as one box in both header and footer, have in common."""
    fields = tuple((field.kind, field.name or field.label) for field in form.fields)
    return form.element.get("action"), fields, tuple(b.name for b in form.buttons if not fields)


def _listed(some: list[Form]) -> str:
    return quoted(
        f"{form.name} ({', '.join(field.label for field in form.fields[:3]) or 'no fields'})"
        for form in some
    )


def _named(form: Form) -> str:
    return f'the form "{form.name}" {_at(form.page)}'


def _at(page: Page) -> str:
    return f"at {page.url}" if page.url else "on this page"
