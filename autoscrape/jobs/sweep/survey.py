"""What a form lets a search vary, and a fair sample of its combinations."""

import random
import re
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from math import prod
from typing import Any

from autoscrape.errors import Ambiguous, NotOnPage
from autoscrape.jobs.sweep.choices import choices, is_placeholder, means_all
from autoscrape.page.forms.dates import is_date
from autoscrape.page.forms.fields import Field
from autoscrape.page.forms.finding import find_field
from autoscrape.page.forms.form import Form, margin_of
from autoscrape.plan.settings import Setting
from autoscrape.text.messages import quoted
from autoscrape.text.phrases import UNTIL_WORDS, Phrases

_PRESENTATION = Phrases(
    r"\bsort|\border(?:ed)? by|^order$|per page|page size|^(?:display|show|view) as|^format$"
    r"|pro seite|par page|por pagina|\btrier\b|\bordenar\b|\bordina\b"
    r"|\b(?:agree|accept|remember|notify|subscribe|e-?mail me|save (?:this )?search)"
)
_WILDCARD = re.compile(r"wild ?card[^.%*]{0,30}([%*])|([%*])[^.%*]{0,30}wild ?card", re.IGNORECASE)
_UPPER_END = Phrases(rf"\b(?:{UNTIL_WORDS}|and)\b")


@dataclass(frozen=True)
class Choice:
    """A dropdown, radio group or checkbox."""

    label: str
    count: int  # of its real options, as the form first showed them
    default: str | None  # None if it starts on the option that picks nothing
    anything: str | None  # that option, if it has one
    says_all: bool  # that option says so, and is not a mere "Please select"

    @property
    def is_optional(self) -> bool:
        return self.default is None or self.anything is not None


@dataclass(frozen=True)
class Survey:
    choices: list[Choice]
    texts: list[str]  # the labels of text fields
    required: list[str]  # those of them that must be filled
    dates: list[str]  # the two ends of a range, if it has one
    wildcard: str
    preset: list[str]  # date fields that come filled in, and so narrow every query

    @classmethod
    def of(cls, form: Form, given: list[str]) -> "Survey":
        """The fields labelled `given` are the user's, and are left out."""
        taken = [_field_or_none(form, label) for label in given]
        free = [field for field in form.fields if field not in taken]
        free = [field for field in free if margin_of(field.element) is None] or free
        dates = [field for field in free if is_date(field) and not field.disabled]
        pair = dates[:2] if len(dates) > 1 and _UPPER_END.are_in(dates[1].label) else []
        texts = [
            field
            for field in free
            if field.kind in ("text", "date") and field not in pair and not field.disabled
        ]
        wildcard = _WILDCARD.search(form.text)
        return cls(
            [_choice(form, field) for field in free if _narrows(field)],
            [_label(form, field) for field in texts if field not in dates and not field.readonly],
            [_label(form, field) for field in texts if field.required and not field.value],
            [_label(form, field) for field in pair],
            wildcard[1] or wildcard[2] if wildcard else "",
            [_label(form, field) for field in dates if field.value and not field.readonly],
        )

    @classmethod
    def from_note(cls, note: dict[str, Any]) -> "Survey":
        return replace(cls(**note), choices=[Choice(**choice) for choice in note["choices"]])

    @property
    def cleared(self) -> tuple[Setting, ...]:
        return tuple(Setting(label, "") for label in self.preset)

    def as_note(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def combinations(self) -> int:
        return prod(max(choice.count, 1) for choice in self.choices)

    @property
    def why_nothing(self) -> str:
        if not self.texts:
            return "no query brought a record"
        return (
            f"no query brought a record, so the site may need text in {quoted(self.texts)}. Add "
            f'--fill "{self.texts[0]}=VALUE", or use --each "{self.texts[0]}={{A..Z}}" instead'
        )

    def sample(self, seed: str) -> list[list[float]]:
        """ceil(log2 N) combinations, each giving for every field a place from 0 to 1 in its list.

        Every list is cut into as many strata, each used once: no field or option is favoured.
        """
        size, chance = (self.combinations - 1).bit_length(), random.Random(seed)
        columns = [
            [(stratum + chance.random()) / size for stratum in chance.sample(range(size), size)]
            for _ in self.choices
        ]
        return [list(row) for row in zip(*columns, strict=True)]


def _narrows(field: Field) -> bool:
    """Not a sort order, nor a box that would consent to something or do more than search."""
    return field.kind in ("select", "radio", "checkbox") and not _PRESENTATION.are_in(field.label)


def _choice(form: Form, field: Field) -> Choice:
    values = choices(field)
    blanks = [o for o in field.options if is_placeholder(o) and not o.disabled]
    blank = next(filter(means_all, blanks), blanks[0] if blanks else None)
    chosen = next((option for option in field.options if option.selected), None)
    if field.kind == "checkbox":
        default: str | None = field.value
    elif chosen is None or is_placeholder(chosen) or field.disabled:
        default = None
    else:
        default = chosen.text if chosen.text in values else chosen.value
    anything = blank.text if blank else None
    return Choice(
        _label(form, field), len(values), default, anything, bool(blank and means_all(blank))
    )


def _label(form: Form, field: Field) -> str:
    """A name by which this field, and no other, is found again."""
    names = (*field.labels, field.index)
    return next((name for name in names if _field_or_none(form, name) is field), field.label)


def _field_or_none(form: Form, label: str) -> Field | None:
    with suppress(NotOnPage, Ambiguous):
        return find_field(form, label)
    return None
