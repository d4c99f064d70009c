"""Hext templates: running them, checking what they missed, and building them."""
