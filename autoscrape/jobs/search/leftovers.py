"""A site may show its form with the last search still in it. Each search starts from the first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from autoscrape.drivers.entry import Entry
from autoscrape.page.forms.form import Field, Form
from autoscrape.page.page import Page
from autoscrape.plan.settings import Setting

Shown = dict[str, list[str]]  # by field: its text, or its chosen options


def shown_in(form: Form) -> Shown:
    return {name: _shown(field) for name, field in _named_fields(form)}


def without_leftovers(entry: Entry, page: Page, first_seen: Shown) -> Entry:
    """The entry, after settings that put back what has changed in the fields that it leaves out."""
    own = entry.fields(page)
    stale = [
        (field, first_seen[name])
        for name, field in _named_fields(entry.form(page))
        if field not in own and first_seen.get(name, _shown(field)) != _shown(field)
    ]
    if not stale:
        return entry
    # A field that cannot be typed in is the site's own, such as a clock, unless a search sets it.
    swept = replace(entry, settings=tuple(Setting(label, "") for label in entry.labels)).fields(
        page
    )
    # Last field first: putting one back may hide those that depend on it, and move their indexes.
    restored = [
        Setting(field.index, value, by_index=True)
        for field, shown in reversed(stale)
        if not field.readonly or field in swept
        for value in _values_for(field, shown)
    ]
    return replace(entry, settings=(*restored, *entry.settings))


def _named_fields(form: Form) -> Iterator[tuple[str, Field]]:
    """By names that stay the same when a form gains or loses other fields."""
    for field in form.fields:
        if field.index and field.kind != "password":
            box = field.element.get("value", "") if field.kind == "checkbox" else ""
            yield f"{field.kind} {field.name or field.label} {box}", field


def _shown(field: Field) -> list[str]:
    if field.options:
        return [option.text for option in field.options if option.selected]
    return [field.value]


def _values_for(field: Field, shown: Sequence[str]) -> Sequence[str]:
    if not field.options:
        return shown
    places = [place for place, option in enumerate(field.options) if option.text in shown]
    if field.kind == "radio":
        return [str(place) for place in places] or [""]
    texts = [field.options[place].text for place in places]
    if field.multiple:
        return ["", *texts]
    # A drop-down that depends on another has other options now, and starts at the first of them.
    return texts[:1] or [option.text for option in field.options[:1] if not option.selected]
