"""A field as a person meets it: one thing to fill, whatever elements it is made of."""

import re
from dataclasses import dataclass

from autoscrape.lazy import lazy
from autoscrape.page.forms import labels, native, widgets
from autoscrape.page.page import VALUE, Element, Page
from autoscrape.text.words import clean

_INPUT_KINDS = {
    "password": "password",
    "date": "date",
    "datetime-local": "date",
    "select": "select",
    "checkbox": "checkbox",
    "radio": "radio",
    "file": "file",
}
_LONGEST_CONNECTIVE = 7  # letters in "to", "until" or "through"
_EDGES = re.compile(r"^[\s*]+|[\s:：*]+$")


@dataclass(frozen=True, eq=False)
class Option:
    """One entry of a select, or one button of a radio group."""

    text: str
    value: str
    selected: bool
    disabled: bool
    element: Element
    face: Element | None = None  # what is pressed in place of a hidden radio button


@dataclass(eq=False)
class Field:
    page: Page
    element: Element
    kind: str  # text, password, date, select, checkbox, radio or file
    face: Element | None = None  # what a person sees in place of a hidden control
    radios: tuple[Element, ...] = ()
    index: str = ""  # its place for --input, such as "i:0"; disabled and file fields have none

    @property
    def name(self) -> str:
        return self.element.get("name", "")

    @lazy
    def label(self) -> str:
        names = self.captions or self.surroundings or (self.name or self.element.get("id", ""),)
        return names[0]

    @property
    def labels(self) -> tuple[str, ...]:
        """Everything it is called, best first, down to its name in the markup."""
        return _tidy([self.label, *self.captions, *self.surroundings, *self.full_names, self.name])

    @lazy
    def captions(self) -> tuple[str, ...]:
        """The words that a person takes for its label."""
        page, element = self.page, self.element
        if self.kind == "radio":
            return _tidy([self._radio_caption()])
        declared = [name for part in self.parts for name in labels.declared(page, part)]
        hints = [hint for part in self.parts for hint in labels.hints(part)]
        # A widget that was given no name announces a stock one, such as "Combobox".
        stock = [
            name for part in self.parts[1:] if (name := part.get("aria-label", "")) in declared
        ]
        declared = [name for name in declared if name not in stock]
        if declared:
            return _tidy([*declared, *hints, *stock])
        if self.kind == "checkbox":
            return _tidy([*stock, _box_caption(page, element), *hints])
        beside = labels.floating(element) or labels.before(page, self._edge(first=True))
        is_heading = bool(hints) and beside == labels.heading_before(page, element)
        return _tidy([*hints, beside, *stock] if is_heading else [beside, *hints, *stock])

    @lazy
    def surroundings(self) -> tuple[str, ...]:
        """Other words nearby that may be meant for it."""
        page, first = self.page, self._edge(first=True)
        if self.kind == "checkbox":
            return ()
        prompts = [option.text.strip("-–—. ") for option in self.options[:1] if not option.value]
        names = [labels.before(page, first), labels.lead_in(first, fields=1), *prompts]
        if not self.captions:
            names += (labels.after(page, self._edge(first=False)), labels.group_name(page, first))
        return _tidy(names)

    @lazy
    def full_names(self) -> tuple[str, ...]:
        """Its label after that of its row or section, to tell "Owner Name" from "Agent Name"."""
        page, first = self.page, self._edge(first=True)
        section = labels.group_name(page, first) or labels.heading_before(page, first)
        row = labels.lead_in(first, fields=3)
        # In the row "Filed from [ ] to [ ]", the second field is "Filed to".
        stem = row.rpartition(" ")[0] if len(self.label) <= _LONGEST_CONNECTIVE else ""
        groups = _tidy([stem, row, section])
        return tuple(f"{group} {self.label}" for group in groups if group != self.label)

    @lazy
    def parts(self) -> tuple[Element, ...]:
        """The control, and whatever takes the focus in its place."""
        if self.face is None or self.face.tag == "label":
            return (self.element,)
        inner = (e for e in self.face.iter("input") if e is not self.element)
        return (self.element, self.face, *(e for e in inner if self.page.visible(e)))

    @lazy
    def options(self) -> list[Option]:
        if self.kind == "radio":
            checked = [radio for radio in self.radios if native.is_checked(radio)][-1:]
            return [self._radio_option(radio, radio in checked) for radio in self.radios]
        chosen = set(native.chosen_options(self.element))
        return [
            Option(
                clean(option.get("label") or native.option_text(option)),
                native.value_of(option),
                option in chosen,
                native.is_disabled(option),
                option,
            )
            for option in self.element.iter("option")
        ]

    @property
    def value(self) -> str:
        """What it shows now: its text, the chosen options' text, or "true" or "false"."""
        if self.kind == "checkbox":
            return "true" if native.is_checked(self.element) else "false"
        if self.kind == "radio" or self.element.tag == "select":
            return ", ".join(option.text for option in self.options if option.selected)
        if self.element.tag in labels.FIELD_TAGS or VALUE in self.element.attrib:
            return native.value_of(self.element)
        return self.page.text_of(self.element)

    @property
    def multiple(self) -> bool:
        return self._is("multiple", "aria-multiselectable")

    @property
    def required(self) -> bool:
        return self._is("required", "aria-required")

    @property
    def readonly(self) -> bool:
        return self._is("readonly", "aria-readonly")

    @lazy
    def disabled(self) -> bool:
        return all(map(_is_disabled, self.radios or (self.element,)))

    def _is(self, attribute: str, announced: str) -> bool:
        twin = () if self.face is None or self.kind == "select" else (self.face,)
        return any(
            attribute in part.attrib or part.get(announced) == "true"
            for part in (self.element, *twin, *self.radios)
        )

    def _edge(self, first: bool) -> Element:
        """The element at which the field starts or ends, as drawn."""
        if self.radios:
            radio = self.radios[0 if first else -1]
            return next(radio.iterancestors("label"), radio)
        if self.face is None:
            return self.element
        face_is_last = self.element.getnext() is self.face
        return self.element if face_is_last == first else self.face

    def _radio_caption(self) -> str:
        page, first = self.page, self._edge(first=True)
        group, beside = labels.group_name(page, first), labels.before(page, first)
        if beside == self.options[0].text:
            beside = labels.before(page, next(first.iterancestors()))
        fieldset = next(first.iterancestors("fieldset"), None)
        leads_group = fieldset is None or next(fieldset.iter(*labels.FIELD_TAGS), first) in (
            first,
            self.element,
        )
        return (group or beside) if leads_group else (beside or group)

    def _radio_option(self, radio: Element, selected: bool) -> Option:
        page, value = self.page, native.value_of(radio)
        names = labels.declared(page, radio) or [self._radio_text(radio), *labels.hints(radio)]
        face = widgets.face_of(page, radio)
        text = next(filter(None, names), value)
        return Option(text, value, selected, _is_disabled(radio), radio, face)

    def _radio_text(self, radio: Element) -> str:
        if radio.tag != "input":
            return _box_caption(self.page, radio)
        return (labels.after if self._text_follows else labels.before)(self.page, radio)

    @lazy
    def _text_follows(self) -> bool:
        """Whether a radio group reads "( ) Yes ( ) No" and not "Yes ( ) No ( )"."""
        return bool(labels.after(self.page, self.radios[-1]))


def kind_of(control: Element) -> str:
    return _INPUT_KINDS.get(native.control_type(control), "text")


def _box_caption(page: Page, box: Element) -> str:
    if box.tag != "input" and (own := page.text_of(box)):
        return own
    return labels.after(page, box) or labels.before(page, box)


def _is_disabled(element: Element) -> bool:
    return native.is_disabled(element) or element.get("aria-disabled") == "true"


def _tidy(names: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (_EDGES.sub("", name[:300]) for name in names))))
