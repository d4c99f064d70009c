"""Addresses are resolved as a browser would, whatever is cached."""

import random

from ada_url import join_url

from autoscrape.page import urls

PIECES = [
    "a",
    "b.html",
    ".",
    "..",
    "/",
    "//",
    "\\",
    "?",
    "?x=/y",
    "#",
    "#/z",
    "#top",
    " ",
    "é",
    ":",
]


def test_a_link_resolves_as_the_url_standard_says():
    chance = random.Random(1)
    for _ in range(20_000):
        path, href = ("".join(chance.choices(PIECES, k=chance.randrange(6))) for _ in range(2))
        base = join_url("http://example.org/", f"/x{path}")
        try:
            expected = join_url(base, href)
        except ValueError:
            expected = ""

        is_web = expected.startswith("http://")
        assert urls.resolve(base, href) == (expected if is_web else None), (base, href)
