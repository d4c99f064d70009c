"""A page's forms: its <form> elements, then the groups of fields that stand outside any."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from autoscrape.lazy import lazy
from autoscrape.page.controls import BUTTON_TYPES, Control, controls
from autoscrape.page.forms import labels, native, widgets
from autoscrape.page.forms.button_words import sends
from autoscrape.page.forms.fields import Field, kind_of
from autoscrape.page.forms.purpose_words import BUTTONS
from autoscrape.page.furniture import common_ancestor
from autoscrape.page.page import Element, Page, once
from autoscrape.text.vocabulary import bare_words

_INDEX_LETTERS = {
    "text": "i",
    "password": "i",
    "select": "s",
    "checkbox": "c",
    "radio": "r",
    "date": "d",
}
_MARGIN_TAGS = ("header", "footer", "nav", "aside")
_MARGIN_ROLES = ("banner", "contentinfo", "navigation", "complementary")


@dataclass(eq=False)
class Form:
    page: Page
    element: Element  # the <form>, or what holds a formless group
    fields: list[Field]  # of a hidden form, those it would have if it were shown
    visible: bool

    @lazy
    def buttons(self) -> list[Control]:
        """What can be pressed in it, other than links to other pages and parts of its fields."""
        shown = _buttons_by_form(self.page).get(self.element, [])
        return [b for b in shown if b.element not in self.parts and (b.visible or not self.visible)]

    @lazy
    def parts(self) -> frozenset[Element]:
        """Every element that helps to draw one of its fields."""
        drawn = (part for field in self.fields for part in (*field.parts, *field.radios))
        return frozenset(inner for part in drawn for inner in part.iter())

    @lazy
    def region(self) -> Element:
        """The element that holds all of it, which in old table markup is not the <form>."""
        return common_ancestor([self.element, *(field.element for field in self.fields)])

    @lazy
    def lines(self) -> list[str]:
        """Its visible text, and the words on its fields and buttons."""
        said = (
            n for f in self.fields for n in (*labels.hints(f.element), f.element.get("aria-label"))
        )
        pressed = (name for button in self.buttons for name in button.names)
        pictures = (picture.get("alt") for picture in self.region.iter("img"))
        own = labels.declared(self.page, self.element)
        return [*self.page.lines_of(self.region), *filter(None, (*own, *said, *pressed, *pictures))]

    @lazy
    def text(self) -> str:
        return " ".join(self.lines)

    @lazy
    def heading(self) -> str:
        """The heading over its first field, inside the form or just before it."""
        start = self.fields[0].element if self.fields else self.element
        return labels.heading_before(self.page, start)

    @lazy
    def name(self) -> str:
        """A short title, for messages."""
        titles = [*labels.declared(self.page, self.element), self.heading]
        titles += (button.name for button in self.buttons if sends(button.name))
        titles += (field.label for field in self.fields[:1])
        titles += (button.name for button in self.buttons[:1])
        return next(filter(None, titles), "untitled")[:60]


@once
def forms(page: Page) -> list[Form]:
    """Every <form> in document order, hidden ones too, then the formless groups."""
    owners = native.owners(page)
    scripted = widgets.scripted_fields(page)
    members: dict[Element | None, list[Element]] = defaultdict(list)
    for element in (
        (e for e in page.tree.iter() if e in owners or e in scripted) if scripted else owners
    ):
        members[owners.get(element, next(element.iterancestors("form"), None))].append(element)
    found = [_form(page, form, members[form], scripted) for form in page.tree.iter("form")]
    loose = _fields(page, members[None], scripted)
    found += (Form(page, holder, group, True) for holder, group in _groups(page, loose).items())
    for form in found:
        _number(form.fields)
    return found


def margin_of(element: Element) -> Element | None:
    """The header, footer, menu or sidebar that an element is in."""
    return next(filter(_is_margin, element.iterancestors()), None)


def _form(
    page: Page, element: Element, members: list[Element], scripted: dict[Element, str]
) -> Form:
    fields = _fields(page, members, scripted)
    pressable = (e for e in members if native.control_type(e) in BUTTON_TYPES)
    if fields or any(map(page.visible, pressable)):
        return Form(page, element, fields, True)
    unseen = [Field(page, e, kind_of(e)) for e in members if _is_fillable(e)]
    return Form(page, element, _with_radios_grouped(unseen), False)


def _fields(page: Page, members: list[Element], scripted: dict[Element, str]) -> list[Field]:
    """The fields that a person can see, each once, however many elements draw it."""
    faces = {
        element: face
        for element in members
        if element.tag in labels.FIELD_TAGS and (face := widgets.face_of(page, element)) is not None
    }
    drawn = {part for face in faces.values() if face.tag != "label" for part in face.iter()}
    fields = []
    for element in members:
        if element in faces:
            fields.append(Field(page, element, kind_of(element), faces[element]))
        elif element in drawn:
            continue
        elif element in scripted:
            inner = element.iter(*labels.FIELD_TAGS)
            if not any(e in faces or (_is_fillable(e) and page.visible(e)) for e in inner):
                fields.append(Field(page, element, scripted[element]))
        elif _is_fillable(element) and page.visible(element):
            fields.append(Field(page, element, kind_of(element)))
    return _with_radios_grouped(fields)


def _is_fillable(element: Element) -> bool:
    if "readonly" in element.attrib and element.get("aria-hidden") == "true":
        return False  # a widget's own prop, which takes the focus or shows a hint
    unfilled = ("hidden", *BUTTON_TYPES)
    return element.tag in labels.FIELD_TAGS and native.control_type(element) not in unfilled


def _with_radios_grouped(fields: list[Field]) -> list[Field]:
    groups: dict[object, list[Field]] = defaultdict(list)
    for field in fields:
        groups[_radio_group(field) if field.kind == "radio" else field].append(field)
    for first, *others in groups.values():
        if first.kind == "radio":
            first.radios = tuple(field.element for field in (first, *others))
    return [group[0] for group in groups.values()]


def _radio_group(field: Field) -> object:
    announced = (e for e in field.element.iterancestors() if e.get("role") == "radiogroup")
    return field.name or next(announced, field.element.getparent())


def _number(fields: list[Field]) -> None:
    counts: Counter[str] = Counter()
    for field in fields:
        if not field.disabled and (letter := _INDEX_LETTERS.get(field.kind)):
            field.index = f"{letter}:{counts[letter]}"
            counts[letter] += 1


def _groups(page: Page, loose: list[Field]) -> dict[Element, list[Field]]:
    """Formless fields belong together when they share a button, or else a part of the page."""
    if not loose:
        return {}
    with_button: set[Element] = set()
    for button in controls(page):
        if is_button(button) and button.visible and owner_of(button) is None and _ends_form(button):
            with_button.update(button.element.iterancestors())
    groups: dict[Element, list[Field]] = defaultdict(list)
    for field in loose:
        holders = (e for e in field.element.iterancestors() if e in with_button or _is_apart(e))
        groups[next(holders, page.tree)].append(field)
    return groups


def _ends_form(button: Control) -> bool:
    deeds = (BUTTONS[purpose] for purpose in ("subscribe", "registration", "contact", "order"))
    return sends(button.name) or any(deed.starts(bare_words(button.name[:80])) for deed in deeds)


def _is_apart(element: Element) -> bool:
    if element.tag in ("body", "dialog", "search") or element.get("role") in ("dialog", "search"):
        return True
    return _is_margin(element)


def _is_margin(element: Element) -> bool:
    return element.tag in _MARGIN_TAGS or element.get("role") in _MARGIN_ROLES


def is_button(control: Control) -> bool:
    href = (control.href or "#").strip().lower()
    scripted = "onclick" in control.element.attrib or control.element.get("role") == "button"
    return scripted or href in ("", "#", "#!") or href.startswith("javascript:")


def owner_of(control: Control) -> Element | None:
    """The <form> that a control belongs to."""
    around = next(control.element.iterancestors("form"), None)
    return native.owners(control.page).get(control.element, around)


@once
def _buttons_by_form(page: Page) -> dict[Element | None, list[Control]]:
    holders = {form.element for form in forms(page) if form.element.tag != "form"}
    buttons = defaultdict(list)
    for control in filter(is_button, controls(page)):
        owner = owner_of(control)
        if owner is None and holders:
            owner = next((e for e in control.element.iterancestors() if e in holders), None)
        buttons[owner].append(control)
    return buttons


@once
def buttons_outside(page: Page) -> dict[Element, Control]:
    """The visible buttons that belong to no form."""
    return {b.element: b for b in _buttons_by_form(page).get(None, []) if b.visible}
