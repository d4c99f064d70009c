"""Builds Hext templates: from example values, from picked elements, or from the pages alone."""

from autoscrape.extract.builder.auto import auto_template
from autoscrape.extract.builder.build import build_template, pick_template
from autoscrape.extract.builder.repair import repair_template
from autoscrape.extract.builder.spots import Pick
from autoscrape.extract.builder.template import Match, Template
from autoscrape.extract.builder.view import as_seen

__all__ = [
    "Match",
    "Pick",
    "Template",
    "as_seen",
    "auto_template",
    "build_template",
    "pick_template",
    "repair_template",
]
