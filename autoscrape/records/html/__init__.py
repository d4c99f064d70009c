"""The automatic table of HTML pages. `reader.py` is the way in."""
