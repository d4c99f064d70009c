"""The JSON behind a page: finding its list, walking through it, and keeping it."""
