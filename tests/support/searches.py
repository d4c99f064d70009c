"""Arguments that search the test portals."""

SMITH = ("--fill", "Last name=Smith")


def each_name(names):
    """A search for each last name."""
    return [word for name in names for word in ("--input", f"i:0:{name}")]
