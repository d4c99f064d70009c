"""Cleaning and comparing words, and lists of phrases. Nothing here knows of pages."""
