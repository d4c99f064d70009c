"""A small records portal, for the first run and the docs."""
