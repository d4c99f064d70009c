"""The form as the plan describes it: what is typed into it, and what may be stored of that."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from autoscrape.drivers.entry import Entry
from autoscrape.errors import Ambiguous, NotOnPage, UsageError
from autoscrape.jobs.search.leftovers import shown_in, without_leftovers
from autoscrape.jobs.search.query import Query
from autoscrape.jobs.visitor import Visitor
from autoscrape.page.forms.dates import is_date
from autoscrape.page.forms.finding import find_field
from autoscrape.page.forms.form import Field, Form
from autoscrape.page.forms.labels import FIELD_TAGS
from autoscrape.page.forms.purpose import purpose
from autoscrape.page.page import Page
from autoscrape.plan.inputs import VARIABLE, describe, from_environment, listed_searches, parse_fill
from autoscrape.plan.plan import Plan
from autoscrape.plan.settings import Setting
from autoscrape.plan.sharing import shareable
from autoscrape.store.model import Advance, Task
from autoscrape.store.run import Run

_PASSWORDS = "password fields"  # the note of their labels, for a run that resumes past its form


class SearchForm:
    def __init__(self, plan: Plan, run: Run, swept: Sequence[str]) -> None:
        """`swept` are the labels of the fields that change from one search to the next."""
        self._plan = plan
        self._run = run
        self._swept = swept
        self._fills = [parse_fill(text) for text in plan.fill]
        self.labels = [*(setting.label for setting in self._fills), *swept]  # it is known by these
        self.shown_fills = [parse_fill(text) for text in shareable(plan).get("fill", ())]
        self.lacks_swept_field = False
        self._mask_fills(run.note(_PASSWORDS, ()))

    def task_for(self, query: Query) -> Task:
        data = query.data
        label = describe([*self.shown_fills, *query.all_settings])
        label += f" at {query.form}" if len(self._plan.urls) > 1 else ""
        key = f"{query.form} {json.dumps(data['settings'], ensure_ascii=False)}"
        return Task("search", key, label, data)

    def filled(self, visitor: Visitor, form_url: str, settings: Sequence[Setting]) -> Form:
        visitor.memory.pop("open form", None)
        entry = self.entry(settings)
        return entry.form(visitor.driver.fill(visitor.open(form_url), entry))

    def entry(self, settings: Sequence[Setting]) -> Entry:
        # Only what the user typed may name the environment; --input is the part set by index.
        typed = [*self._fills, *(setting for setting in settings if setting.by_index)]
        expanded = (
            replace(setting, value=from_environment(setting.value)) if setting in typed else setting
            for setting in (*self._fills, *settings)
        )
        plan = self._plan
        button = (plan.submit, plan.form_submit_button_selector, plan.form_submit_natural_click)
        return Entry(tuple(expanded), plan.form_match, *button, labels=tuple(self.labels))

    def accept(self, url: str, form: Form, visitor: Visitor, advance: Advance) -> None:
        """For a form that has just been found. Raises if the plan must not be sent to it."""
        self._guard_passwords(form.page, visitor, advance)
        self._check(form)
        advance.notes[_first_seen(url)] = self._run.note(_first_seen(url)) or shown_in(form)
        self.lacks_swept_field = True
        with suppress(NotOnPage, Ambiguous):
            fields = {label: find_field(form, label) for label in self._swept}
            advance.notes[_choices_at(url)] = [n for n, f in fields.items() if not takes_text(f)]
            self.lacks_swept_field = False

    def choices(self, url: str) -> Sequence[str]:
        """The labels of the swept fields that are known to take no free text."""
        labels: Sequence[str] = self._run.note(_choices_at(url), ())
        return labels

    def afresh(self, url: str, entry: Entry, page: Page) -> Entry:
        """The entry to make on this page, so that nothing of an earlier search is sent with it."""
        return without_leftovers(entry, page, self._run.note(_first_seen(url), {}))

    def _check(self, form: Form) -> None:
        fields = self.entry(()).fields(form.page)
        if twice := [f.label for f in fields if fields.count(f) > 1 and holds_one_value(f)]:
            raise UsageError(
                f'"{twice[0]}" is filled twice, and holds one value. For a search with each, '
                f'write --each "{twice[0]}={{first,second}}".'
            )
        kind = purpose(form, fields)
        if kind not in ("search", "other") and not self._plan.submit:
            raise UsageError(
                f'The form "{form.name}" at {form.page.url} looks like a {kind} form, so it was '
                "not sent. To send it all the same, name its button with --submit."
            )

    def _guard_passwords(self, page: Page, visitor: Visitor, advance: Advance) -> None:
        """A search's own values are stored with it, so none of them may be a password."""
        entry = self.entry(())
        visitor.note_passwords(page, entry)
        listed = {s for search in listed_searches(self._plan) for s in search}
        swept = (Setting(label, "") for label in self._swept)
        stored = (*(s for s in listed if not VARIABLE.fullmatch(s.value)), *swept)
        if passwords := visitor.note_passwords(page, replace(entry, settings=stored)):
            raise UsageError(
                f'"{passwords[0].label}" is a password field, and what --input or a sweep types is '
                "stored. Set it with --fill, or write ${NAME} in --input to read a variable."
            )
        labels = [s.label for s in self._fills if s.value in visitor.secrets]
        advance.notes[_PASSWORDS] = labels
        self._mask_fills(labels)

    def _mask_fills(self, labels: Sequence[str]) -> None:
        self.shown_fills = [
            replace(s, value="${SECRET}") if s.label in labels and "${" not in s.value else s
            for s in self.shown_fills
        ]


def _first_seen(url: str) -> str:
    return f"fields at {url}"


def _choices_at(url: str) -> str:
    return f"choices at {url}"


def takes_text(field: Field) -> bool:
    return field.kind == "text" and not is_date(field)


def holds_one_value(field: Field) -> bool:
    """A scripted widget may take several choices without saying so, so it never counts."""
    native = field.element.tag in FIELD_TAGS and field.element.get("role") != "combobox"
    return native and not field.multiple
