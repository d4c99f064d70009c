"""Scrape public records by the words on the page."""

import importlib
import sys
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from autoscrape.api import ManualControlScraper, scrape
    from autoscrape.errors import AutoScrapeError
    from autoscrape.extract.api import dataframe, export, records
    from autoscrape.extract.documents import documents
    from autoscrape.page.page import Page
    from autoscrape.plan.plan import Plan
    from autoscrape.plan.plan_file import load_plan
    from autoscrape.store.run import Run
    from autoscrape.templates.builder import auto_template, build_template

__all__ = [
    "AutoScrapeError",
    "ManualControlScraper",
    "Page",
    "Plan",
    "Run",
    "auto_template",
    "build_template",
    "dataframe",
    "documents",
    "export",
    "load_plan",
    "records",
    "scrape",
]

# Each name is imported when first used, which keeps the command line quick to start.
_HOMES = {
    "api": ("ManualControlScraper", "scrape"),
    "errors": ("AutoScrapeError",),
    "extract.api": ("dataframe", "export", "records"),
    "extract.documents": ("documents",),
    "templates.builder": ("auto_template", "build_template"),
    "page.page": ("Page",),
    "plan.plan": ("Plan",),
    "plan.plan_file": ("load_plan",),
    "store.run": ("Run",),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"autoscrape.{module}"), name)
    raise AttributeError(f"module 'autoscrape' has no attribute {name!r}")


class _Package(ModuleType):
    """`records` and `export` also name folders, whose import would take the functions' place."""

    def __setattr__(self, name: str, value: Any) -> None:
        if not (name in __all__ and isinstance(value, ModuleType)):
            super().__setattr__(name, value)


sys.modules[__name__].__class__ = _Package
