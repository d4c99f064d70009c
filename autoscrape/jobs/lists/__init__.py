"""Walking through the pages of one list, to a verdict."""
