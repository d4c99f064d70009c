"""What the Describe step sends, and the Plan that it stands for.

A request can say only what is listed here, so it cannot name a program, a proxy or an output.
"""

import re
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from autoscrape.errors import UsageError
from autoscrape.page import urls
from autoscrape.plan.checks import plan_from, web_address
from autoscrape.plan.inputs import VARIABLE
from autoscrape.plan.plan import Plan
from autoscrape.store.files import safe_name
from autoscrape.ui.folder import inside


class Message(BaseModel):
    model_config = ConfigDict(extra="forbid")


class StepChoice(Message):
    """A button to press before the job or, with a value, a field to fill."""

    label: str
    value: str | None = None
    secret: bool = False

    def __str__(self) -> str:
        if self.value is None:
            return f"click:{self.label}"
        return f"fill:{_label(self.label)}={self.value}"


class FieldChoice(Message):
    """What goes in one field."""

    label: str
    mode: Literal["one", "list", "letters", "range", "options", "between"] = "one"
    value: str = ""  # the lines of a list, what follows each letter, or where a range starts
    last: str = ""  # where a range ends
    partner: str = ""  # the field that takes the end of "between"
    secret: bool = False


class Extras(Message):
    """Options of the Plan, under their own names."""

    form_match: str | None = None
    submit: str | None = None
    result_page_links: str | None = None
    next_match: str | None = None
    then: str | None = None  # a button
    list: str | None = None
    topic: str | None = None
    only_links: str | None = None
    maxdepth: int | None = None
    max_pages: int | None = None
    cap: int | None = None
    delay: float | None = None
    page_timeout: float | None = None
    exhaust: bool | None = None
    form_submit_natural_click: bool | None = None
    show_browser: bool | None = None
    ignore_certificate_errors: bool | None = None
    ignore_robots: bool | None = None


class Description(Message):
    url: str
    steps: list[StepChoice] = []
    entries: list[FieldChoice] = []
    sheet: str | None = None  # an upload, with a search in each row
    extras: Extras = Extras()
    forum: bool = False

    def plan(self, launched_with: Mapping[str, Any]) -> Plan:
        """`launched_with` are the options that `autoscrape ui` itself was given."""
        refuse_variables(self.model_dump_json())
        url = web_address(self.url)
        single = (entry for entry in self.entries if entry.mode == "one" and entry.value)
        swept = (entry for entry in self.entries if entry.mode not in ("one", "between"))
        options = self.extras.model_dump(exclude_none=True) | {
            "url": url,
            "first": [str(step) for step in self.steps],
            "then": self.extras.then and f"click:{self.extras.then}",
            "fill": [f"{_label(entry.label)}={entry.value}" for entry in single],
            "each": [f"{_label(entry.label)}={_values(entry)}" for entry in swept],
            "each_row": self.sheet and inside(self.sheet).as_posix(),
            "between": _between([entry for entry in self.entries if entry.mode == "between"]),
            # Choosing "everything" is the consent, and Stop is always at hand.
            "yes": self.extras.exhaust,
            # A folder has one writer, so two sites can run at once and one site cannot.
            "output": inside(f"{safe_name(urls.hostname(url))}-data").as_posix(),
        }
        return plan_from({**launched_with, **options})

    def is_secret(self, value: str) -> bool:
        typed: list[StepChoice | FieldChoice] = [*self.steps, *self.entries]
        return any(each.secret and each.value == value for each in typed)


def refuse_variables(text: str) -> None:
    """A site can word its options so, and would then be sent the user's environment."""
    if VARIABLE.search(text):
        raise UsageError(
            "The workbench does not read environment variables, so a value cannot hold ${NAME}. "
            "Type the value itself."
        )


def _label(label: str) -> str:
    if "=" in label:
        raise UsageError(f'The label "{label}" has "=" in it. Use only the words before that.')
    return label


def _values(entry: FieldChoice) -> str:
    match entry.mode:
        case "options":
            return "*"
        case "letters":
            return "{A..Z}" + _escaped(entry.value)
        case "range":
            return f"{{{_ends(entry)}}}"
    if lines := dict.fromkeys(filter(None, map(str.strip, entry.value.splitlines()))):
        return f"{{{','.join(map(_escaped, lines))}}}"
    raise UsageError(f'The list for "{entry.label}" is empty. Type a value on each line.')


def _between(entries: list[FieldChoice]) -> str | None:
    if len(entries) > 1:
        raise UsageError("Only one pair of fields can take a range. Give the others one value.")
    for entry in entries:
        labels = (_label(label).replace(",", "\\,") for label in (entry.label, entry.partner))
        return f"{','.join(labels)}={_ends(entry)}"
    return None


def _ends(entry: FieldChoice) -> str:
    if not (entry.value.strip() and entry.last.strip()):
        raise UsageError(f'The range for "{entry.label}" needs both its first and last value.')
    return f"{_escaped(entry.value.strip())}..{_escaped(entry.last.strip())}"


def _escaped(text: str) -> str:
    return re.sub(r"[{},]", r"\\\g<0>", text)
