"""Builds Hext templates: from example values, from picked elements, or from the pages alone."""

from autoscrape.templates.builder.auto import auto_template
from autoscrape.templates.builder.build import build_template, pick_template
from autoscrape.templates.builder.repair import repair_template
from autoscrape.templates.builder.spots import Pick
from autoscrape.templates.builder.template import Template, Trace
from autoscrape.templates.builder.view import as_seen

__all__ = [
    "Pick",
    "Template",
    "Trace",
    "as_seen",
    "auto_template",
    "build_template",
    "pick_template",
    "repair_template",
]
