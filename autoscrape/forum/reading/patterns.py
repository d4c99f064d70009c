"""From the addresses in one column of an index page to a regular expression for all such."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile
from urllib.parse import unquote

from autoscrape.forum.reading.addresses import key_of
from autoscrape.text.vocabulary import bare_words

_PARTS = re.compile(r"([/?&;#]|(?<=[?&;])\w+=)")
_TOKEN = re.compile(r"\d+|[A-Za-z]+|%[0-9A-F]{2}|.")
_ANY, _NUMBER = "[^/?&;]*", r"\d+"


def local(url: str) -> str:
    """What patterns are matched against: the path and query, without a session's id."""
    return "/" + "".join(key_of(url).split("/", 3)[3:])


def patterns_for(links: Iterable[tuple[str, str]], board: str = "") -> list[str]:
    """`links` are addresses with their words; `board` names the one they are listed in."""
    shapes = defaultdict(list)
    for url, words in links:
        parts = _PARTS.split(local(url))
        shapes[tuple(parts[1::2])].append((parts[::2], words))
    found = []
    for separators, members in shapes.items():
        titles = [words for _, words in members]
        places = zip(*(parts for parts, _ in members), strict=True)
        general = [_general(values, titles, board) for values in places]
        found.append(
            "".join(a + _escaped(b) for a, b in zip(general, (*separators, ""), strict=True))
        )
    return found


def extending(patterns: Sequence[str], url: str) -> str | None:
    """For an address that is of a known form with more at its end, such as a page's number."""
    path = local(url)
    for cut in reversed([found.start() for found in re.finditer(r"[?&;]|/|(?<=/)\w", path)]):
        for pattern in patterns:
            if re.fullmatch(pattern, path[:cut]):
                return pattern + re.sub(r"\d+", lambda _: _NUMBER, _escaped(path[cut:]))
    return None


def _general(values: Sequence[str], titles: Sequence[str], board: str) -> str:
    """A pattern for one part of the addresses: their common start and end around a wildcard."""
    spelled = [
        _tokens(value, {word for name in (title, board) for word in _slug_words(value, name)})
        for value, title in zip(values, titles, strict=True)
    ]
    if len(set(spelled)) == 1 and _ANY not in spelled[0]:
        return "".join(spelled[0]).replace("\0", "0" if len(spelled[0]) > 1 else _NUMBER)
    start = _shared(spelled)
    end = _shared([tokens[len(start) :][::-1] for tokens in spelled])[::-1]
    # A slug may be empty, and its hyphen missing with it.
    ends = ("".join(start).rstrip("-"), _ANY, "".join(end))
    return "".join(ends).replace("\0", "0")


def _tokens(value: str, slug: set[str]) -> tuple[str, ...]:
    """Its words, numbers and signs, as patterns. Words of the title become wildcards.

    NUL stands for the 0 of ".0", by which some forums tell a thread's first page from its others.
    """
    found = _TOKEN.findall(value)
    return tuple(
        "\0"
        if token == "0" and found[place - 1] == "."
        else _NUMBER
        if token.isdigit()
        else _ANY
        if token.lower() in slug or token[0] == "%"
        else _escaped(token)
        for place, token in enumerate(found)
    )


def _slug_words(value: str, title: str) -> set[str]:
    own, named = (
        set(re.findall(r"[^\W\d_]+", bare_words(unquote(value)))),
        set(re.findall(r"[^\W\d_]+", bare_words(title))),
    )
    return own & named if 3 * len(own & named) >= 2 * len(named) else set()


def _shared(spelled: Sequence[tuple[str, ...]]) -> list[str]:
    columns = zip(*spelled, strict=False)
    return [c[0] for c in takewhile(lambda c: len(set(c)) == 1 and c[0] != _ANY, columns)]


def _escaped(text: str) -> str:
    return re.sub(r"[.?*+^$()\[\]{}|\\]", r"\\\g<0>", text)
