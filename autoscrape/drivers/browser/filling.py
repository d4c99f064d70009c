"""Setting one field as a person would, and reading it back."""

import contextlib
import re
from datetime import date

from autoscrape.drivers.browser.tab import Tab
from autoscrape.drivers.driver import Until
from autoscrape.drivers.entry import KEY, Entry
from autoscrape.drivers.values import choices_for, means_no_choice, text_for
from autoscrape.errors import NotOnPage, Refused
from autoscrape.page.forms.calendar import calendar_in
from autoscrape.page.forms.choices import appeared, best_entry, offered, same_element
from autoscrape.page.forms.dates import date_spelling
from autoscrape.page.forms.form import Field
from autoscrape.page.page import CHECKED, REF, VALUE, Element, Page, select
from autoscrape.plan.settings import Setting
from autoscrape.text.messages import quoted
from autoscrape.text.words import fold
from autoscrape.values.dates import typed_day

_KEYS = {"enter": "Enter", "tab": "Tab"}
_MOST_CALENDAR_STEPS = 1500


class FieldFiller:
    def __init__(self, tab: Tab, page: Page, entry: Entry, setting: Setting) -> None:
        self._tab = tab
        self._entry = entry
        self._setting = setting
        self._before = self.page = self._with_field(page)
        self._field = entry.field(self.page, setting)

    def fill(self) -> Page:
        field, value = self._field, self._setting.value
        if KEY.search(value):
            self._type_with_keys(value)
        elif means_no_choice(field, value):
            for chosen in choices_for(field, value, by_place=False):
                self.page = self._tab.act("unchoose", chosen)
        elif field.kind in ("checkbox", "radio"):
            self._tick(value)
        elif field.kind == "select":
            self._choose(value)
        elif day := field.kind != "password" and typed_day(value):
            self._enter_date(day)
        elif field.kind == "date" and not value:
            self.page = self._tab.act("setValue", field.element, "")
        elif field.readonly:
            self._choose_in_widget(value)
        elif field.value != value:
            self._write(text_for(self.page, field, value))
        return self.page

    def _with_field(self, page: Page) -> Page:
        """A field, or its option, may be on its way after an earlier one changed."""

        def has_field(now: Page) -> bool:
            try:
                field = self._entry.field(now, self._setting)
                if field.kind == "select" and field.face is None and field.options:
                    choices_for(field, KEY.sub("", self._setting.value), by_place=False)
            except NotOnPage:
                return False
            return not field.disabled

        return page if has_field(page) else self._tab.wait(has_field, ticking_silence=1)

    @property
    def _target(self) -> Element:
        """The element that takes the keys or the pointer."""
        field = self._field
        if field.face is None:
            return field.element
        inputs = (e for e in field.face.iter("input", "textarea") if self._before.visible(e))
        return next(inputs, field.face)

    def _reread(self) -> Field | None:
        """None if the page has answered by moving on, as forms that send themselves do."""
        try:
            return self._entry.field(self.page, self._setting)
        except NotOnPage:
            return None

    def _not_taken(self, shown: str) -> Refused:
        if self._field.kind == "password":
            return Refused(f'The field "{self._field.label}" did not take the password.')
        return Refused(
            f'The field "{self._field.label}" did not take "{self._setting.value}": '
            f'it shows "{shown}". Type the value as the site wants it.'
        )

    def _tick(self, value: str) -> None:
        for attempt in ("script", "pointer", None):
            field = self._reread()
            if field is None:
                return
            [(box, wanted)] = choices_for(field, value, by_place=self._setting.by_index).items()
            if (box.get(CHECKED) == "1" or box.get("aria-checked") == "true") == wanted:
                return
            if attempt is None:
                raise self._not_taken(field.value)
            if attempt == "script":
                self.page = self._tab.act("click", box)
            else:
                self.page = self._tab.click(box if self.page.visible(box) else self._target)

    def _choose(self, value: str) -> None:
        field = self._field
        try:
            [option] = choices_for(field, value, by_place=False)
        except NotOnPage:
            if field.face is None and field.element.tag == "select":
                raise
            self._choose_in_widget(value)
            return
        if option.tag != "option":
            self._choose_in_widget(value)
            return
        text = self.page.text_of(option)
        if option.get(CHECKED) != "1" and field.face is not None:
            # A widget may keep a choice of its own, which setting the field behind it would miss.
            with contextlib.suppress(NotOnPage):
                self._choose_in_widget(text)
            after = self._reread()
            if after is None:
                return
            [option] = choices_for(after, value, by_place=False)
        if option.get(CHECKED) != "1":
            self.page = self._tab.act("choose", option)
            after = self._reread()
            if after and fold(text) not in fold(after.value):
                raise self._not_taken(after.value)

    def _choose_in_widget(self, value: str) -> None:
        """Open it, type if it lets us, and click the entry that comes up."""
        tab, target = self._tab, self._target
        face = target if self._field.face is None else self._field.face
        if _showing(self.page, face) == fold(value):
            return

        def entry_on(page: Page) -> Element | None:
            return best_entry(offered(self._before, page, target), value, exact=False)

        self.page = tab.click(face, lambda page: bool(appeared(self._before, page)))
        listed = offered(self._before, self.page, target)
        if (
            best_entry(listed, value, exact=True) is None
            and (box := self._search_box()) is not None
        ):
            tab.do("selectAll", box)
            self.page = tab.type(list(value), lambda page: entry_on(page) is not None)
        entry = entry_on(self.page)
        if entry is None:
            names = [*reversed({**listed, **offered(self._before, self.page, target)})]
            advice = f"It offers {quoted(names)}. Use one of those."
            raise NotOnPage(
                f'The field "{self._field.label}" offers no option "{value}". '
                + (advice if names else "Check the spelling against the site's own suggestions.")
            )
        opened, self.page = self.page, tab.click(entry)
        if self.page.markup == opened.markup:
            raise self._not_taken(_showing(self.page, face))

    def _search_box(self) -> Element | None:
        focused = select(self.page.tree, f'//input[@{REF}="{self._tab.focused}"]')
        boxes = [
            *focused,
            *appeared(self._before, self.page),
            same_element(self._target, self.page),
        ]
        usable = (
            e for e in boxes if e is not None and e.tag == "input" and "readonly" not in e.attrib
        )
        return next(usable, None)

    def _write(self, text: str, *, suggestions: bool = True) -> None:
        tab, target = self._tab, self._target
        which = (self._field.label, target.get("name"), target.get("id"))
        if text and which in tab.calm_fields:
            self.page = tab.act("write", target, text)
            after = same_element(target, self.page)
            if after is None or (not tab.stirred and after.get(VALUE) == text):
                return
            tab.calm_fields.remove(which)
        # An input mask supplies the separators itself, and may stumble over typed ones.
        for keys in dict.fromkeys([text, _bare(text)]):
            tab.do("selectAll", target)
            self.page = tab.type(["Backspace", *keys] if keys != text or not keys else list(keys))
            calm = not tab.stirred and target.tag == "input"
            entries = offered(self._before, self.page, target) if suggestions else {}
            entry = best_entry(entries, text, exact=not _has_hidden_twin(target))
            if entry is not None:
                self.page = tab.click(entry)
                return
            if same_element(target, self.page) is None:
                return
            self.page = tab.act("blur", target)
            after = same_element(target, self.page)
            shown = text if after is None else after.get(VALUE, self.page.text_of(after))
            if calm and not tab.stirred and text and shown == text:
                tab.calm_fields.add(which)
            if _is_same(shown, text, secret=self._field.kind == "password"):
                return
            if entries and not shown:
                names = quoted(reversed(entries))
                raise NotOnPage(
                    f'The field "{self._field.label}" takes only {names}, not "{text}".'
                )
        raise self._not_taken(shown)

    def _type_with_keys(self, value: str) -> None:
        """Press just the keys that the user gave, choosing no suggestion and checking nothing."""
        tab, target = self._tab, self._target
        if target.tag not in ("input", "textarea", "select"):
            self.page = tab.click(target)
            box = self._search_box()
            target = target if box is None else box
        tab.do("focus" if target.tag == "select" else "selectAll", target)
        for number, part in enumerate(KEY.split(value)):
            if number % 2:
                self.page = tab.type([_KEYS.get(part, f"Arrow{part.title()}")])
            elif part:
                self.page = tab.type(list(text_for(self.page, self._field, part)))

    def _enter_date(self, day: date) -> None:
        tab, target, field = self._tab, self._target, self._field
        if target.get("type", "").lower() == "date":
            self.page = tab.act("setValue", target, day.isoformat())
            after = self._reread()
            if after and after.value != day.isoformat():
                raise self._not_taken(after.value)
            return
        locked = field.readonly or "readonly" in target.attrib or target.tag != "input"
        if locked or not date_spelling(self.page, field):
            self.page = tab.click(target)
            if self._pick(day):
                return
            field = self._reread() or field  # a mask shows its pattern once it has the focus
        text = text_for(self.page, field, day.isoformat())
        if locked:
            self.page = tab.act("setValue", target, text)
        else:
            self._write(text, suggestions=False)

    def _pick(self, day: date) -> bool:
        """Work the calendar that has come up, if one has."""
        tab, months = self._tab, list[tuple[int, int]]()
        while len(months) < _MOST_CALENDAR_STEPS:
            calendar = calendar_in(self.page, appeared(self._before, self.page))
            if calendar is None and not months:
                return False
            if calendar is None or months.count((calendar.year, calendar.month)) > 1:
                break
            months.append((calendar.year, calendar.month))
            if months[-1] == (day.year, day.month):
                self.page = tab.click(calendar.days[day.day - 1])
                after = same_element(self._target, self.page)
                shown = str(day.day) if after is None else _showing(self.page, after)
                if str(day.day) not in shown:
                    raise self._not_taken(shown)
                return True
            year = calendar.year_field() if len(months) == 1 and calendar.year != day.year else None
            options = (
                [o for o in year.iter("option") if o.text == str(day.year)]
                if year is not None
                else []
            )
            if options:
                self.page = tab.act("choose", options[0])
            elif (arrow := calendar.arrow_towards(day)) is not None:
                self.page = tab.act("click", arrow)
        raise Refused(f'The calendar of "{self._field.label}" does not reach {day}.')


def is_sent_by_enter(setting: Setting, before: Page, after: Page, until: Until) -> bool:
    return "[:enter:]" in setting.value and (
        before.tree.get(REF) != after.tree.get(REF) or until(after)
    )


def _showing(page: Page, widget: Element) -> str:
    typed = (e.get(VALUE, "") for e in widget.iter("input") if page.visible(e))
    return fold(" ".join([page.text_of(widget), *typed]))


def _bare(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)


def _is_same(shown: str, typed: str, *, secret: bool) -> bool:
    """A site may change case and punctuation as it likes. A password is known by its length."""
    if secret:
        return len(shown) == len(typed.encode("utf-16-le")) // 2
    return _bare(shown).casefold() == _bare(typed).casefold() and bool(shown) == bool(typed)


def _has_hidden_twin(field: Element) -> bool:
    """An empty hidden field beside a text box awaits the code of a suggestion to be chosen."""
    beside = [*list(field.itersiblings())[:2], *list(field.itersiblings(preceding=True))[:1]]
    return any(e.get("type") == "hidden" and not e.get(VALUE) for e in beside)
