"""The data of a "search" task."""

from dataclasses import astuple, dataclass, replace
from typing import Any

from autoscrape.plan.ranges import Range
from autoscrape.plan.settings import Setting
from autoscrape.store.model import Task

Settings = tuple[Setting, ...]
_OPTIONAL = ("parent", "lengthened", "long_shot", "letter", "first letter", "tab", "first tab")


@dataclass(frozen=True)
class Query:
    form: str
    settings: Settings = ()
    span: Range | None = None
    asked: tuple[str, ...] = ()  # the values of the user's own search, of which this may be a part
    parent: str | None = None  # the key of the search that it is a part of
    lengthened: str | None = None  # the label of the prefix that was made longer
    long_shot: bool = False  # that prefix ends in a character which the site may not even take
    letter: str | None = None  # the part of the results' A-to-Z bar to press
    first_letter: str | None = None  # the key of the search whose results offered that bar
    tab: str | None = None  # the tab of the results to open, before any letter
    first_tab: str | None = None  # the key of the search whose results offered that tab

    @classmethod
    def of(cls, task: Task) -> "Query":
        data = task.data
        settings = tuple(Setting(*setting) for setting in data["settings"])
        span = Range(tuple(data["span"][0]), *data["span"][1:]) if "span" in data else None
        rest = {name.replace(" ", "_"): data[name] for name in _OPTIONAL if name in data}
        own = settings[:-2] if span else settings
        return cls(data["form"], own, span, tuple(data.get("asked", ())), **rest)

    @property
    def all_settings(self) -> Settings:
        return self.settings + (self.span.settings if self.span else ())

    @property
    def data(self) -> dict[str, Any]:
        values = [astuple(setting) for setting in self.all_settings]
        extras = {name: getattr(self, name.replace(" ", "_")) for name in _OPTIONAL}
        extras["span"] = self.span and astuple(self.span)
        always = {"form": self.form, "settings": values, "asked": self.asked}
        return always | {name: value for name, value in extras.items() if value}

    def value(self, label: str) -> str | None:
        return next((s.value for s in self.settings if s.label == label), None)

    def having(self, label: str, value: str) -> "Query":
        settings = {s.label: s for s in self.settings} | {label: Setting(label, value)}
        return replace(self, settings=tuple(settings.values()))
