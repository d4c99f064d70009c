"""A small records portal with made-up data, for the first run and the docs."""

from autoscrape.demo.portal import SECTIONS, serve

__all__ = ["SECTIONS", "serve"]
