"""What a value that the user typed means for one field."""

from autoscrape.errors import NotOnPage
from autoscrape.page.forms.dates import date_spelling
from autoscrape.page.forms.finding import find_option, is_true
from autoscrape.page.forms.form import Field
from autoscrape.page.page import Element, Page
from autoscrape.text.messages import quoted
from autoscrape.values.dates import typed_day


def text_for(page: Page, field: Field, value: str) -> str:
    """The value as the field wants it typed: a date in the site's own spelling."""
    day = typed_day(value) if field.kind != "password" else None
    if day is None and value and field.element.get("type", "").lower() == "date":
        raise NotOnPage(f'The field "{field.label}" takes a date as YYYY-MM-DD, not "{value}".')
    if day is None or field.element.get("type", "").lower() == "date":
        return day.isoformat() if day else value
    spelling = date_spelling(page, field)
    return day.strftime(spelling) if spelling else value


def means_no_choice(field: Field, value: str) -> bool:
    """Radio buttons and a list of several choices may have none chosen."""
    may_be_none = field.kind == "radio" or (field.element.tag == "select" and field.multiple)
    return may_be_none and not value and all(option.value for option in field.options)


def choices_for(field: Field, value: str, *, by_place: bool) -> dict[Element, bool]:
    """The option, radio button or checkbox that the value sets."""
    if field.kind == "checkbox":
        return {field.element: is_true(value)}
    if means_no_choice(field, value):
        return {option.element: False for option in field.options if option.selected}
    if field.kind == "radio" and by_place and value.isdecimal():
        if int(value) >= len(field.options):
            raise NotOnPage(
                f'The radio group "{field.label}" has no button {value}. Counting from 0, '
                f"they are {quoted(option.text for option in field.options)}."
            )
        return {field.options[int(value)].element: True}
    return {find_option(field, value).element: True}
